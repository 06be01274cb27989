//! The one way to replace a file: write a new one beside it, and rename that. A crash leaves the old content or the new.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    path::Path,
};

use tempfile::{Builder, NamedTempFile};

use crate::Error;

/// What a write must survive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Durability {
    PowerCut,
    Crash,
}

/// Replaces a person's own file in one step, keeping its permissions, its owner and any link to it.
///
/// # Errors
///
/// When it cannot be written. The old content then stays.
pub fn replace(path: &Path, text: &str) -> Result<(), Error> {
    replace_if(path, text, || true).map(drop)
}

/// Works like [`replace`], but if `is_still_wanted` says so just before the rename. It returns that answer.
pub fn replace_if(path: &Path, text: &str, is_still_wanted: impl FnOnce() -> bool) -> Result<bool, Error> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let replace = || {
        create_folder_for_its_owner(folder_of(&path))?;
        let new = Builder::new().make_in(folder_of(&path), |name| File::create_new(name))?;
        finish(new, &path, text, Durability::PowerCut, is_still_wanted)
    };
    replace().map_err(Error::to("write", &path))
}

/// Replaces a file that only its user may read, and makes its folders if they are missing.
pub fn replace_private(path: &Path, text: &str) -> Result<(), Error> {
    let replace = || {
        create_private_folder(folder_of(path))?;
        finish(NamedTempFile::new_in(folder_of(path))?, path, text, Durability::Crash, || true)
    };
    replace().map(drop).map_err(Error::to("write", path))
}

/// Replaces a file through a temporary one of a fixed name, which the caller's lock covers. So a kill leaves one at most.
pub(crate) fn replace_through(temporary: &Path, path: &Path, text: &str, durability: Durability) -> Result<(), Error> {
    let replace = || {
        // What a killed writer left, or a planted link, is removed rather than written through.
        let create = |name: &Path| {
            File::create_new(name)
                .or_else(|error| fs::remove_file(name).map_err(|_| error).and_then(|()| File::create_new(name)))
        };
        let name = temporary.file_name().unwrap_or_default();
        let new = Builder::new().prefix(name).rand_bytes(0).make_in(folder_of(temporary), create)?;
        finish(new, path, text, durability, || true)
    };
    replace().map(drop).map_err(Error::to("write", path))
}

/// Makes `link` lead to `target`, in a folder that only its user may read.
pub fn link_private(target: &Path, link: &Path) -> Result<(), Error> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_file as symlink;

    let replace = || {
        create_private_folder(folder_of(link))?;
        Ok(Builder::new().make_in(folder_of(link), |name| symlink(target, name))?.persist(link)?)
    };
    replace().map_err(Error::to("write", link))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn finish(
    mut new: NamedTempFile,
    path: &Path,
    text: &str,
    durability: Durability,
    is_still_wanted: impl FnOnce() -> bool,
) -> io::Result<bool> {
    match fs::metadata(path) {
        Ok(old) => {
            hand_over(new.path(), &old)?;
            new.as_file().set_permissions(old.permissions())?;
        }
        Err(_) => hand_over(new.path(), &fs::metadata(folder_of(path))?)?,
    }
    new.as_file_mut().write_all(text.as_bytes())?;
    if durability == Durability::PowerCut {
        new.as_file().sync_data()?;
    }
    if !is_still_wanted() {
        return Ok(false);
    }
    new.persist(path)?;
    if durability == Durability::PowerCut {
        sync_folder(path);
    }
    Ok(true)
}

/// Under `sudo`, what is made in another user's place must be theirs, or they could no longer write it.
#[cfg(unix)]
fn hand_over(path: &Path, like: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, chown};

    if like.uid() == 0 || !rustix::process::geteuid().is_root() {
        return Ok(());
    }
    chown(path, Some(like.uid()), Some(like.gid()))
}

#[cfg(not(unix))]
fn hand_over(_: &Path, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

fn create_folder_for_its_owner(folder: &Path) -> io::Result<()> {
    create_folders(folder, &mut DirBuilder::new())
}

pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    create_folders(folder, &mut builder)
}

fn create_folders(folder: &Path, builder: &mut DirBuilder) -> io::Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists()).collect();
    builder.recursive(true).create(folder)?;
    missing.iter().rev().try_for_each(|new| hand_over(new, &fs::metadata(folder_of(new))?))
}

/// Makes a new name durable. Not every system can sync a folder, and there it is not needed.
pub(crate) fn sync_folder(path: &Path) {
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
}
