//! Adding review records.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use mow_core::{
    Timestamp,
    json::Json,
    reviews::{LastWords, hyphenated, new_record_in},
};

use super::{default_root, repository_of, source};
use crate::{Error, file};

/// A message that is heard again comes at once, so only the end of the file is searched for it.
const RECENT_BYTES: u64 = 512 * 1024;

/// The file for records from `cwd`, with its folder made.
fn file_for(root: Option<&Path>, cwd: &str) -> Result<PathBuf, Error> {
    let root = root.map_or_else(default_root, Path::to_owned);
    // Writers spell the folder in two ways, and one that exists is used.
    let plain = if cfg!(windows) { hyphenated(cwd) } else { cwd.replace('/', "-") };
    let folder =
        [plain.clone(), hyphenated(cwd)].into_iter().find(|folder| root.join(folder).is_dir()).unwrap_or(plain);
    let path = source::records_file(&root, &folder);
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::to("write", &path))?;
    Ok(path)
}

/// Appends a [record](mow_core::reviews::new_record) to its folder's file under `root`, or under the default root.
/// Returns the file once the line is on the disk.
///
/// ```
/// use mow_core::{Timestamp, json::Json, reviews::new_record};
///
/// # let root = tempfile::tempdir()?;
/// let fields = [("reviewer", "qa"), ("verdict", "APPROVE")].map(|(key, value)| (key.to_owned(), Json::from(value)));
/// let record = new_record("verdict", "/src/shop", Timestamp::now(), fields.into())?;
/// let path = mow_store::append_review(Some(root.path()), &record)?;
/// assert!(path.ends_with("-src-shop/memory/squad-metrics.jsonl"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// When the file cannot be changed, or a limit is passed.
pub fn append_review(root: Option<&Path>, record: &Json) -> Result<PathBuf, Error> {
    let path = file_for(root, &record.text("cwd").unwrap_or_default())?;
    file::append_line(&path, &record.to_string(), source::MAX_BYTES, file::Access::Shared)?;
    Ok(path)
}

/// Records what a subagent in `cwd` said last, unless that is recorded already. It says how many records it added.
///
/// # Errors
///
/// It fails in the same cases as [`append_review`].
#[doc(hidden)]
pub fn append_last_words(root: Option<&Path>, cwd: &str, words: &LastWords) -> Result<usize, Error> {
    let heard = words.records();
    if heard.is_empty() {
        return Ok(0);
    }
    let (path, key, repository) = (file_for(root, cwd)?, words.key(), repository_of(Path::new(cwd)));
    // The same message may reach two hooks at once. On Windows a lock would shut out the write itself.
    let lock = File::options()
        .append(true)
        .create(true)
        .open(&path)
        .and_then(|lock| if cfg!(unix) { lock.lock() } else { Ok(()) }.map(|()| lock));
    let _lock = lock.map_err(Error::to("lock", &path))?;
    let recent = file::read_end(&path, RECENT_BYTES).unwrap_or_default();
    let mut added = 0;
    for (index, (event, fields)) in heard.into_iter().enumerate() {
        let source = format!("{key}.{index}.");
        let record = new_record_in(event, cwd, repository.as_ref(), Timestamp::now(), fields)
            .ok()
            .filter(|_| !recent.contains(&source));
        if let Some(mut record) = record {
            record.set("source", Some(source));
            file::append_line(&path, &record.to_string(), source::MAX_BYTES, file::Access::Shared)?;
            added += 1;
        }
    }
    Ok(added)
}
