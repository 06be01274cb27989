//! Usage limits: how full each is, and when it resets.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Host;
use crate::{Percent, time};

/// One window of a host's usage limit, such as its five hours. It serializes as an entry of `limits`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    host: Host,
    window: String,
    used_percent: Percent,
    #[serde(serialize_with = "time::iso")]
    resets_at: Timestamp,
}

impl Limit {
    /// The window of `host` that is named so, such as `five_hour` or `seven_day`.
    pub fn new(host: Host, window: &str, used: Percent, resets_at: Timestamp) -> Self {
        Self { host, window: super::excerpt::name(window), used_percent: used, resets_at }
    }

    /// Reads the numbers that hosts give: a percentage, and seconds since 1970.
    pub(crate) fn from_numbers(host: Host, window: &str, used: Option<f64>, resets_at: Option<f64>) -> Option<Self> {
        Some(Self::new(host, window, Percent::clamped(used?), time::from_epoch(resets_at?)?))
    }

    /// Whose limit it is.
    pub fn host(&self) -> Host {
        self.host
    }

    /// The window's name.
    pub fn window(&self) -> &str {
        &self.window
    }

    /// The window for a person: `5-hour`, `weekly`.
    pub fn title(&self) -> String {
        match &*self.window {
            "five_hour" => "5-hour".to_owned(),
            "seven_day" => "weekly".to_owned(),
            other => other.replace('_', "-"),
        }
    }

    /// How full it is.
    pub fn used_percent(&self) -> Percent {
        self.used_percent
    }

    /// When it starts again from nothing.
    pub fn resets_at(&self) -> Timestamp {
        self.resets_at
    }
}

/// When the last of the windows that were full at `then` resets.
pub(super) fn reset_after<'a>(limits: impl IntoIterator<Item = &'a Limit>, then: Timestamp) -> Option<Timestamp> {
    let full = limits.into_iter().filter(|limit| limit.used_percent.get() >= 100 && limit.resets_at > then);
    full.map(Limit::resets_at).max()
}

/// Each window once, leaving out those that have reset. An idle session knows an older and lower figure than a busy one.
pub(super) fn current<'a>(limits: impl Iterator<Item = &'a Limit>, now: Timestamp) -> Vec<Limit> {
    let mut open: Vec<_> = limits.filter(|limit| limit.resets_at > now).collect();
    open.sort_by_key(|limit| (limit.host, &limit.window, std::cmp::Reverse((limit.used_percent, limit.resets_at))));
    open.dedup_by_key(|limit| (limit.host, &limit.window));
    open.into_iter().cloned().collect()
}
