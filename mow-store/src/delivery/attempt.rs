//! One try of a route, under its claim. It may block for as long as the route does.

use std::panic::{AssertUnwindSafe, catch_unwind};

use mow_core::{Config, Timestamp, alerts::Alert};

use super::{
    ledger::Ledger,
    route::{Deliver, Delivery, Notice},
    shown::{Shown, agent_of},
};

const PANICKED: &str = "it has panicked";

#[derive(Debug)]
pub(super) enum Tried {
    Delivered,
    /// It is withdrawn, or another program has seen to it.
    NothingLeft,
    /// Another program is at it, and may yet fail.
    Taken,
    Failed(String),
    GaveUp(String),
}

pub(super) struct Courier {
    pub(super) route: Box<dyn Deliver>,
    pub(super) ledger: Ledger,
}

impl Courier {
    pub(super) fn send(&self, alerts: &[Alert], config: Config) -> Tried {
        let Some(first) = alerts.first() else { return Tried::NothingLeft };
        let Ok(claim) = self.ledger.claim(&first.id().to_string()) else { return Tried::Taken };
        let Some(mut notice) = Notice::of(self.ledger.owed(alerts)) else { return Tried::NothingLeft };
        if claim.is_done {
            self.ledger.note_sent(notice.alerts());
            return Tried::NothingLeft;
        }
        notice.replaces = agent_of(&notice).and_then(|agent| self.receipt_for(agent));
        notice.claim = claim.share();
        notice.config = config;

        let delivery = catch_unwind(AssertUnwindSafe(|| self.route.deliver(&notice)));
        let tried = match delivery.unwrap_or_else(|_| Delivery::Retry(PANICKED.to_owned())) {
            Delivery::Retry(cause) => return Tried::Failed(cause),
            Delivery::GiveUp(cause) => Tried::GaveUp(cause),
            Delivery::Delivered => Tried::Delivered,
            Delivery::Withdrawable(receipt) => {
                self.ledger.change_shown(|all| Shown::new(receipt, &notice, Timestamp::now()).add_to(all));
                Tried::Delivered
            }
        };
        self.ledger.note_sent(notice.alerts());
        tried
    }

    fn receipt_for(&self, agent: &str) -> Option<String> {
        self.ledger.shown().into_iter().rfind(|shown| shown.agent.as_deref() == Some(agent)).map(|shown| shown.receipt)
    }

    pub(super) fn withdraw(&self, shown: &Shown) -> Tried {
        let Ok(_claim) = self.ledger.claim("withdrawal") else { return Tried::Taken };
        // Another program may have withdrawn or replaced it.
        if !self.ledger.shown().contains(shown) {
            return Tried::NothingLeft;
        }
        let withdrawal = catch_unwind(AssertUnwindSafe(|| self.route.withdraw(&shown.receipt)));
        if let Err(cause) = withdrawal.unwrap_or_else(|_| Err(PANICKED.to_owned())) {
            return Tried::Failed(cause);
        }
        self.forget(shown);
        Tried::NothingLeft
    }

    pub(super) fn forget(&self, shown: &Shown) {
        self.ledger.change_shown(|all| all.retain(|other| other != shown));
    }
}
