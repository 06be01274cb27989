//! Which requests the person still has to answer.
//!
//! Hosts tell of a request at once, but often not of its answer. When nothing settles it, a request stays,
//! since a needless alert costs less than a lost one.

use std::time::Duration;

use jiff::Timestamp;

use super::{Facts, named};
use crate::{
    fleet::{ALERT_HOLD, Request, RequestKind, Role, SHELL, Seen, Status, excerpt, requests::Open, session::Turn},
    time::{after, since},
};

/// A hook and the status file tell of one request within this time of each other.
const SAME_REQUEST: Duration = Duration::from_secs(1);
/// How long a status file's wait is held back, so that the hook can say what is asked.
const HOOK_LAG: Duration = Duration::from_millis(250);
/// A client that approves by itself does so within this time.
const SELF_APPROVAL: Duration = Duration::from_secs(2);

/// Each rule says whether it shows that a request does not wait for the person.
const NOT_WAITING: &[fn(&Facts, &Open) -> bool] = &[
    the_client_is_about_to_approve_it,
    its_command_runs,
    the_transcript_has_moved_on,
    the_status_file_has_moved_on,
    another_dialog_has_opened,
];

/// The requests that wait for the person, oldest first.
pub(super) fn requests(facts: &Facts) -> Vec<Request> {
    let is_waiting = |open: &&Open| open.ask.outlasts_turn || !NOT_WAITING.iter().any(|rule| rule(facts, open));
    let waiting: Vec<_> = facts.session.requests.open.iter().filter(is_waiting).collect();
    match (&waiting[..], status_files_request(facts)) {
        ([], Some(request)) => vec![request],
        // A notification comes seconds after its dialog opened. It adds its words to the request that is known by then.
        ([only], Some(request)) if only.is_vague && request.since <= only.since => {
            vec![Request { kind: only.ask.kind, detail: only.ask.detail.clone(), ..request }]
        }
        _ => waiting.into_iter().map(request).collect(),
    }
}

fn request(open: &Open) -> Request {
    Request {
        kind: open.ask.kind,
        detail: named(open.by.as_ref(), &open.ask.detail),
        since: open.since,
        serial: Some(open.serial),
        alert_from: alert_from(open.ask.kind, open.since),
    }
}

/// A hook of the person's own may decide a permission, so its alert is held back. Only a person answers the other kinds.
fn alert_from(kind: RequestKind, since: Timestamp) -> Timestamp {
    if kind == RequestKind::Permission { after(since, ALERT_HOLD) } else { since }
}

/// The wait that the status file shows, for when no hook has told of it.
fn status_files_request(facts: &Facts) -> Option<Request> {
    let Facts { session, now, .. } = *facts;
    let Some(Status { seen: Seen::Waiting(kind, words), at, .. }) = &facts.probe.status else { return None };
    // The file lags behind the hooks, both when a dialog opens and when it closes.
    let may_be_closed =
        session.requests.closed.is_some_and(|closed| closed >= *at && since(closed, now) < SAME_REQUEST);
    let may_be_lagging = session.turn != Turn::Unknown && (since(*at, now) < HOOK_LAG || may_be_closed);
    if may_be_lagging || session.dismissed >= Some(*at) || session.role() == Role::Headless {
        return None;
    }
    let notice = session.requests.notice.as_ref().filter(|notice| since(notice.at, *at) < SAME_REQUEST);
    let detail = notice.map_or(words, |notice| &notice.text).clone();
    Some(Request { kind: *kind, detail, since: *at, serial: None, alert_from: alert_from(*kind, *at) })
}

/// The person can turn self-approval off, so a permission that stays open is theirs after all.
fn the_client_is_about_to_approve_it(facts: &Facts, open: &Open) -> bool {
    facts.session.role() == Role::SelfApproving
        && open.ask.is_permission()
        && since(open.since, facts.now) < SELF_APPROVAL
}

/// A command that has started since it was asked about was allowed.
fn its_command_runs(facts: &Facts, open: &Open) -> bool {
    let call = &open.ask.call;
    if call.tool != SHELL || call.subject.is_empty() || facts.probe.commands.is_empty() {
        return false;
    }
    // A shell drops the quotes, and hands its own process over to the last program of a command.
    let unquoted = |text: &str| text.replace(['\'', '"', '\\'], "");
    let command = unquoted(&call.subject);
    facts.probe.commands.iter().filter(|(started, _)| *started > open.since).any(|(_, line)| {
        let line = unquoted(&excerpt::whole_command(line));
        line.contains(&command) || (line.contains(' ') && command.ends_with(&line))
    })
}

/// A turn that has been cancelled, has failed, has ended or has been answered asks nothing. Its subagents may.
fn the_transcript_has_moved_on(facts: &Facts, open: &Open) -> bool {
    let Some(Status { seen: Seen::Answered | Seen::Idle | Seen::Failed(_) | Seen::Limited(_), at, .. }) =
        facts.probe.transcript
    else {
        return false;
    };
    open.by.is_none() && at > open.since
}

/// The client has worked or rested since it asked.
fn the_status_file_has_moved_on(facts: &Facts, open: &Open) -> bool {
    let Some(Status { seen: Seen::Busy | Seen::Idle | Seen::Shells, at, .. }) = facts.probe.status else {
        return false;
    };
    at > open.since
}

/// The status stays the same from one queued dialog to the next. So if it changed well after a request, that was over.
fn another_dialog_has_opened(facts: &Facts, open: &Open) -> bool {
    let Some(Status { seen, at, .. }) = &facts.probe.status else { return false };
    let is_next_in_queue = match seen {
        // The status does change when the next dialog is of another kind.
        Seen::Waiting(kind, _) => {
            let mut queue = facts.session.requests.open.iter();
            open.ask.kind == *kind && queue.any(|other| other.ask.kind != *kind && other.since < open.since)
        }
        Seen::Attended => false,
        _ => return false,
    };
    since(open.since, *at) > SAME_REQUEST && !is_next_in_queue
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};
    use crate::fleet::{Ask, Call, Probe, Signal};

    fn asks(command: &str) -> Signal {
        Signal::Asked(Ask::permission(Call::new(SHELL, Some(command))))
    }

    fn waits(at: u64) -> Probe {
        status(Seen::Waiting(RequestKind::Permission, "Permission prompt".into()), at)
    }

    fn shown(session: &crate::fleet::Session, probe: &Probe, now: u64) -> Vec<String> {
        agent(session, probe, now).requests().iter().map(|request| request.detail().to_owned()).collect()
    }

    #[test]
    fn a_self_approving_client_asks_the_person_only_if_the_request_stays() {
        let session = session_as(Role::SelfApproving, [(0, asks("ls"))]);
        assert_eq!([shown(&session, &Probe::new(), 1), shown(&session, &Probe::new(), 2)], [vec![], vec!["Bash: ls"]]);
    }

    #[test]
    fn only_the_same_command_that_started_later_is_a_yes() {
        let session = session([(5, asks("cd web && npm test -- \"a b\""))]);
        let is_waiting = |started, line: &str| {
            !shown(&session, &Probe::new().with_commands(vec![(second(started), line.to_owned())]), 9).is_empty()
        };
        assert!(!is_waiting(6, "bash -c cd web && npm test -- \"a b\"") && !is_waiting(6, "npm test -- a b"));
        assert!(is_waiting(4, "npm test -- a b") && is_waiting(6, "npm run lint") && is_waiting(6, "b"));
    }

    #[test]
    fn the_transcript_ends_the_agents_own_request_and_not_a_subagents() {
        let mut session = session([(1, asks("own"))]);
        hear_subagent(&mut session, 2, "qa", asks("other"));
        assert_eq!(shown(&session, &transcript(Seen::Idle, 3), 4), ["Bash: other (qa)"]);
    }

    #[test]
    fn only_a_later_status_is_an_answer() {
        let session = session([(5, asks("ls"))]);
        assert_eq!(shown(&session, &status(Seen::Busy, 4), 9), ["Bash: ls"]);
        assert!(shown(&session, &status(Seen::Busy, 6), 9).is_empty());
    }

    #[test]
    fn a_later_dialog_is_a_new_request_and_never_the_answered_one() {
        let notice = Signal::Notified(Ask::new(RequestKind::Permission, "May it use the network?", Call::default()));
        assert_eq!(shown(&session([(1, asks("make"))]), &waits(1), 30), ["Bash: make"]);
        assert_eq!(shown(&session([(1, asks("make"))]), &waits(20), 30), ["Permission prompt"]);
        assert_eq!(shown(&session([(1, asks("make")), (26, notice)]), &waits(20), 30), ["May it use the network?"]);
        assert!(shown(&session([(1, asks("make"))]), &status(Seen::Attended, 20), 30).is_empty());
    }

    #[test]
    fn a_queued_dialog_of_another_kind_keeps_its_words() {
        let question = Signal::Asked(Ask::question(Call::new("Ask", Some("Which?"))));
        let probe = status(Seen::Waiting(RequestKind::Question, "Input needed".into()), 20);
        assert_eq!(shown(&session([(1, asks("make")), (2, question)]), &probe, 30), ["Which?"]);
    }

    #[test]
    fn a_headless_run_never_waits() {
        assert!(shown(&session_as(Role::Headless, [(1, asks("ls"))]), &waits(1), 9).is_empty());
    }
}
