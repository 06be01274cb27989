//! Following the event log as it grows and is pruned.

use std::{
    fs::File,
    io::{Read, Seek},
    path::PathBuf,
};

use mow_core::{Event, board::Log, text};

use crate::{Project, file};

/// Gives each event that is logged after it was made, once.
///
/// ```
/// use mow_core::Event;
///
/// # let folder = tempfile::tempdir()?;
/// # std::fs::create_dir(folder.path().join(".planning"))?;
/// let project = mow_store::Project::find(folder.path());
/// # let project = project.with_machine(mow_store::Machine::in_home(folder.path()));
/// let mut follower = project.follow_events();
/// project.add_event(|now| Event::new("commit_made", now).with_detail("a1b2c3d"), &mut Vec::new())?;
/// assert_eq!([follower.poll().len(), follower.poll().len()], [1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[doc(hidden)]
pub struct EventFollower {
    path: PathBuf,
    /// A prune replaces the file. The old one, still open, has the lines that the new one dropped.
    file: Option<File>,
    seen: Vec<String>,
}

impl Project {
    /// Starts to follow the log from its present end.
    #[doc(hidden)]
    pub fn follow_events(&self) -> EventFollower {
        let mut follower = EventFollower { path: self.events_file(), file: None, seen: Vec::new() };
        follower.poll();
        follower
    }
}

impl EventFollower {
    /// Returns the events logged since the last call.
    pub fn poll(&mut self) -> Vec<Event> {
        let current = file::plain_size(&self.path).and_then(|_| File::open(&self.path)).ok();
        let mut lines = self.catch_up();
        self.file = current;
        lines.extend(self.catch_up());
        lines.iter().filter_map(|line| Event::parse(line).ok()).collect()
    }

    fn catch_up(&mut self) -> Vec<String> {
        let mut bytes = Vec::new();
        let Some(file) = &mut self.file else { return Vec::new() };
        if file.rewind().and_then(|()| file.take(file::MAX_BYTES).read_to_end(&mut bytes)).is_err() {
            return Vec::new();
        }
        let text = text::decode(&bytes);
        if file::check_lines(&text, super::board::MOST_LINES).is_err() {
            return Vec::new();
        }
        let lines = Log::new(&text[..text.rfind('\n').unwrap_or(0)]).lines();
        // A log that is empty, or a start of the one seen, is being rewritten in place.
        if self.seen.len() >= lines.len() && self.seen.iter().zip(&lines).all(|(seen, line)| seen == line) {
            return Vec::new();
        }
        let continues = |known: &usize| self.seen[self.seen.len() - known..].iter().eq(&lines[..*known]);
        let known = (1..=self.seen.len().min(lines.len())).rev().find(continues).unwrap_or(0);
        self.seen = lines.into_iter().map(str::to_owned).collect();
        self.seen[known..].to_vec()
    }
}
