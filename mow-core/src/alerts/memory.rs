//! What has become of each cause, so that none alerts twice.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use jiff::Timestamp;

use super::cause::Key;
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

#[derive(Clone, Debug)]
struct Gone {
    key: Key,
    delivery: Delivery,
    /// The time of the first board without it.
    left: Timestamp,
}

impl Gone {
    /// Whether a cause with this key, which was not on the last board, is this one again.
    fn returns_as(&self, key: &Key, now: Timestamp) -> bool {
        match (&self.key, key) {
            (Key::Verification(_), _) => self.key == *key && time::since(self.left, now) < REWRITE,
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
    present: HashMap<Key, Delivery>,
    gone: VecDeque<Gone>,
}

impl Memory {
    /// Begins a new board with these causes, and returns what is known of each. Each must then be [noted](Self::note).
    pub(super) fn recall(&mut self, keys: &[Key], now: Timestamp) -> Vec<Option<Delivery>> {
        let mut known: Vec<_> = keys.iter().map(|key| self.present.remove(key)).collect();
        self.gone.extend(self.present.drain().map(|(key, delivery)| Gone { key, delivery, left: now }));
        for (key, delivery) in keys.iter().zip(&mut known).filter(|(_, delivery)| delivery.is_none()) {
            let position = self.gone.iter().rposition(|gone| gone.returns_as(key, now));
            *delivery = position.and_then(|position| self.gone.remove(position)).map(|gone| gone.delivery);
        }
        self.gone.drain(..self.gone.len().saturating_sub(MOST_GONE));
        known
    }

    /// Moves every alert that is due to an earlier time, as the clock has been.
    pub(super) fn set_back(&mut self, by: Duration) {
        for delivery in self.present.values_mut().chain(self.gone.iter_mut().map(|gone| &mut gone.delivery)) {
            if let Delivery::Due(due) = delivery {
                *due = due.checked_sub(by).unwrap_or(Timestamp::MIN);
            }
        }
    }

    pub(super) fn note(&mut self, key: Key, delivery: Delivery) {
        self.present.insert(key, delivery);
    }
}
