//! What a watcher can be told.

use std::time::Duration;

use mow_core::alerts::Alerts;

/// How to [watch](crate::Machine::watch_with) the agents.
///
/// ```
/// use std::time::Duration;
/// use mow_core::{alerts::Alerts, fleet::State};
/// use mow_store::WatchOptions;
///
/// let options = WatchOptions::new().with_alerts(Alerts::new().on([State::Waiting]).after(Duration::from_secs(120)));
/// assert!(!options.is_polling());
/// ```
#[derive(Clone, Debug, Default)]
pub struct WatchOptions {
    alerts: Alerts,
    is_polling: bool,
    stall_after: Option<Duration>,
}

impl WatchOptions {
    /// Returns the usual alerts, with the user's own settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says which alerts are wanted, and when.
    #[must_use]
    pub fn with_alerts(self, alerts: Alerts) -> Self {
        Self { alerts, ..self }
    }

    /// Makes it look four times a second, as on a network drive that reports no changes.
    #[must_use]
    #[doc(hidden)]
    pub fn with_polling(self, is_polling: bool) -> Self {
        Self { is_polling, ..self }
    }

    /// Says how long work may be silent, in place of the user's setting. Zero is for ever.
    #[must_use]
    #[doc(hidden)]
    pub fn with_stall_after(self, limit: Duration) -> Self {
        Self { stall_after: Some(limit), ..self }
    }

    /// Returns which alerts are wanted.
    #[doc(hidden)]
    pub fn alerts(&self) -> &Alerts {
        &self.alerts
    }

    /// Returns whether it looks four times a second.
    #[doc(hidden)]
    pub fn is_polling(&self) -> bool {
        self.is_polling
    }

    /// Returns how long work may be silent, if not as the user's setting says.
    #[doc(hidden)]
    pub fn stall_after(&self) -> Option<Duration> {
        self.stall_after
    }
}
