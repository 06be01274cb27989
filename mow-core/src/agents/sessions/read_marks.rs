//! What the person has seen of a session, and what they have dismissed.

use jiff::Timestamp;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ReadMarks {
    /// The person has seen the turns that finished until this time.
    pub(super) read: Option<Timestamp>,
    pub(super) dismissed: Option<Timestamp>,
}

impl ReadMarks {
    pub(super) fn mark_read(&mut self, finished: Timestamp) {
        self.read = self.read.max(Some(finished));
    }

    pub(super) fn dismiss(&mut self, now: Timestamp) {
        self.dismissed = Some(now);
    }

    /// Returns whether the person has dismissed what began at this time.
    pub(crate) fn has_dismissed(self, began: Timestamp) -> bool {
        self.dismissed >= Some(began)
    }

    /// Returns whether the person has seen or dismissed what began at this time.
    pub(crate) fn has_seen(self, began: Timestamp) -> bool {
        self.read.max(self.dismissed) >= Some(began)
    }
}
