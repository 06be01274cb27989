//! Which root a running server shows, noted by its port. Its page can then offer a command that holds no path.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use crate::{
    context::runtime_folder,
    failure::{Failure, Outcome},
};

/// A server's note. It is locked for as long as the server lives.
#[cfg(feature = "server")]
pub(crate) struct Served {
    _held: File,
}

#[cfg(feature = "server")]
impl Served {
    /// `roots` has the server's own, then each member's in the order of their names, and then any others.
    pub(crate) fn note(port: u16, roots: &[&PathBuf]) -> Outcome<Self> {
        let folder = runtime_folder()?;
        let notes = fs::read_dir(&folder)?
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|it| it == "root"));
        notes
            .filter(|path| !is_held(path) && fs::metadata(path).is_ok_and(|note| note.len() > 0))
            .for_each(|stale| drop(fs::remove_file(stale)));
        let mut held = File::create(folder.join(format!("{port}.root")))?;
        held.lock_shared()?;
        for root in roots {
            std::io::Write::write_all(
                &mut held,
                &[std::path::absolute(root)?.as_os_str().as_encoded_bytes(), b"\0"].concat(),
            )?;
        }
        Ok(Self { _held: held })
    }
}

pub(crate) fn is_held(path: &std::path::Path) -> bool {
    File::open(path).is_ok_and(|file| file.try_lock().is_err())
}

/// Returns all the roots of the server on this port.
pub(super) fn roots(port: u16) -> Outcome<Vec<PathBuf>> {
    let note = runtime_folder()?.join(format!("{port}.root"));
    if !is_held(&note) {
        return Err(Failure::new(format!(
            "no `mow serve` of yours with a root of its own runs on port {port}; give --root"
        )));
    }
    Ok(fs::read_to_string(&note)?.split_terminator('\0').map(PathBuf::from).collect())
}

/// Returns the root of the server at `PORT`, or that of its Nth member at `PORT:N`.
pub(super) fn root(address: &str) -> Outcome<PathBuf> {
    let (port, member) = address.split_once(':').unwrap_or((address, "0"));
    let all = roots(port.parse().map_err(|_| Failure::new("--served-on must be a port"))?)?;
    let own = member.parse().ok().and_then(|place: usize| all.get(place).cloned());
    own.ok_or_else(|| Failure::new(format!("the server on port {port} has no member {member}; give --root")))
}
