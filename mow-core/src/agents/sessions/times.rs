//! When things last happened in a session.

use jiff::Timestamp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Times {
    /// When it was first heard of.
    pub(crate) opened: Timestamp,
    /// When a hook last reported.
    pub(crate) reported: Timestamp,
    /// When work last began: a prompt, a tool or a request.
    pub(crate) worked: Timestamp,
    /// When the person last opened the session or began a turn in it.
    pub(crate) attended: Timestamp,
}

impl Times {
    pub(super) fn new(now: Timestamp) -> Self {
        Self { opened: now, reported: now, worked: now, attended: now }
    }
}
