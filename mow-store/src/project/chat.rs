//! The logs of what two workers said to each other.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mow_core::{Problem, Timestamp, board::Log, fleet::mask, json::Json, text::stable_hash, time};

use serde::Serialize;

use super::lock::TIMEOUT;
use crate::{Error, Project, Pruned, Warning, error::FewProblems, file};

const MESSAGE_CHARS: usize = 500;
/// Most file systems allow 255 bytes in a name.
const STEM_BYTES: usize = 240;
const MOST_LINES: usize = 500_000;

/// The log of one pair of workers, in `chat-logs/`.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # std::fs::create_dir(folder.path().join(".planning"))?;
/// let project = mow_store::Project::find(folder.path());
/// # let project = project.with_machine(mow_store::Machine::in_home(folder.path()));
/// project.chat_log("phase-07", "phase-08").append("The cart's API is ready.")?;
///
/// // Both workers read one log, whichever of them is named first.
/// let entries = project.chat_log("phase-08", "phase-07").read(&mut Vec::new())?;
/// assert_eq!(entries[0].text("msg").unwrap(), "The cart's API is ready.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct ChatLog<'a> {
    project: &'a Project,
    from: &'a str,
    to: &'a str,
    path: PathBuf,
}

/// What [`ChatLog::append`] wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Appended {
    /// The line's size, with its newline.
    pub bytes: usize,
}

#[derive(Serialize)]
struct Entry<'a> {
    from: &'a str,
    to: &'a str,
    ts: String,
    msg: String,
}

/// The name as it is, but for what cannot stand in a file's name.
fn escape(name: &str) -> String {
    let is_unsafe = |c: char| c == '/' || c.is_ascii_control() || (cfg!(windows) && "\\:*?\"<>|".contains(c));
    name.chars().map(|c| if is_unsafe(c) { format!("%{:02X}", c as u32) } else { c.to_string() }).collect()
}

impl Project {
    /// Returns the chat log of two workers, who may have any names.
    #[doc(hidden)]
    pub fn chat_log<'a>(&'a self, from: &'a str, to: &'a str) -> ChatLog<'a> {
        // JavaScript's order, so that `mow-tools.cjs` finds the same file.
        let (first, second) = if from.encode_utf16().le(to.encode_utf16()) { (from, to) } else { (to, from) };
        let mut stem = format!("{}-to-{}", escape(first), escape(second));
        if stem.len() > STEM_BYTES {
            stem = format!("{}-{:x}", &stem[..stem.floor_char_boundary(STEM_BYTES - 17)], stable_hash(stem.as_bytes()));
        }
        ChatLog { project: self, from, to, path: self.planning().join("chat-logs").join(stem + ".ndjson") }
    }
}

impl ChatLog<'_> {
    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn text(&self, warnings: &mut Vec<Warning>) -> Result<String, Error> {
        let text = file::read_checked(&self.path, warnings)?.unwrap_or_default();
        file::check_lines(&text, MOST_LINES).map_err(Error::to("read", &self.path))?;
        Ok(text)
    }

    /// Two pairs can share a file, as `a-to-b` with `c` and `a` with `b-to-c` do.
    fn is_ours(&self, entry: &Json) -> bool {
        let name = |key| entry.text(key).unwrap_or_default();
        let (from, to) = (name("from"), name("to"));
        [(self.from, self.to), (self.to, self.from)].contains(&(&from, &to))
    }

    /// Logs the first 500 characters of `message`, with its secrets masked, and returns once they are on the disk.
    ///
    /// # Errors
    ///
    /// When the file cannot be changed, a limit is passed, or the lock stays held.
    pub fn append(&self, message: &str) -> Result<Appended, Error> {
        let lock = self.project.lock(TIMEOUT)?;
        self.path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::to("write", &self.path))?;
        // More is masked than is kept, so that the cut cannot leave half of a secret unrecognized.
        let start: String = message.chars().take(8 * MESSAGE_CHARS).collect();
        let msg = mask(&start).chars().take(MESSAGE_CHARS).collect();
        let line = file::json(&Entry { from: self.from, to: self.to, ts: time::format(Timestamp::now()), msg });
        lock.append(&self.path, &line)?;
        Ok(Appended { bytes: line.len() + 1 })
    }

    /// Returns the pair's entries, oldest first: `{from, to, ts, msg}` each.
    ///
    /// # Errors
    ///
    /// When the file exists but cannot be read.
    pub fn read(&self, warnings: &mut Vec<Warning>) -> Result<Vec<Json>, Error> {
        let entry = |line: &str| match Json::parse(line)? {
            value if value.get("from").is_some() && value.get("to").is_some() => Ok(value),
            _ => Err(Problem::new("a chat entry must be a JSON object with \"from\" and \"to\"")),
        };
        let (text, mut problems) = (self.text(warnings)?, FewProblems::default());
        let entries = Log::new(&text).entries(entry).filter_map(|entry| problems.sift(entry));
        let entries = entries.filter(|entry| self.is_ours(entry)).collect();
        warnings.extend(problems.into_warnings(&self.path));
        Ok(entries)
    }

    /// Keeps the pair's last `keep` lines. `None` when there is no log.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`append`](Self::append).
    pub fn prune(&self, keep: usize) -> Result<Option<Pruned>, Error> {
        if !self.path.exists() {
            return Ok(None);
        }
        let lock = self.project.lock(TIMEOUT)?;
        let text = self.text(&mut Vec::new())?;
        let is_anothers =
            |line: &str| Json::parse(line).is_ok_and(|entry| entry.get("from").is_some() && !self.is_ours(&entry));
        let lines: Vec<_> = Log::new(&text).lines().into_iter().map(|line| (line, !is_anothers(line))).collect();
        let before = lines.iter().filter(|(_, ours)| *ours).count();
        let mut excess = 0..before.saturating_sub(keep);
        if !excess.is_empty() {
            let kept: Vec<_> =
                lines.iter().filter(|(_, ours)| !ours || excess.next().is_none()).map(|(line, _)| *line).collect();
            lock.replace_lines(&self.path, &kept)?;
        }
        Ok(Some(Pruned { before, after: before.min(keep) }))
    }
}
