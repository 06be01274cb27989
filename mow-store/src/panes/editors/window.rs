//! One window of an editor: what it is asked, what it answers, and the socket on which it does.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{Timestamp, fleet::Process, system::System};
use serde::{Deserialize, Serialize};

use super::socket;
use crate::{Error, file, replace::create_private_folder};

/// What an editor tells of its window. Each terminal is known by the process id of its shell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EditorWindow {
    /// All its terminals.
    pub terminals: Vec<u32>,
    /// Its current terminal.
    pub front: Option<u32>,
    /// Whether the window has the focus.
    pub focused: bool,
    /// When the person last worked elsewhere in the window, in milliseconds since 1970.
    /// It is `None` if they have gone to the current terminal since.
    pub left: Option<i64>,
}

/// What a window is asked. The answer is always how it stands afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EditorQuestion {
    /// What it has last told, for which the editor is not disturbed.
    Recall,
    /// How it stands now. A window that has crashed or lost its connection gives no answer.
    Look,
    /// Asks it to bring a terminal to the front.
    Show {
        /// The process id of its shell.
        terminal: u32,
    },
}

impl EditorQuestion {
    /// Returns how long its answer is waited for. An alert waits behind the first two.
    pub fn timeout(self) -> Duration {
        Duration::from_millis(match self {
            Self::Recall => 200,
            Self::Look => 500,
            Self::Show { .. } => 2000,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    /// The process that answers. It tells whether the ids are of this machine, or of a container that shares the folder.
    pub(super) process: Process,
    pub(super) window: EditorWindow,
}

/// A window's socket, which is removed when this is dropped.
#[derive(Debug)]
pub struct EditorListener {
    path: PathBuf,
}

impl EditorListener {
    pub(super) fn start(
        folder: &Path,
        system: &'static dyn System,
        answer: impl Fn(EditorQuestion) -> Option<EditorWindow> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let process = system.identify(Process::new(system.own_pid(), None));
        let path = folder.join(format!("{}-{}", process.pid(), Timestamp::now().subsec_microsecond()));
        let answer_line = move |line: &str| {
            let window = serde_json::from_str(line).ok().and_then(&answer);
            file::json(&window.map(|window| Answer { process, window }))
        };
        create_private_folder(folder)
            .and_then(|()| socket::listen(&path, answer_line))
            .map_err(Error::to("listen on", &path))?;
        Ok(Self { path })
    }
}

impl Drop for EditorListener {
    fn drop(&mut self) {
        // One that stays is removed by the next caller.
        let _ = fs::remove_file(&self.path);
    }
}
