//! Reading within limits, and writing so that a crash leaves the old content or the new.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::Path,
};

use mow_core::{Problem, limits::MESSAGE_BYTES, text};

pub use crate::replace::replace;
pub(crate) use crate::replace::{Durability, replace_through};
use crate::{Error, Warning, replace::sync_folder};

/// The most bytes in a file that is read whole.
pub const MAX_BYTES: u64 = 64 * 1024 * 1024;

/// The most bytes in a line of a log: a message, and what its event adds to it.
pub(crate) const LINE_BYTES: usize = MESSAGE_BYTES + 1024;

pub(crate) fn too_large(what: &str, size: u64, limit: u64) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("{what} has {size} bytes, over the limit of {limit}"))
}

/// Refuses a log of more lines than `most`, since a line that is read takes much more memory than its bytes.
pub(crate) fn check_lines(text: &str, most: usize) -> io::Result<()> {
    if text.len() > most && text.lines().nth(most).is_some() {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("it has more lines than the limit of {most}")));
    }
    Ok(())
}

/// Compact JSON. It is for mow's own types, whose keys are all text, so that writing cannot fail.
pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// `None` for a file that does not exist.
pub(crate) fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Returns the size of a plain file. Anything else is refused, since opening a pipe would wait for ever.
pub(crate) fn plain_size(path: &Path) -> io::Result<u64> {
    let metadata = fs::metadata(path)?;
    if metadata.is_file() { Ok(metadata.len()) } else { Err(io::Error::other("it is not a plain file")) }
}

/// Up to `most` bytes from the start of a file, decoded, and the problem if some were malformed.
pub(crate) fn read_start(path: &Path, most: u64) -> Result<Option<(String, Option<Problem>)>, Error> {
    let read = || {
        let size = plain_size(path)?;
        if size.min(most) > MAX_BYTES {
            return Err(too_large("it", size, MAX_BYTES));
        }
        // One call nearly always reads it all; the file may have changed since its size was taken.
        let (mut file, mut bytes) = (File::open(path)?.take(most.min(MAX_BYTES)), vec![0; size.min(most) as usize + 1]);
        let read = file.read(&mut bytes)?;
        bytes.truncate(read);
        if read as u64 != size {
            file.read_to_end(&mut bytes)?;
        }
        let (text, problem) = text::decode_checked(&bytes);
        // The cut may have fallen inside a character.
        let is_the_cut = size > most && !text.trim_end_matches('\u{fffd}').contains('\u{fffd}');
        Ok((text.into_owned(), problem.filter(|_| !is_the_cut)))
    };
    optional(read()).map_err(Error::to("read", path))
}

/// Returns a file's [text](text::decode); `None` if it does not exist.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("STATE.md");
/// assert_eq!(mow_store::file::read(&path)?, None);
///
/// // A byte order mark and Windows line endings are gone.
/// std::fs::write(&path, "\u{feff}# State\r\n")?;
/// assert_eq!(mow_store::file::read(&path)?.unwrap(), "# State\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// When it cannot be read, is not a plain file, or is over [`MAX_BYTES`].
pub fn read(path: &Path) -> Result<Option<String>, Error> {
    read_checked(path, &mut Vec::new())
}

/// Works like [`read`], but with a warning if some bytes are malformed.
///
/// # Errors
///
/// It fails in the same cases as [`read`].
pub fn read_checked(path: &Path, warnings: &mut Vec<Warning>) -> Result<Option<String>, Error> {
    read_start_checked(path, u64::MAX, warnings)
}

pub(crate) fn read_start_checked(path: &Path, most: u64, warnings: &mut Vec<Warning>) -> Result<Option<String>, Error> {
    let (text, problem) = read_start(path, most)?.unzip();
    warnings.extend(problem.flatten().map(|problem| Warning::new(path, problem)));
    Ok(text)
}

/// Returns a file's bytes; `None` if it does not exist.
///
/// # Errors
///
/// It fails in the same cases as [`read`].
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    let read = || match plain_size(path)? {
        size if size > MAX_BYTES => Err(too_large("it", size, MAX_BYTES)),
        _ => fs::read(path),
    };
    optional(read()).map_err(Error::to("read", path))
}

/// Whether others may write to a file at the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access<'a> {
    Shared,
    /// The caller holds a lock, which also covers this temporary file.
    Exclusive(&'a Path),
}

/// Appends one line and syncs it. A torn last line is ended first.
///
/// Only exclusive `access` may change what is there: it takes a failed write back, and turns UTF-16 into UTF-8.
pub(crate) fn append_line(path: &Path, line: &str, limit: u64, access: Access<'_>) -> Result<(), Error> {
    let failed = Error::to("write", path);
    if let Some(line) = line.split('\n').find(|line| line.len() > LINE_BYTES) {
        return Err(failed(too_large("the line", line.len() as u64, MESSAGE_BYTES as u64)));
    }
    let open = || {
        let size = optional(plain_size(path))?.unwrap_or(0);
        if size + line.len() as u64 >= limit {
            return Err(too_large("it", size + line.len() as u64, limit));
        }
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let (mut start, mut end) = ([0; 4], [b'\n']);
        let read = file.read(&mut start)?;
        if size > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut end)?;
        }
        Ok((file, size, text::is_utf16(&start[..read]), end == [b'\n']))
    };
    let mut opened = open().map_err(&failed)?;
    if opened.2 {
        drop(opened);
        let Access::Exclusive(temporary) = access else {
            return Err(failed(io::Error::other("it is saved as UTF-16; save it as UTF-8")));
        };
        replace_through(temporary, path, &read(path)?.unwrap_or_default(), Durability::PowerCut)?;
        opened = open().map_err(&failed)?;
    }
    let (mut file, size, _, ended) = opened;
    let bytes = [if ended { "" } else { "\n" }, line, "\n"].concat();
    if let Err(cause) = file.write_all(bytes.as_bytes()).and_then(|()| file.sync_data()) {
        // Otherwise, or if this fails too, the next writer ends the torn line.
        let _ = (access != Access::Shared).then(|| file.set_len(size));
        return Err(failed(cause));
    }
    if size == 0 {
        sync_folder(path);
    }
    Ok(())
}

/// Returns when a file was last written.
pub fn modified(path: &Path) -> Option<mow_core::Timestamp> {
    fs::metadata(path).ok()?.modified().ok()?.try_into().ok()
}

/// Up to `most` bytes from the end of a file, decoded.
pub(crate) fn read_end(path: &Path, most: u64) -> Option<String> {
    let start = plain_size(path).ok()?.saturating_sub(most);
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(start)).and_then(|_| file.take(most).read_to_end(&mut bytes)).ok()?;
    Some(text::decode(&bytes).into_owned())
}

/// Returns the first line, up to [`MAX_BYTES`].
pub(crate) fn first_line(path: &Path) -> Option<String> {
    plain_size(path).ok()?;
    let mut bytes = Vec::new();
    io::BufRead::read_until(&mut io::BufReader::new(File::open(path).ok()?.take(MAX_BYTES)), b'\n', &mut bytes).ok()?;
    Some(text::decode(&bytes).into_owned())
}

/// Returns the last line that holds `mark`, however far from the end it is, up to [`MAX_BYTES`].
pub(crate) fn last_line_with(path: &Path, mark: &str) -> Option<String> {
    let size = plain_size(path).ok()?;
    let mut window = 64 * 1024;
    loop {
        let text = read_end(path, window)?;
        let is_whole = window >= size;
        // The first line of a window is cut.
        let lines = if is_whole { &*text } else { text.split_once('\n').unwrap_or_default().1 };
        if let Some(line) = lines.lines().rev().find(|line| line.contains(mark)) {
            return Some(line.to_owned());
        }
        if is_whole || window >= MAX_BYTES {
            return None;
        }
        window *= 4;
    }
}

/// Removes a file, and says whether it was there.
pub fn remove(path: &Path) -> Result<bool, Error> {
    optional(fs::remove_file(path)).map(|removed| removed.is_some()).map_err(Error::to("remove", path))
}

/// Removes a folder with all that it holds, and says whether it was there.
pub fn remove_folder(folder: &Path) -> Result<bool, Error> {
    optional(fs::remove_dir_all(folder)).map(|removed| removed.is_some()).map_err(Error::to("remove", folder))
}

/// Returns the names in a folder, sorted; none if it does not exist.
pub(crate) fn list(folder: &Path) -> Result<Vec<String>, Error> {
    let entries = optional(fs::read_dir(folder)).map_err(Error::to("read", folder))?.into_iter().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort_unstable();
    Ok(names)
}
