//! How long an alert is held back.

use std::time::Duration;

/// How long an alert is held back, in case a hook or a queued prompt shows that nobody is needed.
/// With the time that it takes to send, an alert still comes within half a second.
pub(crate) const ALERT_HOLD: Duration = Duration::from_millis(400);

/// No alert is held back for longer than this.
pub(crate) const LONGEST_HOLD: Duration = Duration::from_millis(1500);
