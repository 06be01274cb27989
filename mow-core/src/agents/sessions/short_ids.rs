//! Finds the session of a report that has only the start of its id.

use std::borrow::Borrow;

use super::session::Session;
use crate::agents::reports::Report;

impl Report {
    /// Completes an id of which its host gave only the start, from the sessions that are `known`.
    #[must_use]
    pub(crate) fn with_whole_id<S: Borrow<Session>, I: IntoIterator<Item = S>>(
        mut self,
        known: impl FnOnce() -> I,
    ) -> Self {
        let is_its =
            |known: &S| known.borrow().host() == self.host && known.borrow().host_id().starts_with(&self.session);
        if let Some(own) = self.hook.has_short_id.then(|| known().into_iter().find(is_its)).flatten() {
            self.session = own.borrow().identity.native_id().to_owned();
            self.hook.has_short_id = false;
        }
        self
    }
}
