//! Which requests the person still has to answer.
//!
//! Hosts tell of a request at once, but often not of its answer. When nothing settles it, a request stays,
//! since a needless alert costs less than a lost one.

use std::time::Duration;

use jiff::Timestamp;
use log::debug;

use super::{
    evidence::Evidence,
    request::{Request, TextPlace},
    rule::{Rule, rules},
};
use crate::{
    agents::{
        reports::{Purpose, RequestKind, ShownState, Status, named},
        sessions::{ALERT_HOLD, Open, TurnState},
        system::Role,
    },
    time::{after, since},
};

/// A hook and the status file tell of one request within this time of each other.
const SAME_REQUEST: Duration = Duration::from_secs(1);
/// How long a status file's wait is held back, so that the hook can say what is asked.
const HOOK_LAG: Duration = Duration::from_millis(250);
/// A client that approves by itself does so within this time.
const SELF_APPROVAL: Duration = Duration::from_secs(2);

type RequestRule = Rule<fn(&Evidence, &Open) -> bool>;

/// Each rule says whether it shows that a request does not wait for the person.
const NOT_WAITING: &[RequestRule] = rules![
    the_client_is_about_to_approve_it,
    its_command_runs,
    the_transcript_has_moved_on,
    the_status_file_has_moved_on,
    another_dialog_has_opened,
];

/// Returns the requests that wait for the person, oldest first.
pub(super) fn requests(evidence: &Evidence) -> Vec<Request> {
    let waiting: Vec<_> = evidence.session.requests.open.iter().filter(|open| is_waiting(evidence, open)).collect();
    match (&waiting[..], status_files_request(evidence)) {
        ([], Some(request)) => vec![request],
        // A notification comes seconds after its dialog opened. It adds its words to the request that is known by then.
        ([only], Some(request)) if only.is_vague && request.since <= only.since => {
            vec![Request {
                kind: only.ask.kind,
                detail: only.ask.detail.clone(),
                whole: text_place(evidence, only),
                ..request
            }]
        }
        _ => waiting.into_iter().map(|open| request(evidence, open)).collect(),
    }
}

fn is_waiting(evidence: &Evidence, open: &Open) -> bool {
    if open.ask.outlasts_turn {
        return true;
    }
    let Some(rule) = NOT_WAITING.iter().find(|rule| (rule.apply)(evidence, open)) else { return true };
    debug!(
        "The request of {} for {:?} does not wait, by the rule {}.",
        evidence.session.id(),
        open.ask.detail,
        rule.name
    );
    false
}

fn text_place(evidence: &Evidence, open: &Open) -> Option<TextPlace> {
    open.ask.call.text_key.map(|key| TextPlace { session: evidence.session.id(), key })
}

fn request(evidence: &Evidence, open: &Open) -> Request {
    // A hook of the person's own may fill in an MCP server's form, as it may decide a permission.
    let is_a_form = open.is_vague && open.ask.call.text_key.is_some();
    Request {
        kind: open.ask.kind,
        detail: named(open.by.as_ref(), &open.ask.detail),
        since: open.since,
        serial: Some(open.serial),
        alert_from: if is_a_form { after(open.since, ALERT_HOLD) } else { alert_from(open.ask.kind, open.since) },
        whole: text_place(evidence, open),
        purpose: open.ask.purpose.clone(),
    }
}

/// A hook of the person's own may decide a permission, so its alert is held back. Only a person answers the other kinds.
fn alert_from(kind: RequestKind, since: Timestamp) -> Timestamp {
    if kind == RequestKind::Permission { after(since, ALERT_HOLD) } else { since }
}

/// The wait that the status file shows, for when no hook has told of it.
fn status_files_request(evidence: &Evidence) -> Option<Request> {
    let Evidence { session, now, .. } = *evidence;
    let Status { seen, at, .. } = evidence.probe.status.as_ref()?;
    let (kind, words) = match seen {
        ShownState::Waiting(kind, words) => (kind, words),
        ShownState::InOwnDialog => (&RequestKind::Other, &dialog_of_the_host(evidence, *at)?),
        _ => return None,
    };
    // The file lags behind the hooks, both when a dialog opens and when it closes.
    let may_be_closed =
        session.requests.closed.is_some_and(|closed| closed >= *at && since(closed, now) < SAME_REQUEST);
    let may_be_lagging = !session.turn.is(TurnState::Unknown) && (since(*at, now) < HOOK_LAG || may_be_closed);
    if may_be_lagging || session.read_marks.has_dismissed(*at) || session.client.role() == Role::Headless {
        return None;
    }
    let notice = session.requests.notice.as_ref().filter(|notice| since(notice.at, *at) < SAME_REQUEST);
    let detail = notice.map_or(words, |notice| &notice.text).clone();
    Some(Request {
        kind: *kind,
        detail,
        since: *at,
        serial: None,
        alert_from: alert_from(*kind, *at),
        whole: None,
        purpose: Purpose::default(),
    })
}

/// The status file has one word for the person's own dialogs and for some of the host's.
/// One that opens during a call, with no key pressed since that began, is the host's.
fn dialog_of_the_host(evidence: &Evidence, opened: Timestamp) -> Option<String> {
    let worked = evidence.session.times.worked;
    let running = evidence.session.requests.running.last()?;
    // A late notification of the dialog counts as work too.
    let is_in_the_call = opened >= worked || evidence.session.requests.open.iter().any(|open| open.is_vague);
    (is_in_the_call && evidence.probe.typed <= Some(worked))
        .then(|| format!("A dialog is open: {}", running.call.describe()))
}

/// The person can turn self-approval off, so a permission that stays open is theirs after all.
fn the_client_is_about_to_approve_it(evidence: &Evidence, open: &Open) -> bool {
    evidence.session.client.role() == Role::SelfApproving
        && open.ask.is_permission()
        && since(open.since, evidence.now) < SELF_APPROVAL
}

/// A command that has started since it was asked about was allowed. Where the dialog has been seen, the screen tells more surely.
fn its_command_runs(evidence: &Evidence, open: &Open) -> bool {
    let requests = &evidence.session.requests;
    open.serial > requests.seen_on_screen && requests.time_of_yes(open, &evidence.probe.commands).is_some()
}

/// A turn that has been cancelled, has failed, has ended or has been answered asks nothing. Each subagent has its own transcript.
fn the_transcript_has_moved_on(evidence: &Evidence, open: &Open) -> bool {
    if let Some(subagent) = &open.by {
        return evidence.probe.subagent_answers.iter().any(|(id, at)| *id == subagent.id && *at > open.since);
    }
    let Some(Status {
        seen:
            ShownState::Answered
            | ShownState::Idle
            | ShownState::Finished(_)
            | ShownState::Failed(_)
            | ShownState::Limited(_),
        at,
        ..
    }) = evidence.probe.transcript
    else {
        return false;
    };
    at > open.since
}

/// The client has worked or rested since it asked.
fn the_status_file_has_moved_on(evidence: &Evidence, open: &Open) -> bool {
    let Some(Status { seen: ShownState::Busy | ShownState::Idle | ShownState::Shells, at, .. }) = evidence.probe.status
    else {
        return false;
    };
    at > open.since
}

/// The status stays the same from one queued dialog to the next. So if it changed well after a request, that was over.
fn another_dialog_has_opened(evidence: &Evidence, open: &Open) -> bool {
    let Some(Status { seen, at, .. }) = &evidence.probe.status else { return false };
    let is_next_in_queue = match seen {
        // The status does change when the next dialog is of another kind.
        ShownState::Waiting(kind, _) => {
            let mut queue = evidence.session.requests.open.iter();
            open.ask.kind == *kind && queue.any(|other| other.ask.kind != *kind && other.since < open.since)
        }
        ShownState::InOwnDialog => false,
        _ => return false,
    };
    since(open.since, *at) > SAME_REQUEST && !is_next_in_queue
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};
    use crate::agents::{
        reports::{Ask, Call, SHELL, Signal},
        rules::Probe,
    };

    fn asks(command: &str) -> Signal {
        Signal::Asked(Ask::permission(Call::new(SHELL, Some(command))))
    }

    fn waits(at: u64) -> Probe {
        status(ShownState::Waiting(RequestKind::Permission, "Permission prompt".into()), at)
    }

    fn shown(session: &crate::agents::sessions::Session, probe: &Probe, now: u64) -> Vec<String> {
        agent(session, probe, now).requests().iter().map(|request| request.detail().to_owned()).collect()
    }

    #[test]
    fn a_self_approving_client_asks_the_person_only_if_the_request_stays() {
        let session = session_as(Role::SelfApproving, [(0, asks("ls"))]);
        assert_eq!([shown(&session, &Probe::new(), 1), shown(&session, &Probe::new(), 2)], [vec![], vec!["Bash: ls"]]);
    }

    #[test]
    fn a_command_that_started_later_is_a_yes_whatever_its_words_unless_another_call_accounts_for_it() {
        let starts = |command| Signal::ToolStarted(Call::new(SHELL, Some(command)));
        let running = |starts: &[u64]| {
            Probe::new().with_commands(starts.iter().map(|at| (second(*at), "java -jar wrapper".to_owned())).collect())
        };
        let alone = session([(5, starts("./gradlew build")), (5, asks("./gradlew build"))]);
        assert!(shown(&alone, &running(&[6]), 9).is_empty());
        assert_eq!(shown(&alone, &running(&[4, 5]), 9), ["Bash: ./gradlew build"]);

        let beside_another = session([(5, starts("a")), (5, asks("a")), (5, starts("b"))]);
        assert_eq!(
            [shown(&beside_another, &running(&[6]), 9).len(), shown(&beside_another, &running(&[6, 7]), 9).len()],
            [1, 0]
        );
        assert_eq!(shown(&session([(5, asks("a")), (5, asks("b"))]), &running(&[6]), 9), ["Bash: b"]);
    }

    #[test]
    fn the_transcript_ends_the_agents_own_request_and_not_a_subagents() {
        let mut session = session([(1, asks("own"))]);
        apply_to_subagent(&mut session, 2, "qa", asks("other"));
        assert_eq!(shown(&session, &transcript(ShownState::Idle, 3), 4), ["Bash: other (qa)"]);
    }

    #[test]
    fn only_a_later_status_is_an_answer() {
        let session = session([(5, asks("ls"))]);
        assert_eq!(shown(&session, &status(ShownState::Busy, 4), 9), ["Bash: ls"]);
        assert!(shown(&session, &status(ShownState::Busy, 6), 9).is_empty());
    }

    #[test]
    fn a_later_dialog_is_a_new_request_and_never_the_answered_one() {
        let notice = Signal::Notified(Ask::new(RequestKind::Permission, "May it use the network?", Call::default()));
        assert_eq!(shown(&session([(1, asks("make"))]), &waits(1), 30), ["Bash: make"]);
        assert_eq!(shown(&session([(1, asks("make"))]), &waits(20), 30), ["Permission prompt"]);
        assert_eq!(shown(&session([(1, asks("make")), (26, notice)]), &waits(20), 30), ["May it use the network?"]);
        assert!(shown(&session([(1, asks("make"))]), &status(ShownState::InOwnDialog, 20), 30).is_empty());
    }

    #[test]
    fn a_queued_dialog_of_another_kind_keeps_its_words() {
        let question = Signal::Asked(Ask::question(Call::new("Ask", Some("Which?"))));
        let probe = status(ShownState::Waiting(RequestKind::Question, "Input needed".into()), 20);
        assert_eq!(shown(&session([(1, asks("make")), (2, question)]), &probe, 30), ["Which?"]);
    }

    #[test]
    fn a_headless_run_never_waits() {
        assert!(shown(&session_as(Role::Headless, [(1, asks("ls"))]), &waits(1), 9).is_empty());
    }
}
