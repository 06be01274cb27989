//! What the sight of its terminal changes in a session.
//!
//! A dialog may open a request, and only the sight of the prompt may end one. A session that no hook tells of gets its turns from here too.

use std::time::Duration;

use jiff::Timestamp;

use crate::{
    agents::{
        reports::{Answer, Ask, Call, HostActivity, Reply, RequestKind, Sighting, Sign, is_the_same_question},
        sessions::{
            requests::{Closed, Open},
            session::Session,
            turn::TurnState,
        },
    },
    time,
};

/// The screen and the hooks tell of one change within this time of each other.
const HOOK_LAG: Duration = Duration::from_secs(1);

/// The hook of a turn's end has come by this time after the hook before it, if the prompt shows by then.
const LAST_HOOK: Duration = Duration::from_secs(3);

/// What a sighting changes.
#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    /// A dialog that no hook has told of is a request.
    Ask(RequestKind, String),
    /// The same, for a dialog that no work has led to.
    AskToStart(String),
    /// A command asks, so its own permission was given.
    AskAfterYes(String),
    /// The dialog of the open requests has been seen, so its end will be.
    NoteDialog,
    /// The dialog is gone, and work goes on.
    Work,
    Retry(String),
    /// The dialog is gone, and the prompt waits.
    Rest,
    /// The prompt is back, and no hook has ended the turn, so the person did.
    Stop,
    /// The prompt is back after work.
    Finish,
}

impl Session {
    /// Returns whether `sighting` would change the session.
    pub(crate) fn is_changed_by(&self, sighting: &Sighting) -> bool {
        self.effect_of(sighting).is_some()
    }

    pub(super) fn effect_of(&self, sighting: &Sighting) -> Option<Effect> {
        let is_alone = self.is_found_by_process();
        let lag = if is_alone { Duration::ZERO } else { HOOK_LAG };
        if self.is_over() || self.last_report().is_some_and(|at| sighting.at < time::after(at, lag)) {
            return None;
        }
        let (open, is_working) = (&self.requests.open, self.turn.is(TurnState::Working));
        let has_own_request = open.iter().any(Open::is_from_the_screen);
        let is_retrying = matches!(self.turn.host_activity(), Some(HostActivity::Retrying(_)));
        match &sighting.sign {
            // The question of a command that has ended stays on the screen.
            Sign::CommandAsks(_) if !is_alone && self.requests.running.is_empty() => {
                has_own_request.then_some(Effect::Work)
            }
            Sign::CommandAsks(question) if !has_own_request && !self.has_dismissed_dialog(sighting) => {
                Some(Effect::AskAfterYes(question.clone()))
            }
            Sign::CommandAsks(_) => None,
            Sign::Asks(question) => self.effect_of_dialog(RequestKind::Permission, question, sighting),
            Sign::AsksToStart(question) => match self.effect_of_dialog(RequestKind::Permission, question, sighting)? {
                Effect::Ask(_, question) => Some(Effect::AskToStart(question)),
                other => Some(other),
            },
            // At rest such a dialog is the person's own menu. Before the first sight of the prompt, it is one of the start.
            Sign::Dialog(question) if self.turn.is_at_work() || !open.is_empty() => {
                self.effect_of_dialog(RequestKind::Other, question, sighting)
            }
            Sign::Dialog(_) => None,
            Sign::Retries(words) if (is_working || is_alone) && !is_retrying && self.leaves_retries_to_the_screen() => {
                Some(Effect::Retry(words.clone()))
            }
            Sign::Retries(_) => None,
            Sign::Works => {
                let has_retried = is_retrying && self.leaves_retries_to_the_screen();
                let is_news = has_own_request || has_retried || open.iter().any(|open| self.is_allowed_by_work(open));
                (is_news || (is_alone && !is_working)).then_some(Effect::Work)
            }
            // A No looks like a Yes and a quick end of the turn, and a needless alert costs less than a lost one.
            Sign::Rests if is_alone && is_working => Some(Effect::Finish),
            Sign::Rests if is_working && self.was_interrupted_in_silence(sighting) => Some(Effect::Stop),
            Sign::Rests => {
                let is_news =
                    has_own_request || open.iter().any(Open::is_a_closing_plan) || self.turn.is(TurnState::Unknown);
                is_news.then_some(Effect::Rest)
            }
        }
    }

    fn effect_of_dialog(&self, kind: RequestKind, question: &str, sighting: &Sighting) -> Option<Effect> {
        let open = &self.requests.open;
        match open.iter().find(|open| open.is_from_the_screen()) {
            // The title may ask for what a command has asked already, and a request that names its call ends with that.
            Some(known)
                if is_the_same_question(&known.ask.detail, question)
                    || known.ask.call.id.is_some()
                    || known.ask.kind == RequestKind::Question =>
            {
                None
            }
            None if !open.is_empty() => {
                (self.requests.seen_on_screen < self.requests.raised).then_some(Effect::NoteDialog)
            }
            _ if self.has_dismissed_dialog(sighting) => None,
            _ => Some(Effect::Ask(kind, question.to_owned())),
        }
    }

    /// A dialog that the person has dismissed stays so, until they type there or the agent goes on.
    fn has_dismissed_dialog(&self, sighting: &Sighting) -> bool {
        self.read_marks.has_dismissed(sighting.typed.map_or(self.times.worked, |typed| typed.max(self.times.worked)))
    }

    fn was_interrupted_in_silence(&self, sighting: &Sighting) -> bool {
        // A subagent may work on while the prompt shows.
        self.is_silent_when_interrupted()
            && !self.subagents.are_at_work()
            && time::since(self.times.reported, sighting.at) >= LAST_HOOK
    }

    pub(crate) fn is_silent_when_interrupted(&self) -> bool {
        self.host().adapter().is_some_and(|adapter| adapter.is_silent_when_interrupted())
    }

    fn leaves_retries_to_the_screen(&self) -> bool {
        self.host().adapter().is_some_and(|adapter| adapter.screen().tells_of_retries())
    }

    /// A host may work on for a while before it shows a dialog, so only work after that was seen is a Yes.
    fn is_allowed_by_work(&self, open: &Open) -> bool {
        let was_seen = open.serial <= self.requests.seen_on_screen;
        was_seen && open.ask.is_permission() && self.stops_at_a_no()
    }

    pub(super) fn stops_at_a_no(&self) -> bool {
        self.host().adapter().is_some_and(|adapter| adapter.stops_at_a_no())
    }

    pub(super) fn apply_effect(&mut self, effect: Effect, now: Timestamp) -> Vec<Closed> {
        let is_alone = self.is_found_by_process();
        if is_alone {
            self.times.reported = now;
        }
        let mut closed =
            self.requests.close(now, Answer::Unknown, |open| open.is_from_the_screen() && effect != Effect::NoteDialog);
        match effect {
            Effect::Ask(kind, question) => self.ask_from_the_screen(kind, &question, closed.is_empty(), now),
            Effect::AskToStart(question) => self.ask_from_the_screen(RequestKind::Permission, &question, false, now),
            Effect::AskAfterYes(question) => {
                closed.extend(self.requests.close(now, Answer::Approved, |open| open.ask.is_permission()));
                self.ask_from_the_screen(RequestKind::Question, &question, true, now);
            }
            Effect::NoteDialog => self.requests.seen_on_screen = self.requests.raised,
            Effect::Work => {
                let allowed: Vec<_> = self
                    .requests
                    .open
                    .iter()
                    .filter(|open| self.is_allowed_by_work(open))
                    .map(|open| open.serial)
                    .collect();
                closed.extend(self.requests.close(now, Answer::Approved, |open| allowed.contains(&open.serial)));
                self.turn.replace_host_activity(None);
                if is_alone {
                    self.work(now);
                }
            }
            Effect::Retry(words) => {
                if is_alone {
                    self.work(now);
                }
                self.turn.replace_host_activity(Some(HostActivity::Retrying(words)));
            }
            Effect::Rest => {
                let turned_down = self.requests.close(now, Answer::Refused, Open::is_a_closing_plan);
                if is_alone || !turned_down.is_empty() {
                    self.turn.enter(TurnState::Resting, "", now);
                }
                closed.extend(turned_down);
            }
            Effect::Stop => {
                self.turn.enter(TurnState::Resting, "", now);
                closed.extend(self.requests.end_own_turn(now, Answer::Unknown));
            }
            Effect::Finish => {
                self.turn.replace_host_activity(None);
                self.turn.finish(&Reply::default(), now);
            }
        }
        closed
    }

    fn ask_from_the_screen(&mut self, kind: RequestKind, question: &str, follows_work: bool, now: Timestamp) {
        if self.turn.is(TurnState::Unknown) {
            self.turn.enter(TurnState::Resting, "", now);
        } else if self.is_found_by_process() && follows_work {
            // The work before this dialog was too short to be seen.
            self.work(now);
        }
        // Cline's hook has announced the call that the dialog is about, and has all of its text.
        let is_about_a_call = kind == RequestKind::Permission
            && self.host().adapter().is_some_and(|adapter| adapter.leaves_permissions_to_the_screen());
        let ask = match &self.requests.running[..] {
            [only] if is_about_a_call && !only.was_asked && only.call.id.is_some() => {
                Ask::permission(only.call.clone())
            }
            _ => Ask::new(kind, question, Call::default()),
        };
        self.requests.ask_from_the_screen(ask, now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::{
        reports::{Host, Report, SHELL, Signal},
        rules::{
            Probe,
            testing::{row, second},
        },
    };

    fn sees(at: u64, sign: Sign) -> (u64, Signal) {
        (at, Signal::Sighted(Sighting { sign, at: second(at), typed: None }))
    }

    /// Returns the row after these signals, and the answer of each wait that they ended.
    fn after(id: &str, signals: &[(u64, Signal)]) -> (String, Vec<Answer>) {
        let (session, answers) = session_after(Host::Codex, id, signals);
        (row(&session, &Probe::new(), 100), answers)
    }

    fn session_after(host: Host, id: &str, signals: &[(u64, Signal)]) -> (Session, Vec<Answer>) {
        let mut session = Session::new(&Report::note(host, id), second(0));
        let waits =
            signals.iter().flat_map(|(at, signal)| session.apply(&Report::new(host, id, signal.clone()), second(*at)));
        let answers = waits.map(|wait| wait.answer()).collect();
        (session, answers)
    }

    #[test]
    fn a_dialog_of_the_start_is_no_turn_even_after_the_prompt_was_seen() {
        let has_an_outcome = |dialog: Sign| {
            let signals = [sees(1, Sign::Rests), sees(2, dialog), sees(9, Sign::Rests)];
            assert_eq!(after("@1.2", &signals[..2]).0, "waiting: May it?");
            session_after(Host::Codex, "@1.2", &signals).0.has_had_an_outcome()
        };
        assert!(!has_an_outcome(Sign::AsksToStart("May it?".into())));
        assert!(has_an_outcome(Sign::Asks("May it?".into())));
    }

    #[test]
    fn the_prompt_ends_a_turn_of_copilot_that_no_hook_has_ended_and_a_late_hook_still_counts() {
        let turn_after = |later: &[(u64, Signal)]| {
            let signals = [&[(1, Signal::Prompted)], later].concat();
            session_after(Host::Copilot, "s", &signals).0.turn.state()
        };
        assert_eq!(turn_after(&[sees(3, Sign::Rests)]), TurnState::Working);
        assert_eq!(turn_after(&[sees(5, Sign::Rests)]), TurnState::Resting);
        let ends = (6, Signal::TurnEnded(Reply::new("Done."), None));
        assert_eq!(turn_after(&[sees(5, Sign::Rests), ends]), TurnState::Finished);
    }

    #[test]
    fn a_client_with_no_hooks_gets_its_turns_from_the_screen() {
        let menu = || Sign::Dialog("Which model?".into());
        let cases = [
            (vec![], "idle, unknown: No hook and no screen tells what it does"),
            (vec![sees(1, menu())], "waiting: Which model?"),
            (vec![sees(1, Sign::Rests), sees(2, menu())], "idle: "),
            (vec![sees(1, Sign::Works), sees(2, menu())], "waiting: Which model?"),
            (vec![sees(1, Sign::Works), sees(2, Sign::Retries("Again".into()))], "working, retrying: Again"),
            (vec![sees(1, menu()), (2, Signal::Dismissed), sees(3, Sign::Asks("Which model?".into()))], "idle: "),
        ];
        for (signals, wanted) in cases {
            assert_eq!(after("@1.2", &signals).0, wanted, "{signals:?}");
        }
    }

    #[test]
    fn only_work_after_the_dialog_was_seen_is_a_yes() {
        let asks = (1, Signal::Asked(Ask::permission(Call::new(SHELL, Some("make")))));
        let dialog = sees(3, Sign::Asks("Bash: make".into()));
        assert_eq!(
            after("s", &[asks.clone(), sees(5, Sign::Works), sees(6, Sign::Rests)]),
            ("waiting: Bash: make".into(), vec![])
        );
        assert_eq!(
            after("s", &[asks.clone(), dialog, sees(5, Sign::Works)]),
            ("working: ".into(), vec![Answer::Approved])
        );
        assert_eq!(after("s", &[asks, (5, Signal::TurnEnded(Reply::new("Done."), None))]).1, [Answer::Unknown]);
    }

    #[test]
    fn a_screen_from_before_the_last_hook_is_no_news() {
        let dialog = |at| sees(at, Sign::Asks("May it?".into()));
        assert_eq!(after("s", &[(5, Signal::Prompted), dialog(5)]).0, "working: ");
        assert_eq!(after("s", &[(5, Signal::Prompted), dialog(7)]).0, "waiting: May it?");
        assert_eq!(after("s", &[(5, Signal::Prompted), dialog(7), (8, Signal::Working)]).0, "working: ");
    }
}
