//! Where an agent is: its folder, its process and its terminal.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

/// The checkout that a session started in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    project: String,
    folder: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<PathBuf>,
}

/// A path as JSON can hold it.
fn lossy(path: &Path) -> PathBuf {
    path.to_string_lossy().into_owned().into()
}

impl Place {
    /// A folder of the project with this name.
    pub fn new(project: &str, folder: &Path) -> Self {
        Self { project: project.to_owned(), folder: lossy(folder), ..Self::default() }
    }

    /// Says that the folder is a linked worktree with this name.
    #[must_use]
    pub fn with_worktree(self, name: Option<&str>) -> Self {
        Self { worktree: name.map(str::to_owned), ..self }
    }

    /// Names the folder that has, or would have, the project's `.planning/`.
    #[must_use]
    pub fn with_root(self, root: &Path) -> Self {
        Self { root: Some(lossy(root)).filter(|root| *root != self.folder), ..self }
    }

    /// Names git's `HEAD` file, which tells the branch.
    #[must_use]
    pub fn with_head(self, head: Option<&Path>) -> Self {
        Self { head: head.map(lossy), ..self }
    }

    /// The repository's name, which is the same for all its worktrees.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// The checkout; outside any repository, the folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name of the linked worktree.
    pub fn worktree(&self) -> Option<&str> {
        self.worktree.as_deref()
    }

    /// The folder that has, or would have, the project's `.planning/`.
    pub fn root(&self) -> &Path {
        self.root.as_deref().unwrap_or(&self.folder)
    }

    /// Git's `HEAD` file.
    pub fn head(&self) -> Option<&Path> {
        self.head.as_deref()
    }
}

/// A process. Its id counts with its start time, since ids are reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Process {
    pid: u32,
    started: Option<u64>,
}

impl Process {
    /// `started` is in the system's own unit.
    pub fn new(pid: u32, started: Option<u64>) -> Self {
        Self { pid, started }
    }

    /// Its id.
    pub fn pid(self) -> u32 {
        self.pid
    }

    /// Its start time, in the system's own unit.
    pub fn started(self) -> Option<u64> {
        self.started
    }

    /// Whether nothing shows that `other` is another process.
    pub fn may_be(self, other: Self) -> bool {
        self.pid == other.pid && self.started.zip(other.started).is_none_or(|(own, others)| own == others)
    }
}

/// A program that holds terminals, and can be told to show one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Multiplexer {
    /// tmux.
    Tmux,
    /// kitty, with remote control on a socket.
    Kitty,
}

/// A terminal in a multiplexer. Its id means something only on its own server.
///
/// ```
/// use mow_core::fleet::Pane;
///
/// let env = [("TMUX", "/tmp/tmux-1000/work,4242,0"), ("TMUX_PANE", "%3")];
/// let pane = Pane::from_env(|name| env.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())).unwrap();
/// assert_eq!((pane.id(), pane.server()), ("%3", Some("/tmp/tmux-1000/work")));
/// assert_eq!(Pane::tmux("; kill-server", None), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pane {
    multiplexer: Multiplexer,
    id: String,
    server: Option<String>,
    /// A later server on the same socket has other panes with the same ids.
    server_pid: Option<u32>,
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit()) && text.parse::<u32>().is_ok()
}

impl Pane {
    /// The tmux pane with an id such as `%3`. `server` is the value of `TMUX` there.
    pub fn tmux(id: &str, server: Option<&str>) -> Option<Self> {
        // The socket's path may have commas of its own.
        let parts: Vec<_> = server.into_iter().flat_map(|server| server.rsplitn(3, ',')).collect();
        is_number(id.strip_prefix('%')?).then(|| Self {
            multiplexer: Multiplexer::Tmux,
            id: id.to_owned(),
            server: parts.last().filter(|socket| !socket.is_empty()).map(|socket| (*socket).to_owned()),
            server_pid: parts.get(1).and_then(|pid| pid.parse().ok()),
        })
    }

    /// The pane that a process with these variables runs in. tmux wins, since it runs inside other terminals.
    pub fn from_env(env: impl Fn(&str) -> Option<String>) -> Option<Self> {
        if let Some(id) = env("TMUX_PANE") {
            return Self::tmux(&id, env("TMUX").as_deref());
        }
        let id = env("KITTY_WINDOW_ID").filter(|id| is_number(id))?;
        let server = env("KITTY_LISTEN_ON").filter(|address| address.starts_with("unix:"))?;
        Some(Self { multiplexer: Multiplexer::Kitty, id, server: Some(server), server_pid: None })
    }

    /// What holds it.
    pub fn multiplexer(&self) -> Multiplexer {
        self.multiplexer
    }

    /// Its id on its server.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its server's socket.
    pub fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }

    /// Its server's process id.
    pub fn server_pid(&self) -> Option<u32> {
        self.server_pid
    }

    /// Whether nothing shows that `other` is another pane.
    pub fn may_be(&self, other: &Self) -> bool {
        (self.multiplexer, &self.id) == (other.multiplexer, &other.id)
            && self.server().zip(other.server()).is_none_or(|(own, others)| own == others)
    }
}

/// `%3`, or `kitty:3`.
impl fmt::Display for Pane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.multiplexer {
            Multiplexer::Tmux => f.write_str(&self.id),
            Multiplexer::Kitty => write!(f, "kitty:{}", self.id),
        }
    }
}
