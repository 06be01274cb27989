//! What mow remembers of which repository each checkout has belonged to, and when.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::repository::Repository;

/// Of one path, only this many of the latest checkouts are remembered.
const MOST_CHECKOUTS: usize = 200;

/// One checkout that has stood at a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Checkout {
    repository: Repository,
    /// When it was made, where the file system tells. A move keeps that time.
    made: Option<Timestamp>,
    first_seen: Timestamp,
    last_seen: Timestamp,
}

/// The checkouts that have stood at one path, the earliest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct PathHistory(Vec<Checkout>);

/// A stretch of time in which one answer holds for a path's records.
struct Period<'a> {
    from: Timestamp,
    repository: &'a Repository,
    is_certain: bool,
}

impl PathHistory {
    /// Notes that the checkout which was `made` then is one of `repository` at `now`. It returns whether that is more than a later time.
    pub fn see(&mut self, repository: Repository, made: Option<Timestamp>, now: Timestamp) -> bool {
        match self.0.last_mut().filter(|last| last.made == made && (made.is_some() || last.repository == repository)) {
            Some(same) => {
                same.last_seen = now.max(same.last_seen);
                std::mem::replace(&mut same.repository, repository.clone()) != repository
            }
            None => {
                self.0.push(Checkout { repository, made, first_seen: now, last_seen: now });
                self.0.drain(..self.0.len().saturating_sub(MOST_CHECKOUTS));
                true
            }
        }
    }

    /// Returns when a checkout was last seen there.
    pub fn last_seen(&self) -> Option<Timestamp> {
        Some(self.0.last()?.last_seen)
    }

    /// Returns the paths of the repositories that it has belonged to.
    pub fn homes(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|checkout| checkout.repository.path())
    }

    /// A checkout is certain from its making until it was last seen. Before the first and after each, it is only the best guess.
    fn periods(&self) -> Vec<Period<'_>> {
        let mut periods = Vec::new();
        let mut earlier_seen = None;
        for Checkout { repository, made, first_seen, last_seen } in &self.0 {
            let from = match *made {
                // A writer may keep only whole seconds.
                Some(made) if earlier_seen.is_none() => Timestamp::from_second(made.as_second()).unwrap_or(made),
                Some(made) if Some(made) > earlier_seen => made,
                // It was moved here, and nothing tells when.
                _ => *first_seen,
            };
            if earlier_seen.is_none() {
                periods.push(Period { from: Timestamp::MIN, repository, is_certain: false });
            }
            periods.push(Period { from, repository, is_certain: true });
            let afterwards = last_seen.checked_add(std::time::Duration::from_nanos(1)).unwrap_or(Timestamp::MAX);
            periods.push(Period { from: afterwards, repository, is_certain: false });
            earlier_seen = Some(*last_seen);
        }
        periods
    }
}

/// The histories of the paths that some records are from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct Memory {
    histories: BTreeMap<String, PathHistory>,
    /// The folders that exist and are in no repository.
    plain_folders: BTreeSet<String>,
}

/// Returns `folder`, and then each folder above it.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    let above = folder.rmatch_indices(['/', '\\']).map(|(end, _)| &folder[..end]);
    std::iter::once(folder).chain(above).filter(|path| !path.is_empty())
}

impl Memory {
    /// Adds the history of a path. With `is_present`, its last checkout stands there now, and so answers for any later record.
    pub fn add(&mut self, path: &str, mut history: PathHistory, is_present: bool) {
        if let Some(last) = history.0.last_mut() {
            if is_present {
                last.last_seen = Timestamp::MAX;
            }
            self.histories.insert(path.to_owned(), history);
        }
    }

    /// Notes a folder that exists and is in no repository.
    pub fn add_plain_folder(&mut self, path: &str) {
        self.plain_folders.insert(path.to_owned());
    }

    pub(super) fn is_plain(&self, path: &str) -> bool {
        self.plain_folders.contains(path)
    }

    /// Returns the repository that `folder` belonged to at `time`, and whether that is certain.
    pub(super) fn repository_at(&self, folder: &str, time: Timestamp) -> Option<(&Repository, bool)> {
        let history = upwards(folder).find_map(|path| self.histories.get(path))?;
        let period = history.periods().into_iter().rfind(|period| period.from <= time)?;
        Some((period.repository, period.is_certain))
    }

    /// Returns the times at which that answer changes for `folder`.
    pub fn changes(&self, folder: &str) -> Vec<Timestamp> {
        let history = upwards(folder).find_map(|path| self.histories.get(path));
        history.iter().flat_map(|history| history.periods()).map(|period| period.from).collect()
    }

    /// Returns every repository as it was seen, the latest sight last.
    pub(super) fn repositories(&self) -> impl Iterator<Item = &Repository> {
        let mut all: Vec<_> = self.histories.values().flat_map(|history| &history.0).collect();
        all.sort_by_key(|checkout| checkout.last_seen);
        all.into_iter().map(|checkout| &checkout.repository)
    }
}
