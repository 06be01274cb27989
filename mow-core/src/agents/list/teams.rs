//! A lead's row, which depends on those of its teammates in other panes.

use std::collections::HashMap;

use jiff::Timestamp;

use super::agent::Agent;
use crate::{
    agents::{
        reports::{Reason, State},
        rules::AWAITING_ITS_TEAM,
        sessions::TEAM_LAG,
    },
    time,
};

/// A lead that has finished is still at work while a teammate is, and until that one's result has had time to wake it.
/// A question of the lead's does not wait.
pub(super) fn keep_leads_at_work(rows: &mut [Agent], now: Timestamp) {
    // For each lead, the last moment at which a teammate was at work.
    let mut last_work = HashMap::<String, Timestamp>::new();
    for teammate in rows.iter() {
        let worked = match teammate.state {
            State::Working => Timestamp::MAX,
            State::Idle if !teammate.is_unread => teammate.since,
            _ => continue,
        };
        if let Some(lead) = &teammate.lead {
            last_work.entry(lead.clone()).and_modify(|latest| *latest = worked.max(*latest)).or_insert(worked);
        }
    }
    if last_work.is_empty() {
        return;
    }
    for lead in rows.iter_mut().filter(|row| row.is_unread && row.reason != Some(Reason::Question)) {
        if last_work.get(&lead.id).is_some_and(|worked| *worked > lead.since && time::since(*worked, now) < TEAM_LAG) {
            lead.state = State::Working;
            lead.session.rule = "a_teammate_is_at_work";
            lead.reason = None;
            lead.wakes_at = None;
            lead.is_unread = false;
            AWAITING_ITS_TEAM.clone_into(&mut lead.detail);
        }
    }
}
