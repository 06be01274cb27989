//! A squad's folder of agents, with its references in `_shared`.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use mow_core::reviews::Drift;

use super::claude_folder;
use crate::{Error, Warning, file, growing::Stamp};

const SHARED: &str = "_shared";
/// An agent's file is a prompt, so a larger one is refused.
const MOST_BYTES: u64 = 4 * 1024 * 1024;

/// Returns the folder that is meant when none is named: `agents` in `cwd` if that has a `_shared`, else the one in Claude Code's folder.
#[doc(hidden)]
pub fn agents_folder(cwd: &Path) -> PathBuf {
    Some(cwd.join("agents")).filter(|own| own.join(SHARED).is_dir()).unwrap_or_else(|| claude_folder().join("agents"))
}

/// The Markdown files in a folder, each with its name without the ending.
fn documents(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let named = |name: String| {
        let stem =
            name.get(..name.len().checked_sub(3)?).filter(|stem| name[stem.len()..].eq_ignore_ascii_case(".md"))?;
        Some((stem.to_owned(), folder.join(&name))).filter(|(stem, path)| !stem.starts_with('.') && !path.is_dir())
    };
    Ok(file::list(folder)?.into_iter().filter_map(named).collect())
}

/// Returns what tells whether any of a squad's files has changed.
pub(super) fn stamps(folder: &Path) -> Vec<(PathBuf, Stamp)> {
    let files =
        [folder.to_owned(), folder.join(SHARED)].into_iter().flat_map(|folder| documents(&folder).unwrap_or_default());
    let paths = files.map(|(_, path)| path).chain([folder.join(SHARED)]);
    paths.filter_map(|path| Some((path.clone(), Stamp::of(&fs::metadata(path).ok()?)))).collect()
}

/// Returns the drift of the squad in `folder`. An agent's file that cannot be read gets a note, and counts as empty. The drift's notes are warnings too.
///
/// # Errors
///
/// When the folder has no `_shared`, or it or a reference cannot be read.
#[doc(hidden)]
pub fn read_drift(folder: &Path, threshold: u8, warnings: &mut Vec<Warning>) -> Result<Drift, Error> {
    let shared = folder.join(SHARED);
    if !shared.is_dir() {
        return Err(Error::to("read", &shared)(io::Error::new(ErrorKind::NotFound, "there is no such folder")));
    }
    let read = |path: &Path, warnings: &mut Vec<Warning>| match file::plain_size(path) {
        Ok(size) if size > MOST_BYTES => Err(Error::to("read", path)(file::too_large("it", size, MOST_BYTES))),
        _ => file::read_checked(path, warnings)?.ok_or_else(|| Error::to("read", path)(ErrorKind::NotFound.into())),
    };
    let (mut references, mut agents, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (name, path) in documents(&shared)? {
        references.push((name, read(&path, warnings)?));
    }
    for (name, path) in documents(folder)? {
        let text = read(&path, warnings).inspect_err(|error| notes.extend(cause(folder, error)));
        agents.push((name, text.unwrap_or_default()));
    }
    let [references, agents] = [&references, &agents].map(|files| files.iter().map(|(name, text)| (&**name, &**text)));
    let drift = Drift::new(references, agents, threshold).with_notes(notes);
    warnings.extend(drift.notes().iter().map(|note| Warning::new(folder, mow_core::Problem::new(note))));
    Ok(drift)
}

/// Returns why a squad could not be read, without the path to its folder. `None` if there is no squad.
pub(super) fn cause(folder: &Path, error: &Error) -> Option<String> {
    let file = error.path().strip_prefix(folder).ok().filter(|_| folder.join(SHARED).is_dir())?;
    Some(format!("{} cannot be read: {}", file.display(), error.cause))
}
