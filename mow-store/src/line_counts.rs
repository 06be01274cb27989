//! Asks git how an agent's files differ from the last commit. It changes nothing, and takes no lock that the agent's own git needs.

use std::{path::Path, process::Command};

use mow_core::fleet::LineCount;

use crate::{file, program::output};

/// The lines of a larger new file are not counted.
const NEW_FILE_BYTES: u64 = 4 * 1024 * 1024;

fn git(checkout: &Path, words: &[&str], files: &[String]) -> Result<String, String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(checkout).args(["--literal-pathspecs", "--no-optional-locks", "-c", "core.fsmonitor=false"]);
    output(command.args(words).arg("--").args(files).env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE"))
}

/// The counts for those of `files` that differ. There are none if git fails or is slow, or for a file that is no text.
pub(crate) fn count_lines(checkout: &Path, files: &[String]) -> Vec<LineCount> {
    if files.is_empty() {
        return Vec::new();
    }
    let Ok(new) = git(checkout, &["ls-files", "-z", "--others", "--exclude-standard"], files) else {
        return Vec::new();
    };
    let count_new = |path: &str| {
        file::plain_size(&checkout.join(path)).ok().filter(|size| *size <= NEW_FILE_BYTES)?;
        Some(LineCount::new(path, file::read(&checkout.join(path)).ok()??.lines().count(), 0))
    };
    // This fails before the first commit, when every file is new.
    let changed = git(checkout, &["diff-index", "-z", "--numstat", "--no-renames", "HEAD"], files).unwrap_or_default();
    let count_changed = |entry: &str| match entry.splitn(3, '\t').collect::<Vec<_>>()[..] {
        [added, removed, path] => Some(LineCount::new(path, added.parse().ok()?, removed.parse().ok()?)),
        _ => None,
    };
    changed
        .split_terminator('\0')
        .filter_map(count_changed)
        .chain(new.split_terminator('\0').filter_map(count_new))
        .collect()
}
