//! What a phase's `VERIFICATION.md`, `HUMAN-UAT.md` and `UAT.md` say.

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
    /// The work on a plan has halted, since then, until a person decides.
    Halted {
        since: Option<Timestamp>,
    },
    /// That person has checked or decided.
    Approved,
    FoundGaps,
}

impl Verification {
    /// Returns what `UAT.md` says, if its tests still await the person, or have found gaps.
    pub(super) fn of_trial(text: &str) -> Option<Self> {
        let status = words(&front_matter(text, "status")?);
        if status == "diagnosed" {
            return Some(Self::FoundGaps);
        }
        let is_pending = |line: &&str| matches!(&*words(line), "result pending");
        let since = front_matter(text, "updated").and_then(|written| time::parse(&written));
        matches!(&*status, "testing" | "partial" | "pending" | "in progress")
            .then(|| Self::NeedsPerson { items: text.lines().filter(is_pending).count(), since })
    }

    /// `None` for any status that changes nothing. `acceptance` gives the text of `HUMAN-UAT.md`.
    pub(super) fn read(text: &str, acceptance: impl FnOnce() -> Option<String>) -> Option<Self> {
        let status = |text: &str| front_matter(text, "status").map(|status| words(&status));
        match &*status(text)? {
            "gaps found" => Some(Self::FoundGaps),
            "human needed" => Some(match acceptance().as_deref().and_then(status).as_deref() {
                Some("complete" | "completed" | "passed" | "resolved") => Self::Approved,
                Some("diagnosed") => Self::FoundGaps,
                _ => Self::NeedsPerson {
                    items: front_matter_items(text, "human_verification"),
                    since: front_matter(text, "verified").and_then(|written| time::parse(&written)),
                },
            }),
            _ => None,
        }
    }
}
