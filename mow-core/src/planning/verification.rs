//! What a phase's `VERIFICATION.md` and `HUMAN-UAT.md` say.

use jiff::Timestamp;

use super::markdown::{front_matter, front_matter_items};
use crate::{text::words, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verification {
    /// A person must check so many items, since then.
    NeedsPerson {
        items: usize,
        since: Option<Timestamp>,
    },
    /// That person has.
    Approved,
    FoundGaps,
}

impl Verification {
    /// `None` for any status that changes nothing. `acceptance` gives the text of `HUMAN-UAT.md`.
    pub(super) fn read(text: &str, acceptance: impl FnOnce() -> Option<String>) -> Option<Self> {
        let status = |text: &str| front_matter(text, "status").map(|status| words(&status));
        match &*status(text)? {
            "gaps found" => Some(Self::FoundGaps),
            "human needed" => Some(match acceptance().as_deref().and_then(status).as_deref() {
                Some("complete" | "completed" | "passed" | "resolved") => Self::Approved,
                _ => Self::NeedsPerson {
                    items: front_matter_items(text, "human_verification"),
                    since: front_matter(text, "verified").and_then(|written| time::parse(&written)),
                },
            }),
            _ => None,
        }
    }
}
