//! kitty, through its remote control.

use std::process::Command;

use mow_core::{fleet::Pane, json::Json};

use super::arrival::Arrival;
use crate::program::output;

fn kitty(server: &str, arguments: &[&str]) -> Result<String, String> {
    output(Command::new("kitty").args(["@", "--to", server]).args(arguments))
}

fn on_window(pane: &Pane, action: &str) -> Result<String, String> {
    kitty(pane.server().unwrap_or_default(), &[action, "--match", &format!("id:{}", pane.id())])
        .map_err(|cause| format!("its pane {pane} is gone or cannot be reached ({cause})"))
}

pub(super) fn show(pane: &Pane) -> Result<Arrival, String> {
    on_window(pane, "focus-window").map(|_| Arrival::There)
}

pub(super) fn peek(pane: &Pane) -> Result<String, String> {
    on_window(pane, "get-text")
}

/// Returns the focused window of the focused tab of the system's focused window.
pub(super) fn in_front(server: &str) -> Vec<Pane> {
    fn focused(list: &Json) -> Option<&Json> {
        list.items().iter().find(|item| item.get("is_focused") == Some(&Json::Bool(true)))
    }
    let all = kitty(server, &["ls"]).ok().and_then(|listed| Json::parse(&listed).ok()).unwrap_or_default();
    let id = || focused(focused(focused(&all)?.get("tabs")?)?.get("windows")?)?.text("id");
    let variables = |name: &str| match name {
        "KITTY_WINDOW_ID" => id(),
        "KITTY_LISTEN_ON" => Some(server.to_owned()),
        _ => None,
    };
    Vec::from_iter(Pane::from_env(variables))
}
