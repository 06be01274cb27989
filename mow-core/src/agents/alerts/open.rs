//! Which alerts' causes are still open.

use std::{collections::HashSet, sync::Arc};

use super::alert::AlertId;

/// The causes on one board, whether or not they have alerted. A finished turn is open only until the person has seen it.
#[derive(Clone, Debug, Default)]
pub struct OpenAlerts(Arc<HashSet<u64>>);

impl OpenAlerts {
    pub(super) fn new(hashes: HashSet<u64>) -> Self {
        Self(Arc::new(hashes))
    }

    /// Returns whether the cause of this alert is open.
    pub fn has(&self, id: AlertId) -> bool {
        self.0.contains(&id.hash)
    }

    /// Works like [`has`](Self::has), but for an id that has been written down.
    pub fn has_written(&self, id: &str) -> bool {
        u64::from_str_radix(id, 16).is_ok_and(|hash| self.0.contains(&hash))
    }

    /// Returns the causes of both boards.
    pub fn and(&self, other: &Self) -> Self {
        Self::new(self.0.union(&other.0).copied().collect())
    }
}
