//! Raises a window on Wayland, where only the compositor may do that. sway and Hyprland each have a command for it.

use std::process::Command;

use mow_core::{json::Json, system::System};

use super::variables::variable;
use crate::program::output;

/// A window, by its process and the compositor's name for it.
struct Window {
    pid: u32,
    id: String,
}

impl Window {
    fn of(node: &Json, id_key: &str) -> Option<Self> {
        Some(Self { pid: node.text("pid")?.parse().ok()?, id: node.text(id_key)? })
    }
}

/// Returns the window of the nearest process above `pid` that has any. If that has several, a wrong one is worse than none.
fn window_of<'a>(system: &dyn System, pid: u32, windows: &'a [Window]) -> Option<&'a Window> {
    let owner = system.ancestors(pid).find(|above| windows.iter().any(|window| window.pid == above.pid))?;
    match windows.iter().filter(|window| window.pid == owner.pid).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Returns a function that runs a compositor's program, if the process `pid` or this one has the variable that leads to it.
fn compositor(
    system: &dyn System,
    pid: u32,
    program: &'static str,
    name: &'static str,
) -> Option<impl Fn(&[&str]) -> Option<String>> {
    let address = system.variable(pid, name).or_else(|| variable(name))?;
    Some(move |arguments: &[&str]| output(Command::new(program).env(name, &address).args(arguments)).ok())
}

fn windows_in_sway(node: &Json, found: &mut Vec<Window>) {
    found.extend(Window::of(node, "id"));
    for children in ["nodes", "floating_nodes"].iter().filter_map(|key| node.get(key)) {
        children.items().iter().for_each(|child| windows_in_sway(child, found));
    }
}

fn raise_in_sway(system: &dyn System, pid: u32) -> Option<()> {
    let swaymsg = compositor(system, pid, "swaymsg", "SWAYSOCK")?;
    let mut windows = Vec::new();
    windows_in_sway(&Json::parse(&swaymsg(&["-r", "-t", "get_tree"])?).ok()?, &mut windows);
    swaymsg(&[&format!("[con_id={}] focus", window_of(system, pid, &windows)?.id)]).map(drop)
}

fn raise_in_hyprland(system: &dyn System, pid: u32) -> Option<()> {
    let hyprctl = compositor(system, pid, "hyprctl", "HYPRLAND_INSTANCE_SIGNATURE")?;
    let clients = Json::parse(&hyprctl(&["-j", "clients"])?).ok()?;
    let windows: Vec<_> = clients.items().iter().filter_map(|client| Window::of(client, "address")).collect();
    let target = format!("address:{}", window_of(system, pid, &windows)?.id);
    // hyprctl succeeds whatever the answer. With settings in Lua, Hyprland takes only the second form.
    let says_ok = |arguments: &[&str]| hyprctl(arguments).is_some_and(|answer| answer.trim() == "ok");
    let in_lua = format!("hl.dsp.focus({{ window = \"{target}\" }})");
    (says_ok(&["dispatch", "focuswindow", &target]) || says_ok(&["dispatch", &in_lua])).then_some(())
}

/// Raises the window that the process `pid` runs in, and says whether it did.
pub(super) fn raise(system: &dyn System, pid: u32) -> bool {
    raise_in_sway(system, pid).or_else(|| raise_in_hyprland(system, pid)).is_some()
}
