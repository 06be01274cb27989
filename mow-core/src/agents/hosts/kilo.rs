//! Kilo CLI: a fork of OpenCode, with the same plugin and the same events.

use super::opencode;
#[cfg(feature = "setup")]
use crate::agents::hosts::setup::Setup;
use crate::{
    Problem,
    agents::{
        hosts::{
            adapter::{Adapter, Folder},
            payload::Payload,
            process::Processes,
            screen::ScreenPatterns,
        },
        reports::{Host, Report},
    },
};

const PROCESS: Processes = Processes { fails_when_refused: true, ..opencode::PROCESS };

pub(super) struct Kilo;

impl Adapter for Kilo {
    fn title(&self) -> &'static str {
        "Kilo CLI"
    }

    fn folder(&self) -> Folder {
        Folder { in_home: ".config/kilo", variable: "XDG_CONFIG_HOME", in_variable: "kilo" }
    }

    #[cfg(feature = "setup")]
    fn setup(&self) -> &'static Setup {
        &setup::SETUP
    }

    fn process(&self) -> &'static Processes {
        &PROCESS
    }

    fn screen(&self) -> &'static ScreenPatterns {
        &opencode::SCREEN
    }

    fn report(&self, payload: &Payload) -> Result<Option<Report>, Problem> {
        opencode::report_as(Host::Kilo, payload)
    }

    fn rule_to_allow(&self, command: &str) -> Option<String> {
        Some(format!(r#""{command}": "allow" under permission.bash in kilo.json"#))
    }

    fn asks_without_input(&self) -> bool {
        true
    }
}

/// How Kilo CLI is made to report.
#[cfg(feature = "setup")]
mod setup {
    use crate::agents::hosts::setup::{Integration, Setup};

    pub(super) const SETUP: Setup = Setup::new(
        "plugins/mow.js",
        Integration::Script(include_str!("../../../integrations/opencode.js")),
        // The earliest that was tried.
        "7.7.7",
    );
}
