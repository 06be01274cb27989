use jiff::Timestamp;
use serde::Serialize;

use crate::{PhaseId, time};

/// Why a phase needs a person, though no event says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[doc(hidden)]
pub enum AttentionKind {
    /// Its verification waits for a person.
    Verification,
    /// The work on one of its plans has halted until a person decides.
    Halted,
    /// It has been silent for too long.
    Stalled,
}

/// What needs a person beside the pins. It is worked out when read, and goes when its cause does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct Attention {
    pub(super) phase: PhaseId,
    pub(super) kind: AttentionKind,
    pub(super) detail: String,
    #[serde(serialize_with = "time::optional_iso")]
    pub(super) since: Option<Timestamp>,
}

impl Attention {
    /// Returns the phase's phase.
    pub fn phase(&self) -> &PhaseId {
        &self.phase
    }

    /// Returns the cause in a few words, such as `Phase 7 awaits verification`.
    pub fn headline(&self) -> String {
        match self.kind {
            AttentionKind::Verification => format!("{} awaits verification", self.phase.label()),
            AttentionKind::Halted => format!("{} has halted", self.phase.label()),
            AttentionKind::Stalled => format!("{} has stalled", self.phase.label()),
        }
    }

    /// Returns why the phase needs a person.
    pub fn kind(&self) -> AttentionKind {
        self.kind
    }

    /// Returns what is to be verified, or what the phase was last doing.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Returns since when the phase has waited or been silent.
    pub fn since(&self) -> Option<Timestamp> {
        self.since
    }
}
