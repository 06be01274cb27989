//! tmux, always through the server that a pane belongs to.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use mow_core::{
    Timestamp,
    fleet::{Multiplexer, Pane},
    intake::Screen,
};

use super::{arrival::Arrival, variables::variable};
use crate::program::{output, output_for, quoted};

/// A question that is asked in passing must not hold up an alert.
const IN_PASSING: Duration = Duration::from_millis(300);

fn tmux(server: Option<&str>, arguments: &[&str]) -> Result<String, String> {
    output(&mut command(server, arguments))
}

fn command(server: Option<&str>, arguments: &[&str]) -> Command {
    let mut command = Command::new("tmux");
    command.arg("-u").args(server.into_iter().flat_map(|socket| ["-S", socket])).args(arguments);
    command
}

/// Returns the pane that the person is in, when this runs in tmux.
pub(super) fn current() -> Option<Pane> {
    let server = variable("TMUX")?;
    let id = variable("TMUX_PANE").or_else(|| tmux(None, &["display-message", "-p", "#{pane_id}"]).ok())?;
    Pane::tmux(id.trim(), Some(&server))
}

/// The socket of the server that still has this very pane. `terminal` is the agent's, where the pane's server is not known.
fn find(pane: &Pane, terminal: Option<&Path>) -> Result<String, String> {
    let listed = tmux(pane.server(), &["list-panes", "-a", "-F", "#{pane_id} #{pid} #{pane_tty} #{socket_path}"]);
    let listed = listed.map_err(|cause| {
        if cause.starts_with("tmux: ") { format!("its pane {pane} is gone ({cause})") } else { cause }
    })?;
    let socket = |line: &str| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [id, pid, tty, socket] if id == pane.id() => {
            let is_its_server = pane.server_pid().is_none_or(|own| own.to_string() == pid);
            let is_its_terminal = pane.server().is_some() || terminal.is_none_or(|own| own == Path::new(tty));
            (is_its_server && is_its_terminal).then(|| pane.server().unwrap_or(socket).to_owned())
        }
        _ => None,
    };
    listed.lines().find_map(socket).ok_or_else(|| format!("its pane {pane} is gone"))
}

pub(super) fn show(pane: &Pane, terminal: Option<&Path>) -> Result<Arrival, String> {
    let socket = find(pane, terminal)?;
    let on_its_server = |action: &str| tmux(Some(&socket), &[action, "-t", pane.id()]);
    on_its_server("select-window")?;
    on_its_server("select-pane")?;
    // A client of another server cannot be moved; from outside tmux, the client that was used last is.
    let is_elsewhere =
        variable("TMUX").and_then(|own| Pane::tmux("%0", Some(&own))).is_some_and(|own| own.server() != Some(&socket));
    // From outside, no client is taken from its own session while another shows this one.
    let is_shown = variable("TMUX").is_none() && on_its_server("list-clients").is_ok_and(|it| !it.trim().is_empty());
    if is_shown || (!is_elsewhere && on_its_server("switch-client").is_ok()) {
        return Ok(Arrival::There);
    }
    let outside = if is_elsewhere { "TMUX= " } else { "" };
    Ok(Arrival::ByHand(format!("{outside}tmux -S {} attach -t {}", quoted(&socket), pane.id())))
}

/// Returns the process of the client that was used last, of those that show this pane's session.
pub(super) fn client_of(pane: &Pane) -> Option<u32> {
    let listed =
        tmux(pane.server(), &["list-clients", "-t", pane.id(), "-F", "#{client_activity} #{client_pid}"]).ok()?;
    let clients = listed.lines().filter_map(|line| line.split_once(' '));
    clients.max_by_key(|(used, _)| used.parse::<u64>().ok())?.1.parse().ok()
}

pub(super) fn peek(pane: &Pane, terminal: Option<&Path>) -> Result<String, String> {
    tmux(Some(&find(pane, terminal)?), &["capture-pane", "-p", "-J", "-t", pane.id()])
}

/// Goes to the window that is attached to `target`, such as a server of another machine. `words` open it if there is none.
/// It returns false outside tmux, and where no client is attached.
pub(crate) fn show_window(title: &str, target: &str, words: &[&str]) -> Result<bool, String> {
    if variable("TMUX").is_none() {
        return Ok(false);
    }
    let mark = format!("{title}:{target}");
    // tmux expands a window's name as a format, which could run a command.
    let title = title.replace(['#', ';'], "_");
    let windows = tmux(None, &["list-windows", "-a", "-F", "#{window_id} #{pane_dead} #{@mow-attached}"])?;
    let window = match windows.lines().find_map(|line| line.strip_suffix(&format!(" 0 {mark}"))) {
        Some(known) => known.to_owned(),
        None => {
            // tmux reads a final semicolon of any word as the end of its own command.
            let script = format!("exec {} ", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "));
            let opened =
                tmux(None, &["new-window", "-P", "-F", "#{window_id}", "-n", &title, "/bin/sh", "-c", &script])?;
            tmux(None, &["set-option", "-w", "-t", opened.trim(), "@mow-attached", &mark])?;
            opened.trim().to_owned()
        }
    };
    tmux(None, &["select-window", "-t", &window])?;
    // This fails where no client is attached. The window is in front for the next one, but the person is not there.
    Ok(tmux(None, &["switch-client", "-t", &window]).is_ok())
}

/// Goes to a pane that only an event named.
pub fn show_id(id: &str) -> Result<Arrival, String> {
    show(&Pane::tmux(id, None).ok_or_else(|| format!("'{id}' is not a tmux pane id"))?, None)
}

/// A terminal that is attached to a server.
#[derive(Debug)]
pub(super) struct Client {
    pub(super) pane: Pane,
    pub(super) pid: u32,
    /// tmux calls every client focused unless it has asked the terminal to tell, and the terminal can. Those do not count here.
    pub(super) is_focused: bool,
    /// The terminal tells tmux when it gains or loses the focus.
    pub(super) tells_focus: bool,
    /// The second in which the client last sent a key, a click or a change of focus. A program's own queries do not count.
    pub(super) activity: Option<Timestamp>,
}

pub(super) fn clients(server: &str) -> Vec<Client> {
    let format =
        "#{pane_id} #{pid} #{client_pid} #{client_activity} #{focus-events} #{client_flags} #{client_termfeatures}";
    let listed =
        output_for(&mut command(Some(server), &["list-clients", "-F", format]), "", IN_PASSING).unwrap_or_default();
    let has = |list: &str, wanted| list.split(',').any(|item| item == wanted);
    let client = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [id, server_pid, pid, activity, asks, flags, features] => Some(Client {
            pane: Pane::tmux(id, Some(&format!("{server},{server_pid},0")))?,
            pid: pid.parse().ok()?,
            is_focused: matches!(asks, "1" | "on") && has(flags, "focused") && has(features, "focus"),
            tells_focus: matches!(asks, "1" | "on") && has(features, "focus"),
            activity: activity.parse().ok().and_then(|second| Timestamp::from_second(second).ok()),
        }),
        _ => None,
    };
    listed.lines().filter_map(client).collect()
}

/// Returns the title that a pane's program has set. Other terminals are not asked.
pub(crate) fn title(pane: &Pane) -> Option<String> {
    let server = pane.server().filter(|_| pane.multiplexer() == Multiplexer::Tmux)?;
    output_for(&mut command(Some(server), &["display-message", "-p", "-t", pane.id(), "#{pane_title}"]), "", IN_PASSING)
        .ok()
}

/// Returns an option of the server that this runs in.
pub fn option(name: &str) -> Option<String> {
    tmux(None, &["display-message", "-p", &format!("#{{{name}}}")]).ok().map(|value| value.trim().to_owned())
}

/// The terminal of a client, to which a sequence can be written past tmux.
#[derive(Clone, Debug)]
pub struct ClientTerminal {
    /// The terminal's device.
    pub device: PathBuf,
    /// The terminal's `TERM`, and the name that it gave tmux.
    pub names: String,
}

/// Returns the terminals of a server's clients, the one that was used last first. With `None` it asks the server that this runs in.
pub fn client_terminals(server: Option<&str>) -> Vec<ClientTerminal> {
    let format = "#{client_activity} #{client_control_mode} #{client_tty} #{client_termname} #{client_termtype}";
    let listed = tmux(server, &["list-clients", "-F", format]).unwrap_or_default();
    let client = |line: &str| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        // A client in control mode is a program, and would take the sequence for a line of the protocol.
        [activity, "0", device, names] => {
            Some((activity.parse::<u64>().ok()?, ClientTerminal { device: device.into(), names: names.to_owned() }))
        }
        _ => None,
    };
    let mut clients: Vec<_> = listed.lines().filter_map(client).collect();
    clients.sort_by_key(|(activity, _)| std::cmp::Reverse(*activity));
    clients.into_iter().map(|(_, terminal)| terminal).collect()
}

/// Returns what these panes of one server show, by their ids.
pub(super) fn screens<'a>(server: &str, panes: impl Iterator<Item = &'a Pane>) -> HashMap<String, Screen> {
    // No screen can foresee this mark, and so none can pass its text off as another pane's.
    let start = format!("mow-{:x}:", RandomState::new().hash_one(server));
    let header = format!("{start}#{{pane_id}} #{{cursor_flag}} #{{pane_title}}");
    let mut arguments = Vec::new();
    for id in panes.map(Pane::id) {
        arguments.extend(["display-message", "-p", "-t", id, &header, ";", "capture-pane", "-p", "-t", id, ";"]);
    }
    let printed = output_for(&mut command(Some(server), &arguments), "", Duration::from_secs(1)).unwrap_or_default();
    let screen = |part: &str| {
        let (header, text) = part.split_once('\n')?;
        let [id, cursor, title] = header.splitn(3, ' ').collect::<Vec<_>>()[..] else { return None };
        Some((
            id.to_owned(),
            Screen { text: text.to_owned(), title: Some(title.to_owned()), shows_cursor: Some(cursor == "1") },
        ))
    };
    printed.split(&start).filter_map(screen).collect()
}

pub(super) fn answers(server: &str) -> bool {
    output_for(&mut command(Some(server), &["has-session"]), "", IN_PASSING).is_ok()
}

/// Gives each window the mark of the first of `panes` that it has, and takes the mark off every other window.
pub(crate) fn mark_windows(server: &str, panes: &[(Pane, &str)]) {
    let format = "#{pid} #{pane_id} #{window_id} #{@mow}";
    let listed = tmux(Some(server), &["list-panes", "-a", "-F", format]).unwrap_or_default();
    // Each window's mark, and the place in `panes` of its most urgent pane.
    let mut windows = HashMap::<&str, (&str, Option<usize>)>::new();
    for line in listed.lines() {
        let [pid, id, window, mark] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else { continue };
        let is_this = |pane: &Pane| pane.id() == id && pane.server_pid().is_none_or(|own| own.to_string() == pid);
        let place = panes.iter().position(|(pane, _)| is_this(pane));
        let (_, best) = windows.entry(window).or_insert((mark, None));
        *best = place.into_iter().chain(*best).min();
    }
    for (window, (mark, place)) in windows {
        // A window may have closed since.
        let _ = match place.map_or("", |place| panes[place].1) {
            wanted if wanted == mark => continue,
            "" => tmux(Some(server), &["set-option", "-wu", "-t", window, "@mow"]),
            wanted => tmux(Some(server), &["set-option", "-w", "-t", window, "@mow", wanted]),
        };
    }
}
