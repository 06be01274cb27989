//! Brings a desktop to the background process, which may have been started by a cron job or in an earlier login.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use crate::{file, machine::Record, notifier};

const BUS: [&str; 2] = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];
const DISPLAYS: [&str; 3] = ["DISPLAY", "WAYLAND_DISPLAY", "WSL_INTEROP"];
const OTHERS: [&str; 5] = ["SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE", "XAUTHORITY", "PULSE_SERVER", "WSL_DISTRO_NAME"];

/// The variables by which a process reaches its desktop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DesktopVariables(BTreeMap<String, String>);

impl DesktopVariables {
    /// Returns the name of each such variable.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUS.into_iter().chain(DISPLAYS).chain(OTHERS)
    }

    fn own() -> Self {
        let read = |name: &str| Some((name.to_owned(), std::env::var(name).ok().filter(|value| !value.is_empty())?));
        Self(Self::names().filter_map(read).collect())
    }

    /// Returns the value of one of them.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn has_display(&self) -> bool {
        DISPLAYS.iter().any(|name| self.get(name).is_some())
    }

    fn live_bus(&self) -> Option<String> {
        notifier::live_bus(&|name| self.get(name).map(str::to_owned))
    }

    /// Whether these are worth a change from `current`. A login by SSH has the person's bus and no display, and must replace neither.
    fn improves_on(&self, current: &Self) -> bool {
        match (self.live_bus(), current.live_bus()) {
            (Some(offered), Some(known)) if offered == known => self.has_display() && !current.has_display(),
            (Some(_), Some(_)) => self.has_display() || !current.has_display(),
            (Some(_), None) => true,
            (None, Some(_)) => false,
            (None, None) => self.has_display() && self.get(BUS[0]).is_none(),
        }
    }
}

fn record(state: &Path) -> Record {
    Record::new(state.join("desktop.json"))
}

/// Writes down this process's desktop, if that is better than the one which is written there. It cannot fail a hook.
pub(super) fn offer(state: &Path) {
    let own = DesktopVariables::own();
    if own.0.is_empty() {
        return;
    }
    let known = record(state).json().unwrap_or_default();
    if own != known && own.improves_on(&known) {
        let _ = record(state).replace(&file::json(&own));
    }
}

/// Returns the desktop that was offered last, if that is better than this process's own.
pub(super) fn better(state: &Path) -> Option<DesktopVariables> {
    let own = DesktopVariables::own();
    record(state).json().filter(|offered: &DesktopVariables| *offered != own && offered.improves_on(&own))
}
