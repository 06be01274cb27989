//! The hook's peer, `workmux`, with a tmux server of its own. Given no pane, it would look for one on the person's server.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::{
    Result,
    measure::{bare, on_path, output},
};

pub struct Workmux {
    pub program: PathBuf,
    tmux: PathBuf,
    /// Holds the socket, whose path must be short.
    folder: TempDir,
}

impl Workmux {
    /// `None` where `workmux` is not installed.
    pub fn start() -> Result<Option<Self>> {
        let Ok(program) = on_path("workmux") else { return Ok(None) };
        let peer = Self { program, tmux: on_path("tmux")?, folder: tempfile::tempdir()? };
        peer.tmux(&["-f", "/dev/null", "new-session", "-d", "read line"])?;
        Ok(Some(peer))
    }

    /// The variables that a hook has in the server's one pane.
    pub fn environment(&self) -> Result<BTreeMap<&'static str, String>> {
        let tools = self.tmux.parent().unwrap_or(Path::new("/")).display().to_string();
        let (server, pane) = (self.show("#{socket_path},#{pid},0")?, self.show("#{pane_id}")?);
        Ok([("PATH", tools), ("TMUX", server), ("TMUX_PANE", pane)].into())
    }

    /// It exits with 0 when it finds no pane too, and that time would not be the time of its work.
    pub fn check_status_was_set(&self) -> Result {
        if self.show("#{@workmux_status}")?.is_empty() { Err("workmux set no status".into()) } else { Ok(()) }
    }

    fn show(&self, format: &str) -> Result<String> {
        Ok(self.tmux(&["display-message", "-p", format])?.trim().to_owned())
    }

    fn tmux(&self, args: &[&str]) -> Result<String> {
        output(bare(&self.tmux, self.folder.path()).arg("-S").arg(self.folder.path().join("socket")).args(args))
    }
}

impl Drop for Workmux {
    fn drop(&mut self) {
        let _ = self.tmux(&["kill-server"]);
    }
}
