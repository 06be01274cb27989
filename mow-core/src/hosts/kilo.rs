//! Kilo CLI: a fork of OpenCode, with the same plugin and the same events.

use super::opencode;
use crate::{
    hosts::adapter::{Adapter, Folder, Processes, Setup},
    reports::Host,
};

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Kilo CLI",
    setup: Setup::new(
        Folder { in_home: ".config/kilo", variable: "XDG_CONFIG_HOME", in_variable: "kilo" },
        "plugins/mow.js",
        opencode::PLUGIN,
        "Restart Kilo CLI",
        // The earliest that was tried.
        "7.7.7",
    ),
    report: |payload| opencode::report_as(Host::Kilo, payload),
    process: Processes { fails_when_refused: true, ..opencode::ADAPTER.process },
    exact_rule: Some(|command| format!(r#""{command}": "allow" under permission.bash in kilo.json"#)),
    ..opencode::ADAPTER
};
