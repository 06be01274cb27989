use std::{iter::Sum, ops::AddAssign};

use serde::Serialize;

use crate::Percent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Verdict {
    Approve,
    ConditionalApprove,
    Revise,
    Block,
    Confirm,
    Challenge,
}

impl Verdict {
    pub(super) const ALL: [Self; 6] =
        [Self::Approve, Self::ConditionalApprove, Self::Revise, Self::Block, Self::Confirm, Self::Challenge];

    pub(super) fn name(self) -> &'static str {
        ["APPROVE", "CONDITIONAL APPROVE", "REVISE", "BLOCK", "CONFIRM", "CHALLENGE"][self as usize]
    }

    /// Reads a name in any letter case. `APPROVED` is `APPROVE`.
    pub(super) fn read(text: &str) -> Option<Self> {
        let find = |text: &str| Self::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(text));
        find(text).or_else(|| find(&crate::text::words(text).replace("approved", "approve")))
    }
}

/// What a second reviewer made of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Decision {
    Confirmed,
    Rejected,
    Blocked,
}

impl Decision {
    pub(super) fn name(self) -> &'static str {
        ["CONFIRMED", "REJECTED", "BLOCKED"][self as usize]
    }

    pub(super) fn read(text: &str) -> Option<Self> {
        [Self::Confirmed, Self::Rejected, Self::Blocked]
            .into_iter()
            .find(|decision| decision.name().eq_ignore_ascii_case(text.trim()))
    }
}

/// The verdicts that decide a review. A conditional approval counts as an approval, and second opinions do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[doc(hidden)]
pub struct Verdicts {
    approve: u64,
    revise: u64,
    block: u64,
}

impl Verdicts {
    pub(super) fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Approve | Verdict::ConditionalApprove => Some(Self { approve: 1, ..Self::default() }),
            Verdict::Revise => Some(Self { revise: 1, ..Self::default() }),
            Verdict::Block => Some(Self { block: 1, ..Self::default() }),
            Verdict::Confirm | Verdict::Challenge => None,
        }
    }

    /// APPROVE and CONDITIONAL APPROVE.
    pub fn approve(self) -> u64 {
        self.approve
    }

    /// REVISE.
    pub fn revise(self) -> u64 {
        self.revise
    }

    /// BLOCK.
    pub fn block(self) -> u64 {
        self.block
    }

    /// Returns all three.
    pub fn total(self) -> u64 {
        self.approve + self.revise + self.block
    }

    /// REVISE over all three; `None` when there are none.
    pub(crate) fn revise_rate(self) -> Option<Percent> {
        (self.total() > 0).then(|| Percent::of(self.revise as usize, self.total() as usize))
    }

    /// That rate for a person: `18%`, or `<1%` for one that would round to none.
    pub fn revise_rate_text(self) -> Option<String> {
        self.revise_rate()
            .map(|rate| if rate.get() == 0 && self.revise > 0 { "<1%".to_owned() } else { rate.to_string() })
    }
}

impl AddAssign for Verdicts {
    fn add_assign(&mut self, more: Self) {
        *self = Self {
            approve: self.approve + more.approve,
            revise: self.revise + more.revise,
            block: self.block + more.block,
        };
    }
}

impl Sum for Verdicts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |mut sum, more| {
            sum += more;
            sum
        })
    }
}
