//! Files and folders that only their user may read.

use std::{
    fs::{self, DirBuilder, File, OpenOptions},
    io::{self, ErrorKind, Read, Write},
    path::Path,
};

/// Opens a file with mode 0600, and makes its folders with 0700 if they are missing.
pub(super) fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match options.create(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let mut folders = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            folders.recursive(true).create(path.parent().unwrap_or(path))?;
            options.open(path)
        }
        opened => opened,
    }
}

/// Appends in one write, which the system keeps apart from others. Text starts with a newline, which ends a torn line.
pub(super) fn append(path: &Path, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    let text: String = lines.into_iter().flat_map(|line| ["\n".to_owned(), line]).collect();
    create(path, File::options().append(true))?.write_all(text.as_bytes())
}

/// Replaces a file by rename.
pub(super) fn replace(path: &Path, text: &str) -> io::Result<()> {
    let temporary = path.with_extension(format!("{}.tmp", std::process::id()));
    let written = create(&temporary, File::options().write(true).truncate(true))
        .and_then(|mut file| file.write_all(text.as_bytes()));
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Reads a small file into `buffer`, nearly always with one call. There can be hundreds to read in a millisecond.
pub(super) fn read<'a>(mut file: &File, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    const USUAL: usize = 8192;
    const MOST: u64 = 4 * 1024 * 1024;
    buffer.resize(USUAL, 0);
    let mut length = file.read(buffer)?;
    if length == USUAL {
        length += file.take(MOST).read_to_end(buffer)?;
    }
    Ok(&buffer[..length])
}

/// The plain files in a folder whose names end so.
pub(super) fn files(folder: &Path, ending: &str) -> impl Iterator<Item = std::path::PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let plain = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).map(|entry| entry.path());
    plain.filter(|path| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}
