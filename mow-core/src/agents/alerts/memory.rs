//! What has become of each cause, so that none alerts twice.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use jiff::Timestamp;

use super::{alert::AlertId, cause::Key};
use crate::time;

/// This many causes are remembered after they have gone, so that a file that is briefly missing repeats no alert.
const MOST_GONE: usize = 1000;
/// A verification has no time of its own to tell it from the next, so it is remembered only this long.
const REWRITE: Duration = Duration::from_secs(60);
/// A hook's request that comes this soon after the status file told of a wait is that wait.
const SAME_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Delivery {
    /// The alert is sent at this time, if its cause lasts.
    Due(Timestamp),
    Sent,
    Skipped,
}

/// What is known of one cause.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    pub(super) delivery: Delivery,
    /// The id of the key that it was first seen with.
    pub(super) id: AlertId,
    /// The caller has not asked for this alert, but a route that the caller feeds may owe it.
    pub(super) is_for_routes_only: bool,
}

#[derive(Clone, Debug)]
struct Gone {
    key: Key,
    known: Known,
    /// The time of the first board without it.
    left: Timestamp,
}

impl Gone {
    /// Whether a cause with this key, which was not on the last board, is this one again.
    fn returns_as(&self, key: &Key, now: Timestamp) -> bool {
        match (&self.key, key) {
            (Key::Named { is_reused: true, .. }, _) => self.key == *key && time::since(self.left, now) < REWRITE,
            (
                Key::Request { agent, serial: None, since },
                Key::Request { agent: asker, serial: Some(_), since: told },
            ) => agent == asker && self.left == now && told.duration_since(*since).unsigned_abs() < SAME_WAIT,
            _ => self.key == *key,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    present: HashMap<Key, Known>,
    gone: VecDeque<Gone>,
}

impl Memory {
    /// Begins a new board with these causes, and returns what is known of each. Each must then be [noted](Self::note).
    pub(super) fn recall(&mut self, keys: &[Key], now: Timestamp) -> Vec<Option<Known>> {
        let mut known: Vec<_> = keys.iter().map(|key| self.present.remove(key)).collect();
        self.gone.extend(self.present.drain().map(|(key, known)| Gone { key, known, left: now }));
        for (key, known) in keys.iter().zip(&mut known).filter(|(_, known)| known.is_none()) {
            let position = self.gone.iter().rposition(|gone| gone.returns_as(key, now));
            *known = position.and_then(|position| self.gone.remove(position)).map(|gone| gone.known);
        }
        self.gone.drain(..self.gone.len().saturating_sub(MOST_GONE));
        known
    }

    /// Moves every alert that is due to an earlier time, as the clock has been.
    pub(super) fn set_back(&mut self, by: Duration) {
        for known in self.present.values_mut().chain(self.gone.iter_mut().map(|gone| &mut gone.known)) {
            if let Delivery::Due(due) = &mut known.delivery {
                *due = due.checked_sub(by).unwrap_or(Timestamp::MIN);
            }
        }
    }

    /// Returns what was noted on this board of an earlier cause with the same key.
    pub(super) fn noted(&self, key: &Key) -> Option<Known> {
        self.present.get(key).copied()
    }

    pub(super) fn note(&mut self, key: Key, known: Known) {
        self.present.insert(key, known);
    }
}
