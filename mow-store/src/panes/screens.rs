//! Reads many terminals at once: all panes of a tmux server with one command, and any others side by side.

use std::{collections::HashMap, path::Path, thread};

use mow_core::{
    fleet::{Multiplexer, Pane},
    intake::Screen,
    system::System,
};

use super::{
    described::{self, DescribedPane},
    kitty, others, tmux,
};

fn read_text(pane: Option<&Pane>, described: Option<&DescribedPane>) -> Option<String> {
    if let Some(text) = described.and_then(DescribedPane::print) {
        return text.ok();
    }
    let pane = pane?;
    match pane.multiplexer() {
        Multiplexer::Kitty => kitty::peek(pane).ok(),
        Multiplexer::Zellij => others::peek_in_zellij(pane).ok(),
        Multiplexer::WezTerm => others::wezterm(pane, "get-text").ok(),
        _ => None,
    }
}

/// Returns the screen of each of these processes that can be read, by its id. `settings` is the file that may describe terminals.
pub(crate) fn read_screens(
    system: &'static dyn System,
    settings: &Path,
    wanted: &[(u32, Option<&Pane>)],
) -> HashMap<u32, Screen> {
    let has_descriptions = !described::read(settings).is_empty();
    let (mut by_server, mut elsewhere) = (HashMap::<&str, Vec<(u32, &Pane)>>::new(), Vec::new());
    for (pid, pane) in wanted.iter().copied() {
        let described = has_descriptions.then(|| DescribedPane::of(system, settings, pid)).flatten();
        match pane.filter(|pane| pane.multiplexer() == Multiplexer::Tmux && described.is_none()) {
            Some(pane) => by_server.entry(pane.server().unwrap_or_default()).or_default().push((pid, pane)),
            None if pane.is_some() || described.is_some() => elsewhere.push((pid, pane, described)),
            None => {}
        }
    }
    thread::scope(|scope| {
        let read = |(pid, pane, described): &(u32, Option<&Pane>, Option<DescribedPane>)| {
            Some((*pid, Screen { text: read_text(*pane, described.as_ref())?, ..Screen::default() }))
        };
        let readers: Vec<_> = elsewhere
            .iter()
            .filter_map(|one| thread::Builder::new().spawn_scoped(scope, move || read(one)).ok())
            .collect();
        let mut screens = HashMap::new();
        for (server, panes) in by_server.iter().filter(|(server, _)| !server.is_empty()) {
            let mut shown = tmux::screens(server, panes.iter().map(|(_, pane)| *pane));
            // One pane that is gone fails the whole command.
            if shown.is_empty() && panes.len() > 1 && tmux::answers(server) {
                shown.extend(panes.iter().flat_map(|(_, pane)| tmux::screens(server, [*pane].into_iter())));
            }
            screens.extend(panes.iter().filter_map(|(pid, pane)| Some((*pid, shown.get(pane.id())?.clone()))));
        }
        screens.extend(readers.into_iter().filter_map(|reader| reader.join().ok().flatten()));
        screens
    })
}
