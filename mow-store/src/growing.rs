//! Reading what has been added to a file since the last look.

use std::{
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

use mow_core::{Problem, text::Decoder};

use crate::{Error, file};

/// Small enough for a piece and its text to stay in the cache, and for the allocator to keep their pages.
const PIECE_BYTES: usize = 32 * 1024;
const FINGERPRINT_BYTES: usize = 256;

/// What tells one state of a file from another without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) identity: u64,
    modified: Option<SystemTime>,
    pub(crate) size: u64,
}

impl Stamp {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let identity = std::os::unix::fs::MetadataExt::ino(metadata);
        #[cfg(not(unix))]
        let identity = 0;
        Self { identity, modified: metadata.modified().ok(), size: metadata.len() }
    }
}

/// What a look at a growing file found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Growth<'a> {
    /// The file was replaced or rewritten, so its text comes again from the start.
    Restart,
    /// More text, cut anywhere between characters.
    Text(&'a str),
}

/// A text file that is followed as it grows, in flat memory.
///
/// ```
/// use mow_store::{GrowingFile, Growth};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("feed.ndjson");
/// let (mut file, mut pieces) = (GrowingFile::new(&path), Vec::new());
/// for whole in ["one\n", "one\ntwo\n"] {
///     std::fs::write(&path, whole)?;
///     file.read(|growth| {
///         if let Growth::Text(text) = growth {
///             pieces.push(text.to_owned());
///         }
///     })?;
/// }
/// assert_eq!(pieces, ["one\n", "two\n"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct GrowingFile {
    path: PathBuf,
    stamp: Option<Stamp>,
    offset: u64,
    /// The last bytes that were read. If the file no longer has them there, it has been rewritten.
    fingerprint: Vec<u8>,
    decoder: Decoder,
}

impl GrowingFile {
    /// Follows `path` from its start.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), stamp: None, offset: 0, fingerprint: Vec::new(), decoder: Decoder::default() }
    }

    /// Its path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns what to tell the person, if any bytes so far were malformed.
    pub fn problem(&self) -> Option<Problem> {
        self.decoder.problem()
    }

    /// Passes on what has been added since the last call.
    ///
    /// # Errors
    ///
    /// When the file is missing, is not a plain file, or cannot be read.
    pub fn read(&mut self, mut take: impl FnMut(Growth<'_>)) -> Result<(), Error> {
        self.read_new(&mut take).map_err(|cause| Error::to("read", &self.path)(cause))
    }

    fn read_new(&mut self, take: &mut dyn FnMut(Growth<'_>)) -> io::Result<()> {
        file::plain_size(&self.path)?;
        let mut file = File::open(&self.path)?;
        let stamp = Stamp::of(&file.metadata()?);
        if self.stamp == Some(stamp) {
            return Ok(());
        }
        if self.offset > 0 && !self.continues(&mut file, stamp) {
            *self = Self::new(std::mem::take(&mut self.path));
            file.rewind()?;
            take(Growth::Restart);
        }
        // A writer that outruns us must not keep this call from ending.
        let mut new = file.take(stamp.size - self.offset);
        let mut piece = vec![0; PIECE_BYTES.min(new.limit() as usize)];
        while let read @ 1.. = new.read(&mut piece)? {
            self.offset += read as u64;
            self.fingerprint.extend_from_slice(&piece[read.saturating_sub(FINGERPRINT_BYTES)..read]);
            self.fingerprint.drain(..self.fingerprint.len().saturating_sub(FINGERPRINT_BYTES));
            take(Growth::Text(&self.decoder.push(&piece[..read])));
        }
        self.stamp = Some(stamp);
        Ok(())
    }

    /// Whether the file is the one that was read, with more at its end. It leaves the file at the place to go on from.
    fn continues(&self, file: &mut File, stamp: Stamp) -> bool {
        let mut found = vec![0; self.fingerprint.len()];
        let grew = stamp.size > self.offset && self.stamp.is_none_or(|old| old.identity == stamp.identity);
        let read = |()| {
            file.seek(SeekFrom::Start(self.offset - found.len() as u64)).and_then(|_| file.read_exact(&mut found)).ok()
        };
        grew.then_some(()).and_then(read).is_some() && found == self.fingerprint
    }
}
