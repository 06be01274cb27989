//! Asks git how an agent's files differ from the last commit. It changes nothing, and takes no lock that the agent's own git needs.

use std::{collections::HashMap, path::Path, process::Command};

use mow_core::{Timestamp, fleet::LineCount};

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

/// A conflict is between living agents, so no older commit can have ended one.
const LOGGED: &str = "--since=30.days";

/// Returns when each of `files` was last committed. `latest` is when the checkout last came to another commit.
/// A file that does not differ from that commit counts as committed then, and so does every file if git fails.
pub(crate) fn last_commits_of(checkout: &Path, files: &[String], latest: Timestamp) -> HashMap<String, Timestamp> {
    let mut times: HashMap<_, _> = files.iter().map(|file| (file.clone(), latest)).collect();
    let status = git(checkout, &["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"], files);
    let changed: Vec<_> = status
        .unwrap_or_default()
        .split_terminator('\0')
        .filter_map(|entry| Some(entry.get(3..)?.to_owned()))
        .collect();
    if changed.is_empty() {
        return times;
    }
    times.retain(|file, _| !changed.contains(file));
    let words = ["log", "-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x01%ct", LOGGED];
    for commit in git(checkout, &words, &changed).unwrap_or_default().split('\u{1}') {
        let mut parts = commit.split('\0').map(|part| part.trim_start_matches('\n'));
        let Some(at) = parts.next().and_then(|second| Timestamp::from_second(second.parse().ok()?).ok()) else {
            continue;
        };
        // git keeps whole seconds, and `latest` is finer.
        let at = if at.as_second() == latest.as_second() { latest } else { at };
        for file in parts.filter(|file| !file.is_empty()) {
            times.entry(file.to_owned()).or_insert(at);
        }
    }
    times
}
