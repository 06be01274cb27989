//! The steps by which a report is applied.

use std::time::Duration;

use jiff::Timestamp;

use super::entries::Before;
use crate::{
    agents::{
        log::Entry,
        reports::{Answer, Report, Signal, State, TeamNews, WholeText, excerpt},
        sessions::{
            client::Run,
            hold::ALERT_HOLD,
            outcome::Outcome,
            requests::{Closed, Open, was_for_the_person},
            session::Session,
            subagents::Subagents,
            turn::{Circumstance, TurnState},
            wait::Wait,
        },
    },
    text::stable_hash,
    time,
};

/// A prompt that follows a failure sooner than this was queued, and does not show that the person has seen the failure.
const TIME_TO_READ: Duration = Duration::from_secs(2);

impl Session {
    /// Takes in a report that came at `now`, and gives the waits that it ended.
    pub fn apply(&mut self, report: &Report, now: Timestamp) -> Vec<Wait> {
        self.apply_and_log(report, now).0
    }

    /// Works like [`apply`](Self::apply), and also gives what the report adds to the [log](crate::log).
    pub fn apply_and_log(&mut self, report: &Report, now: Timestamp) -> (Vec<Wait>, Vec<Entry>) {
        if self.is_only_late(report) {
            return (Vec::new(), Vec::new());
        }
        if self.is_from_a_scheduled_job(report, now) {
            return self.apply_and_log(&report.clone().into_wakeup(), now);
        }
        let now = time::to_millisecond(now);
        let before = Before {
            turn: self.turn.state(),
            since: self.turn.since(),
            raised: self.requests.raised,
            had_this_prompt: self.is_repeated_prompt(report, now),
            had_ended: self.is_over(),
        };
        let effect = if let Signal::Sighted(sighting) = &report.signal { self.effect_of(sighting) } else { None };
        if effect.is_some() || !matches!(report.signal, Signal::Sighted(_)) {
            self.recent.add(report, now);
        }
        let outcome = self.outcome();
        let mut closed = self.take_facts(report, now);
        match &report.signal {
            Signal::FactsOnly => {}
            Signal::Read(turn) => self.read_marks.mark_read(*turn),
            Signal::Sighted(_) => closed.extend(effect.into_iter().flat_map(|effect| self.apply_effect(effect, now))),
            Signal::Dismissed => closed.extend(self.dismiss(now)),
            _ => closed.extend(self.apply_signal(report, now)),
        }
        // A program of one's own asks only what a person must answer, however quickly they do.
        if self.host().is_custom() {
            closed.iter_mut().for_each(|closed| closed.is_timed = false);
        }
        if !closed.is_empty() {
            self.requests.closed = Some(now);
            if self.turn.is(TurnState::Working) {
                self.turn.restart_clock(now);
            }
        }
        self.name_whole_texts(report);
        self.number_outcomes(&before, outcome, report, now);
        self.turn.learn_when_the_limit_resets(self.spending.limits());
        let entries = self.entries(&before, report, &closed, now);
        (closed.into_iter().filter(was_for_the_person).map(|closed| self.wait(closed)).collect(), entries)
    }

    fn is_from_a_scheduled_job(&self, report: &Report, now: Timestamp) -> bool {
        let prompt = report.prompt.as_deref();
        self.turn.schedule().zip(prompt).is_some_and(|(schedule, prompt)| schedule.has_sent(prompt, now))
    }

    /// Takes in what comes with a report beside its signal, and returns the requests that ended with an earlier process.
    fn take_facts(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        self.identity.update(report);
        self.spending.update(report);
        self.task.update(report);
        if let Some(TeamNews::Spawned(name)) = &report.hook.team {
            self.team.get_or_insert_default().add(name, now);
        }
        if let Some((id, label)) = &report.hook.subagent_label {
            self.subagents.label(id, label);
        }
        match self.client.update(report) {
            Run::Same => Vec::new(),
            Run::New => self.begin_new_run(now),
        }
    }

    /// Notes the keys of the whole texts that belong to no call: a reply, and what a program says that it waits for.
    fn name_whole_texts(&mut self, report: &Report) {
        let ends_a_turn = matches!(report.signal, Signal::TurnEnded(..) | Signal::Stated(State::Idle, _));
        let has_reply = ends_a_turn || report.whole_reply().is_some();
        if self.has_ended() {
            self.work.reply = None;
        } else if has_reply && report.hook.subagent.is_none() && self.turn.is(TurnState::Finished) {
            self.work.reply = report.whole_reply().map(WholeText::key);
            self.work.replied = self.work.reply.and(self.turn.finished());
        }
        if let (Signal::Stated(State::Failed, _), Some(whole)) = (&report.signal, report.whole_texts().next()) {
            self.turn.whole_cause = Some(excerpt::whole_cause(&whole.text)).filter(|it| it != self.turn.detail());
        }
        if let (Signal::Stated(State::Waiting, _), Some(open)) = (&report.signal, self.requests.open.last_mut()) {
            open.ask.call.text_key = report.whole_texts().next().map(WholeText::key);
        }
    }

    /// What the old process asked or did went with it, though its failure still counts.
    fn begin_new_run(&mut self, now: Timestamp) -> Vec<Closed> {
        if !self.turn.is(TurnState::Failed) {
            self.turn.enter(TurnState::Resting, "", now);
        }
        self.identity.give_up_claim();
        self.turn.set_schedule(None);
        self.team = None;
        self.subagents = Subagents::default();
        self.requests.end_all(self.times.reported)
    }

    /// Numbers an outcome that `report` has begun, and keeps the `earlier` one if `report` has put an end to that.
    fn number_outcomes(&mut self, before: &Before, earlier: Option<Outcome>, report: &Report, now: Timestamp) {
        let is_of_this_millisecond = |earlier: &Outcome| earlier.since == now && earlier.detail != self.turn.detail();
        let has_changed = (self.turn.state(), self.turn.since()) != (before.turn, before.since)
            || (self.host().is_custom() && earlier.as_ref().is_some_and(is_of_this_millisecond));
        if has_changed && self.outcome_serial().is_some() {
            self.outcomes.begin(self.turn.since());
        }
        self.outcomes.forget_old(now);
        if let Some(mut outcome) = earlier.filter(|outcome| self.has_passed(outcome, report, now)) {
            outcome.is_unseen |= outcome.has_failed && time::since(outcome.since, now) < TIME_TO_READ;
            self.outcomes.keep(outcome);
        }
    }

    /// Whether `report` has put an end to an outcome that was worth an alert, and that the person may not have seen.
    fn has_passed(&self, outcome: &Outcome, report: &Report, now: Timestamp) -> bool {
        if self.outcome().is_some_and(|current| current.serial == outcome.serial) || report.signal == Signal::Dismissed
        {
            return false;
        }
        // For a host, a turn that the next follows at once, or that goes on with no prompt, was never the person's.
        let was_the_persons = outcome.has_failed || time::since(outcome.since, now) >= ALERT_HOLD;
        self.host().is_custom() || (report.is_a_start() && was_the_persons)
    }

    /// Hooks run side by side, so news of a session can arrive after its end. Only a start brings it back.
    fn is_only_late(&self, report: &Report) -> bool {
        let bears_on_failure = matches!(
            report.signal,
            Signal::Failed(_) | Signal::Limited(..) | Signal::Dismissed | Signal::Read(_) | Signal::Closed
        );
        if self.turn.was(Circumstance::Closed) && matches!(report.signal, Signal::Failed(_) | Signal::Limited(..)) {
            return true;
        }
        // Grok Build may tell of a cancelled turn only after the next one has begun.
        let is_of_the_turn_before = report.hook.turn_id.is_some() && report.hook.turn_id == self.turn.previous_id;
        if is_of_the_turn_before && matches!(report.signal, Signal::Interrupted(_)) {
            return true;
        }
        !report.is_a_start() && (self.turn.is(TurnState::Gone) || (self.turn.outlasts_end() && !bears_on_failure))
    }

    fn apply_signal(&mut self, report: &Report, now: Timestamp) -> Vec<Closed> {
        self.times.reported = now;
        self.turn.overdue.extend(report.hook.overdue.clone());
        let mut closed = Vec::new();
        for (serial, started) in &report.found.allowed {
            closed.extend(self.requests.close(*started, Answer::Approved, |open| open.serial == *serial));
        }
        match &report.hook.subagent {
            Some(subagent) => closed.extend(self.apply_to_subagent(&report.signal, subagent, now)),
            None => {
                closed.extend(self.apply_to_own_agent(report, now));
                // The agent has gone on, or a hook has told of the same dialog in its own words.
                if !matches!(report.signal, Signal::Notified(_) | Signal::Reminded) {
                    closed.extend(self.requests.close(now, Answer::Unknown, Open::is_from_the_screen));
                }
            }
        }
        // Whatever a session's first news is, something is going on in it.
        if self.turn.is(TurnState::Unknown) {
            self.turn.enter(TurnState::Working, "", now);
        }
        closed
    }

    fn wait(&self, Closed { open, at, answer, .. }: Closed) -> Wait {
        Wait {
            host: self.host(),
            agent: stable_hash(self.id().as_bytes()),
            serial: open.serial,
            project: self.place().map(|place| place.project().to_owned()).unwrap_or_default(),
            request: open.ask.group(),
            command: open.ask.exact_command().map(str::to_owned),
            since: open.since,
            length: time::since(open.since, at),
            answer,
        }
    }
}
