//! Usage limits: how full each is, and when it resets.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{excerpt, host::Host};
use crate::{Percent, time};

/// One window of a host's usage limit, such as its five hours. It serializes as an entry of `limits`.
///
/// ```
/// use std::time::Duration;
/// use mow_core::{Fleet, Percent, Timestamp, fleet::{Host, Limit, Report, State}};
///
/// let now = Timestamp::UNIX_EPOCH;
/// let limit = Limit::new(Host::Claude, "five_hour", Percent::clamped(92.0), now + Duration::from_secs(3600));
/// let report = Report::custom("job", State::Working).with_limits([limit]);
/// let fleet = Fleet::from_reports([(&report, now)], now);
/// assert_eq!((&*fleet.limits()[0].title(), fleet.limits()[0].used_percent().get()), ("5-hour", 92));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[doc(hidden)]
pub struct Limit {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    host: Host,
    window: String,
    used_percent: Percent,
    #[serde(serialize_with = "time::iso")]
    #[cfg_attr(feature = "schema", schemars(with = "time::Iso"))]
    resets_at: Timestamp,
}

impl Limit {
    /// Returns the window of `host` that is named so, such as `five_hour` or `seven_day`.
    pub fn new(host: Host, window: &str, used: Percent, resets_at: Timestamp) -> Self {
        Self { host, window: excerpt::name(window), used_percent: used, resets_at }
    }

    /// Reads the numbers that hosts give: a percentage, and seconds since 1970.
    pub(crate) fn from_numbers(host: Host, window: &str, used: Option<f64>, resets_at: Option<f64>) -> Option<Self> {
        Some(Self::new(host, window, Percent::clamped(used?), time::from_epoch(resets_at?)?))
    }

    /// Returns whose limit it is.
    pub fn host(&self) -> Host {
        self.host
    }

    /// Returns the window's name.
    pub(crate) fn window(&self) -> &str {
        &self.window
    }

    /// Returns the window for a person: `5-hour`, `weekly`.
    pub fn title(&self) -> String {
        self.window.replace("five_hour", "5-hour").replace("seven_day", "weekly").replace('_', "-")
    }

    /// Returns how full the limit is.
    pub fn used_percent(&self) -> Percent {
        self.used_percent
    }

    /// Returns when the limit starts again from nothing.
    pub fn resets_at(&self) -> Timestamp {
        self.resets_at
    }
}

/// Returns the `newer` limits, and those of the `older` whose windows they leave out.
pub(crate) fn latest_limits(newer: &[Limit], older: &[Limit]) -> Vec<Limit> {
    const MOST: usize = 8;
    let is_left_out = |old: &&Limit| !newer.iter().any(|new| (new.host, &new.window) == (old.host, &old.window));
    newer.iter().chain(older.iter().filter(is_left_out)).take(MOST).cloned().collect()
}

/// Returns when the last of the windows that were full at `then` resets.
pub(crate) fn reset_after<'a>(limits: impl IntoIterator<Item = &'a Limit>, then: Timestamp) -> Option<Timestamp> {
    let full = limits.into_iter().filter(|limit| limit.used_percent.get() >= 100 && limit.resets_at > then);
    full.map(Limit::resets_at).max()
}

/// Each window once, leaving out those that have reset. An idle session knows an older and lower figure than a busy one.
pub(crate) fn current_limits<'a>(limits: impl Iterator<Item = &'a Limit>, now: Timestamp) -> Vec<Limit> {
    let mut open: Vec<_> = limits.filter(|limit| limit.resets_at > now).collect();
    open.sort_by_key(|limit| (limit.host, &limit.window, std::cmp::Reverse((limit.used_percent, limit.resets_at))));
    open.dedup_by_key(|limit| (limit.host, &limit.window));
    open.into_iter().cloned().collect()
}
