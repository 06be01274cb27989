//! Finds the window and the terminal that a process runs in.

use std::{
    collections::HashMap,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use log::debug;
use mow_core::{
    Timestamp,
    fleet::Process,
    system::{Liveness, System},
    time,
};

use super::{
    socket,
    window::{Answer, EditorListener, EditorQuestion, EditorWindow},
};
use crate::{Error, file};

/// A terminal tells its program that it has lost the focus, which must not count as typing.
const FOCUS_REPORT_MS: i64 = 1000;
/// A socket refuses for a moment while it is being made.
const SETTLED: Duration = Duration::from_secs(5);

/// A window is back within this time of a reload, even on a busy machine.
const RELOAD: Duration = Duration::from_secs(20);
/// A window that lists the terminal and does not answer is about to reload, or is a remote one that was closed.
const UNANSWERED: Duration = Duration::from_secs(8);

/// The folder of the windows' sockets.
#[derive(Clone, Debug)]
pub(crate) struct Editors {
    pub(crate) folder: PathBuf,
    pub(crate) system: &'static dyn System,
}

impl Editors {
    pub(crate) fn join(
        &self,
        answer: impl Fn(EditorQuestion) -> Option<EditorWindow> + Send + Sync + 'static,
    ) -> Result<EditorListener, Error> {
        EditorListener::start(&self.folder, self.system, answer)
    }

    /// Brings the editor's terminal that `pid` runs in to the front, and gives its window as it then stands.
    /// A window that is being reloaded needs some seconds to tell of its terminals again, and this waits for that.
    pub(in super::super) fn show(&self, pid: u32) -> Option<EditorWindow> {
        let began = Instant::now();
        loop {
            let windows = self.windows();
            if let Some(window) = windows.show(pid) {
                return Some(window);
            }
            let has_a_window_come_or_gone =
                file::modified(&self.folder).is_some_and(|at| time::since(at, Timestamp::now()) < RELOAD);
            let is_in_an_editor = || self.system.variable(pid, "TERM_PROGRAM").as_deref() == Some("vscode");
            let may_be_reloading = (windows.terminal_of(pid).is_some() && began.elapsed() < UNANSWERED)
                || (has_a_window_come_or_gone && is_in_an_editor());
            if !may_be_reloading || began.elapsed() >= RELOAD {
                return None;
            }
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    /// Returns the windows that are open now.
    pub(in super::super) fn windows(&self) -> Windows {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut sockets: Vec<_> = entries.map(|entry| entry.path()).collect();
        // A remote window that was opened again leaves the old one behind, with the same terminals.
        sockets.sort_by_cached_key(|path| std::cmp::Reverse(file::modified(path)));
        let known =
            sockets.into_iter().filter_map(|path| Some((ask(self.system, &path, EditorQuestion::Recall)?, path)));
        Windows { system: self.system, known: known.collect(), looked: HashMap::new() }
    }
}

fn ask(system: &'static dyn System, path: &Path, question: EditorQuestion) -> Option<EditorWindow> {
    let pid = path.file_name()?.to_str()?.split('-').next()?.parse().ok()?;
    // Calls to a stopped process would fill its backlog, and then block.
    if system.liveness(system.identify(Process::new(pid, None))) == Liveness::Stopped {
        return None;
    }
    match socket::call(path, &file::json(&question), question.timeout()) {
        Ok(line) => {
            let Answer { process, window } = serde_json::from_str(&line).ok()?;
            system.find(process).map(|_| window)
        }
        Err(error) => {
            debug!("The editor at {} does not answer: {error}.", path.display());
            let is_settled = || file::modified(path).is_some_and(|at| time::since(at, Timestamp::now()) > SETTLED);
            if error.kind() == ErrorKind::ConnectionRefused && is_settled() {
                let _ = fs::remove_file(path);
            }
            None
        }
    }
}

#[derive(Debug)]
pub(in super::super) struct Windows {
    system: &'static dyn System,
    /// What each has last told, and its socket.
    known: Vec<(EditorWindow, PathBuf)>,
    /// What those that were asked have answered.
    looked: HashMap<PathBuf, Option<EditorWindow>>,
}

impl Windows {
    pub(in super::super) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// The shell of the editor's terminal that `pid` runs in, with its window.
    fn terminal_of(&self, pid: u32) -> Option<(u32, &(EditorWindow, PathBuf))> {
        let mut line = std::iter::once(pid).chain(self.system.ancestors(pid).map(|above| above.pid));
        let window_of = |shell| self.known.iter().find(|(window, _)| window.terminals.contains(&shell));
        let (shell, window) = line.find_map(|shell| Some((shell, window_of(shell)?)))?;
        // Another terminal program that was started from there has a window of its own.
        let agree = |name| self.system.variable(pid, name) == self.system.variable(shell, name);
        let is_nested = || agree("WINDOWID") && agree("TERM") && agree("TERM_PROGRAM");
        (self.share_a_device(pid, shell) || is_nested()).then_some((shell, window))
    }

    fn share_a_device(&self, pid: u32, shell: u32) -> bool {
        self.system.terminal(pid) == self.system.terminal(shell)
    }

    /// Returns whether the person is looking at `pid`. It is `None` unless that runs right in an editor's terminal.
    pub(in super::super) fn is_in_front(&mut self, pid: u32) -> Option<bool> {
        let (shell, (told, path)) = self.terminal_of(pid).filter(|(shell, _)| self.share_a_device(pid, *shell))?;
        let system = self.system;
        // An editor cannot tell when the person goes back to its current terminal, but their typing there does.
        let has_typed_since = |left: i64| {
            system.last_input(pid).is_some_and(|typed| typed.as_millisecond() > left.saturating_add(FOCUS_REPORT_MS))
        };
        let shows_it = |it: &EditorWindow| it.focused && it.front == Some(shell) && it.left.is_none_or(has_typed_since);
        if !shows_it(told) {
            return Some(false);
        }
        // A remote window that was closed lives on for hours, and believes that it has the focus.
        let path = path.clone();
        let now = self.looked.entry(path).or_insert_with_key(|path| ask(system, path, EditorQuestion::Look));
        Some(now.as_ref().is_some_and(shows_it))
    }

    fn show(&self, pid: u32) -> Option<EditorWindow> {
        let (terminal, (_, path)) = self.terminal_of(pid)?;
        ask(self.system, path, EditorQuestion::Show { terminal })
    }
}
