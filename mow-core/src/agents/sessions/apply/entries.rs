//! What a report adds to the log: the difference that it made to its session.

use jiff::Timestamp;

use crate::agents::{
    log::{Entry, Event},
    reports::{Answer, Report, Signal, named},
    sessions::{
        requests::{Closed, Open, was_for_the_person},
        session::Session,
        turn::TurnState,
    },
    system::Role,
};

/// What the session was like before the report.
pub(super) struct Before {
    pub(super) turn: TurnState,
    pub(super) since: Timestamp,
    pub(super) raised: u32,
    pub(super) had_ended: bool,
    pub(super) had_this_prompt: bool,
}

impl Session {
    pub(super) fn entries(&self, before: &Before, report: &Report, closed: &[Closed], now: Timestamp) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut add = |at, event, detail: &str| {
            entries.push(Entry {
                at,
                agent: self.id(),
                name: self.identity.shown_name(),
                project: self.place().map(|place| place.project().to_owned()),
                event,
                detail: Some(detail.to_owned()).filter(|detail| !detail.is_empty()),
            });
        };
        let is_for_person = |open: &Open| !(self.client.role() == Role::SelfApproving && open.ask.is_permission());

        for request in closed.iter().filter(|closed| is_for_person(&closed.open)) {
            let how = match request.answer {
                _ if !was_for_the_person(request) => "decided by a hook or a setting",
                Answer::Approved if request.open.ask.is_permission() => "approved",
                Answer::Approved => "answered",
                Answer::Refused => "refused",
                Answer::Unknown => "closed",
            };
            let asked = named(request.open.by.as_ref(), &request.open.ask.detail);
            add(request.at.max(request.open.since), Event::Answered, &format!("{how}: {asked}"));
        }
        // A host also starts a turn by itself, as when it tries again.
        let begins_turn =
            report.signal == Signal::Prompted && before.turn != TurnState::Working && !report.hook.is_wakeup;
        if report.hook.subagent.is_none() && !before.had_this_prompt && (report.prompt.is_some() || begins_turn) {
            add(now, Event::Prompted, report.prompt.as_deref().unwrap_or_default());
        }
        for open in self.requests.open.iter().filter(|open| open.serial > before.raised && is_for_person(open)) {
            add(now, Event::Asked, &named(open.by.as_ref(), &open.ask.detail));
        }
        if (self.turn.state(), self.turn.since()) != (before.turn, before.since) {
            match self.turn.state() {
                TurnState::Finished => add(now, Event::Finished, self.turn.detail()),
                TurnState::Failed => add(self.turn.since(), Event::Failed, self.turn.detail()),
                _ => {}
            }
        }
        if self.is_over() && !before.had_ended && before.turn != TurnState::Unknown {
            add(now, Event::Ended, "");
        }
        entries
    }
}
