//! Keeps the dashboard's files out of git through `info/exclude`, which serves every worktree and is never committed.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use mow_store::{Project, file};

use crate::failure::{Failure, Outcome};

const BLOCK: &str = "\
# Added by `mow setup`
**/.planning/dashboard-events.ndjson
**/.planning/dashboard-state.json
/.claude/settings.local.json
";

/// Adds the entries or removes them, and returns the file if that changed it.
pub(super) fn set(git_folder: &Path, wanted: bool) -> Outcome<Option<PathBuf>> {
    let path = git_folder.join("info").join("exclude");
    let old = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        other => other.map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))?,
    };
    let new = match (wanted, old.contains(BLOCK)) {
        (true, false) if old.is_empty() || old.ends_with('\n') => old + BLOCK,
        (true, false) => old + "\n" + BLOCK,
        (false, true) => old.replace(BLOCK, ""),
        _ => return Ok(None),
    };
    file::replace(&path, &new)?;
    Ok(Some(path))
}

/// The dashboard's files that git already tracks, which no exclusion affects.
pub(super) fn tracked(project: &Project) -> Vec<String> {
    let mut git = Command::new("git");
    git.args(["ls-files", "--", ".planning/dashboard-events.ndjson", ".planning/dashboard-state.json"]);
    let listed = git.current_dir(project.root()).stdin(Stdio::null()).output().map(|output| output.stdout);
    String::from_utf8_lossy(&listed.unwrap_or_default()).lines().map(str::to_owned).collect()
}
