//! From sessions to agents. An agent is what the person sees: one running client in one terminal.

use std::collections::HashMap;

use jiff::Timestamp;

use super::agent::Agent;
use crate::agents::{
    reports::{Reason, State},
    rules::Request,
    system::Process,
};

/// Returns the rows for these settled sessions.
pub(super) fn rows(mut sessions: Vec<Agent>) -> Vec<Agent> {
    drop_sessions_that_were_left(&mut sessions);
    fold_nested_runs(sessions)
}

/// Codex and OpenCode never end a session when the person starts a new one in the same client. The old one keeps its row
/// while it works or waits, and for a result that came after the person had moved on.
fn drop_sessions_that_were_left(sessions: &mut Vec<Agent>) {
    let client_of = Agent::client_process;
    let mut last_attended = HashMap::<Process, Timestamp>::with_capacity(sessions.len());
    for session in sessions.iter() {
        if let Some(client) = client_of(session) {
            let latest = last_attended.entry(client).or_insert(session.session.attended);
            *latest = session.session.attended.max(*latest);
        }
    }
    let is_left_with_a_plan = |session: &Agent| {
        let has_moved_on =
            client_of(session).and_then(|client| last_attended.get(&client)).is_some_and(|at| *at > session.since);
        has_moved_on && session.session.has_closing_plan && session.session.is_running
    };
    // Codex carries a plan out in a new session, whose prompt is only that plan.
    let tasks: HashMap<_, _> = sessions
        .iter()
        .filter(|it| is_left_with_a_plan(it))
        .filter_map(|it| Some((client_of(it)?, it.task.clone()?)))
        .collect();
    sessions.retain(|session| !is_left_with_a_plan(session));
    for session in sessions.iter_mut().filter(|_| !tasks.is_empty()) {
        let is_the_plan = session
            .task
            .as_ref()
            .is_none_or(|task| session.host.adapter().is_some_and(|adapter| adapter.carries_out_a_plan(task)));
        if let Some(task) = client_of(session).and_then(|client| tasks.get(&client)).filter(|_| is_the_plan) {
            session.task = Some(task.clone());
        }
    }
    sessions.retain(|session| {
        let is_at_rest = matches!(session.state, State::Idle | State::Failed) && session.session.is_running;
        if !is_at_rest {
            return true;
        }
        let moved_on = client_of(session).and_then(|client| last_attended.get(&client));
        moved_on.is_none_or(|at| *at <= session.since.max(session.session.attended))
    });
}

/// A run that an agent started as a tool is a subagent of that agent.
fn fold_nested_runs(mut rows: Vec<Agent>) -> Vec<Agent> {
    let mut nested: Vec<_> = rows.extract_if(.., |it| it.session.parent.is_some()).collect();
    // A run may have runs of its own, which began after it. Those are folded first.
    nested.sort_by_key(|run| run.session.opened);
    while let Some(run) = nested.pop() {
        let candidates = nested.iter_mut().chain(&mut rows).filter(|other| is_above(other, &run));
        // Of the sessions in one client or daemon, the one that works started the run.
        match candidates.max_by_key(|other| (other.state == State::Working, other.heard)) {
            Some(above) => add_subagent(above, run),
            // A headless run's result and failure go to the agent above, even if that is not on the board.
            None if run.session.is_headless && matches!(run.state, State::Idle | State::Failed) => {}
            None => rows.push(run),
        }
    }
    rows
}

fn is_above(agent: &Agent, run: &Agent) -> bool {
    let is_parent = agent.session.runner.zip(run.session.parent).is_some_and(|(runner, parent)| runner.may_be(parent));
    is_parent && agent.session.is_running
}

fn add_subagent(above: &mut Agent, run: Agent) {
    let named = |detail: &str| format!("{detail} ({})", run.host.name());
    let requests = run.requests.iter().map(|request| Request { detail: named(&request.detail), ..request.clone() });
    above.requests.extend(requests);
    above.requests.sort_by_key(|request| request.since);
    above.heard = above.heard.max(run.heard);

    let is_quiet = above.state == State::Idle || above.reason == Some(Reason::Silent);
    if let Some(oldest) = above.requests.first() {
        above.state = State::Waiting;
        above.session.rule = "a_run_that_it_started_waits";
        above.is_unread = false;
        above.reason = None;
        above.since = oldest.since;
        above.detail = oldest.detail.clone();
    } else if run.state == State::Working && is_quiet {
        above.state = State::Working;
        above.session.rule = "a_run_that_it_started_works";
        above.is_unread = false;
        above.reason = None;
        above.since = run.since;
        above.detail = named(if run.detail.is_empty() { "A subagent is at work" } else { &run.detail });
    }
}
