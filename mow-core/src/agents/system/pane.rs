//! The terminal that an agent runs in.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A program that holds terminals, and can be told to show one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[doc(hidden)]
pub enum Multiplexer {
    /// tmux.
    Tmux,
    /// kitty, with remote control on a socket.
    Kitty,
    /// Zellij.
    Zellij,
    /// WezTerm.
    WezTerm,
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
    /// Returns whether the pane's id is one that its multiplexer could have given. An id goes into commands.
    pub(crate) fn is_well_formed(&self) -> bool {
        match self.multiplexer {
            Multiplexer::Tmux => self.id.strip_prefix('%').is_some_and(is_number),
            Multiplexer::Zellij | Multiplexer::WezTerm => is_number(&self.id),
            Multiplexer::Kitty => is_number(&self.id) && self.server().is_some_and(|it| it.starts_with("unix:")),
        }
    }

    /// Returns the tmux pane with an id such as `%3`. `server` is the value of `TMUX` there.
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

    /// Returns the pane that a process with these variables runs in. tmux wins, since it runs inside other terminals.
    #[doc(hidden)]
    pub fn from_env(env: impl Fn(&str) -> Option<String>) -> Option<Self> {
        if let Some(id) = env("TMUX_PANE") {
            return Self::tmux(&id, env("TMUX").as_deref());
        }
        let numbered = |multiplexer, id: String, server| {
            is_number(&id).then_some(Self { multiplexer, id, server, server_pid: None })
        };
        if let Some(id) = env("ZELLIJ_PANE_ID") {
            return numbered(Multiplexer::Zellij, id, Some(env("ZELLIJ_SESSION_NAME")?));
        }
        // An editor that was started from WezTerm keeps its variables, and names itself as the terminal.
        if let Some(id) = env("WEZTERM_PANE").filter(|_| env("TERM_PROGRAM").is_none_or(|name| name == "WezTerm")) {
            return numbered(Multiplexer::WezTerm, id, env("WEZTERM_UNIX_SOCKET"));
        }
        let id = env("KITTY_WINDOW_ID").filter(|id| is_number(id))?;
        let server = env("KITTY_LISTEN_ON").filter(|address| address.starts_with("unix:"))?;
        Some(Self { multiplexer: Multiplexer::Kitty, id, server: Some(server), server_pid: None })
    }

    /// Returns what holds it.
    #[doc(hidden)]
    pub fn multiplexer(&self) -> Multiplexer {
        self.multiplexer
    }

    /// Returns the pane's id on its server.
    #[doc(hidden)]
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns the pane's server's socket.
    #[doc(hidden)]
    pub fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }

    /// Returns the pane's server's process id.
    #[doc(hidden)]
    pub fn server_pid(&self) -> Option<u32> {
        self.server_pid
    }

    /// Returns whether nothing shows that `other` is another pane.
    pub(crate) fn may_be(&self, other: &Self) -> bool {
        (self.multiplexer, &self.id) == (other.multiplexer, &other.id)
            && self.server().zip(other.server()).is_none_or(|(own, others)| own == others)
    }
}

/// `%3`, or `kitty:3`.
impl fmt::Display for Pane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.multiplexer {
            Multiplexer::Tmux => f.write_str(&self.id),
            Multiplexer::Zellij => write!(f, "zellij:{}", self.id),
            Multiplexer::WezTerm => write!(f, "wezterm:{}", self.id),
            Multiplexer::Kitty => write!(f, "kitty:{}", self.id),
        }
    }
}
