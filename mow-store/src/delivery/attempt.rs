//! One try of a route, under its claim. It may block for as long as the route does.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use mow_core::{Config, Timestamp, alerts::Alert};

use super::{
    ledger::Ledger,
    route::{Deliver, Delivery, Notice, Standing},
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
    Refused(String),
    Busy(String, Option<Duration>),
    GaveUp(String),
    /// Notices were shown again. These are the ids of the alerts among them that had been displaced.
    Renewed(Vec<String>),
}

/// A notice that was shown, with those of its alerts that still block their agents.
pub(super) struct OpenNotice {
    pub(super) shown: Shown,
    pub(super) alerts: Vec<Alert>,
    /// It has been shown again once after it was displaced.
    pub(super) was_displaced: bool,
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

        self.deliver(&notice)
    }

    fn deliver(&self, notice: &Notice) -> Tried {
        let delivery = catch_unwind(AssertUnwindSafe(|| self.route.deliver(notice)));
        let tried = match delivery.unwrap_or_else(|_| Delivery::Retry(PANICKED.to_owned())) {
            Delivery::Retry(cause) => return Tried::Failed(cause),
            Delivery::Refused(cause) => return Tried::Refused(cause),
            Delivery::Busy(cause, wait) => return Tried::Busy(cause, wait),
            // It is not written down as sent, so a board whose terminal can notify still does.
            Delivery::Unconfirmed(cause) => return Tried::GaveUp(cause),
            Delivery::GiveUp(cause) => Tried::GaveUp(cause),
            Delivery::Delivered => Tried::Delivered,
            Delivery::Withdrawable(receipt) => {
                self.ledger.change_shown(|all| Shown::new(receipt, notice, Timestamp::now()).add_to(all));
                Tried::Delivered
            }
        };
        self.ledger.note_sent(notice.alerts());
        tried
    }

    /// Shows again each of these notices that has gone from the person's view while its causes are open.
    pub(super) fn renew(&self, notices: &[OpenNotice], config: &Config) -> Tried {
        let (mut displaced, mut has_shown) = (Vec::new(), false);
        for open in notices {
            let standing = self.route.standing(&open.shown.receipt);
            match standing {
                Standing::Closed => self.forget(&open.shown),
                Standing::Shown => {}
                Standing::Displaced if open.was_displaced => {}
                Standing::Lost | Standing::Displaced => match self.show_again(open, config) {
                    Tried::Failed(cause) => return Tried::Failed(cause),
                    Tried::Delivered => {
                        has_shown = true;
                        if standing == Standing::Displaced {
                            displaced.extend_from_slice(&open.shown.alerts);
                        }
                    }
                    _ => {}
                },
            }
        }
        if has_shown { Tried::Renewed(displaced) } else { Tried::NothingLeft }
    }

    fn show_again(&self, open: &OpenNotice, config: &Config) -> Tried {
        let Ok(_claim) = self.ledger.claim("renewal") else { return Tried::Taken };
        // Another program may have shown it again already.
        let Some(mut notice) = Notice::of(open.alerts.clone()).filter(|_| self.ledger.shown().contains(&open.shown))
        else {
            return Tried::NothingLeft;
        };
        notice.config = config.clone();
        let tried = self.deliver(&notice);
        if matches!(tried, Tried::Delivered) {
            self.forget(&open.shown);
        }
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
