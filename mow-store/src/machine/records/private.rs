//! Files and folders that only their user may read.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use mow_core::Timestamp;

use crate::replace::create_private_folder;

/// Opens a file with mode 0600, and makes its folders with 0700 if they are missing.
pub(crate) fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match options.create(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            create_private_folder(path.parent().unwrap_or(path))?;
            options.open(path)
        }
        opened => opened,
    }
}

/// Appends in one write, which the system keeps apart from others. Text starts with a newline, which ends a torn line.
pub(crate) fn append(path: &Path, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    let text: String = lines.into_iter().flat_map(|line| ["\n".to_owned(), line]).collect();
    create(path, File::options().append(true))?.write_all(text.as_bytes())
}

/// Reads a small file into `buffer`, nearly always with one call. There can be hundreds to read in a millisecond.
pub(crate) fn read<'a>(mut file: &File, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    const USUAL: usize = 8192;
    const MOST: u64 = crate::file::MAX_BYTES;
    buffer.resize(USUAL, 0);
    let mut length = file.read(buffer)?;
    if length == USUAL {
        length += file.take(MOST).read_to_end(buffer)?;
    }
    Ok(&buffer[..length])
}

/// Returns the plain files in a folder whose names end so.
pub(crate) fn files(folder: &Path, ending: &str) -> impl Iterator<Item = std::path::PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let plain = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).map(|entry| entry.path());
    plain.filter(|path| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

/// Removes the files beside `first` whose names end so, and sort before its own.
pub(crate) fn remove_before(first: &Path, ending: &str) {
    files(first.parent().unwrap_or(first), ending)
        .filter(|path| path < first)
        .for_each(|path| drop(fs::remove_file(path)));
}

/// Returns a few of the files in a folder, from a place that changes with the time.
pub(crate) fn some_files(folder: &Path, count: usize, now: Timestamp) -> Vec<PathBuf> {
    let names: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    let start = now.subsec_microsecond() as usize % names.len().max(1);
    let chosen = names[start..].iter().chain(&names[..start]).take(count);
    chosen.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).map(fs::DirEntry::path).collect()
}
