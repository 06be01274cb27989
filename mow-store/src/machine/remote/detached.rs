//! Runs a command so that it cannot prompt over the board.

use std::process::Command;

use crate::program::on_path;

/// Returns the command for these words. It leads a process group, and where the system allows that it has no terminal.
pub(super) fn command(words: &[impl AsRef<str>]) -> Command {
    let has_setsid = cfg!(target_os = "linux") && on_path("setsid").is_some();
    let mut words = has_setsid.then_some("setsid").into_iter().chain(words.iter().map(AsRef::as_ref));
    let mut command = Command::new(words.next().unwrap_or_default());
    #[cfg(unix)]
    if !has_setsid {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    command.args(words).env_remove("TMUX").env_remove("TMUX_PANE");
    command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
    command
}
