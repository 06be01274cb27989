//! Whether a host will really run the hooks that are installed. Set-up warns of what the doctor shows.

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use mow_core::{
    fleet::Host,
    setup::{LINK_FOLDER, Obstacle, Settings, usual_folders},
};
use mow_store::{
    Machine, file,
    program::{on_path, output_for},
};

use crate::failure::Outcome;

/// A host that is a script takes some seconds to say its version.
const VERSION_WITHIN: Duration = Duration::from_secs(10);
/// The `PATH` of a program that a desktop starts.
const SHORT_PATH: &str = "/usr/bin:/bin";

/// All that keeps `host` from running the hooks in the file at `hooked`, for someone who works in `checkout`.
/// `version` is what [`printed_version`] has returned.
pub(crate) fn obstacles(host: Host, version: &str, hooked: &Path, checkout: Option<&Path>) -> Vec<Obstacle> {
    let folder = Machine::from_env().settings_folder(host).unwrap_or_default();
    let read = |path: &Path| file::read(path).ok().flatten().unwrap_or_default();
    // The tests name a root of their own, so that they never read the machine's settings.
    let root = std::env::var_os("MOW_SYSTEM_ROOT").map_or_else(|| PathBuf::from("/"), PathBuf::from);
    let mut obstacles =
        Settings { folder: &folder, system_root: &root, project: checkout, read: &read }.obstacles(host, hooked);
    obstacles.extend(host.version_obstacle(version));
    obstacles
}

/// What the host's `--version` prints, which is nothing if it cannot be run.
pub(crate) fn printed_version(host: Host) -> String {
    let print = |program| output_for(Command::new(program).arg("--version"), "", VERSION_WITHIN).ok();
    on_path(host.name()).and_then(print).unwrap_or_default()
}

/// Runs a hook as a host that was started from a desktop would, with an event that mow ignores.
pub(crate) fn try_hook(command: &str) -> Result<(), String> {
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    shell.args([if cfg!(windows) { "/C" } else { "-c" }, command]);
    if !cfg!(windows) {
        shell.env("PATH", SHORT_PATH);
    }
    output_for(&mut shell, r#"{"hook_event_name": "Trial", "type": "trial"}"#, mow_store::program::TIMEOUT).map(drop)
}

fn link() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(LINK_FOLDER).join("mow"))
}

/// Links this program where the hooks look for it, unless it is in one of the usual folders.
#[cfg(unix)]
pub(super) fn link_program() -> Outcome {
    let (Some(home), Some(link)) = (std::env::home_dir(), link()) else { return Ok(()) };
    let own = std::env::current_exe()?.canonicalize()?;
    let is_own = |path: &PathBuf| path.canonicalize().is_ok_and(|real| real == own);
    let usual = usual_folders().replace("$HOME", &home.to_string_lossy());
    let first_found = std::env::split_paths(&usual).map(|folder| folder.join("mow")).find(|path| path.exists());
    if first_found.as_ref().is_some_and(is_own) {
        return Ok(());
    }
    // A package manager keeps its link on PATH through an upgrade, while the file behind that moves.
    let target = on_path("mow").filter(|path| path.is_absolute() && is_own(path)).unwrap_or(own);
    Ok(mow_store::replace::link_private(&target, &link)?)
}

#[cfg(not(unix))]
pub(super) fn link_program() -> Outcome {
    let _ = usual_folders;
    Ok(())
}

pub(crate) fn unlink_program() {
    let _ = link().map(std::fs::remove_file);
}
