//! How each state looks. Its mark alone tells it, so that colour is never needed.

use std::borrow::Cow;

use mow_core::{
    Timestamp,
    fleet::{Agent, Reason, State},
    time,
};

use crate::{Line, Style, pane};

/// The cells of the longest `● waiting`.
pub(super) const BADGE_CELLS: usize = 9;

pub(crate) fn look(state: State) -> (&'static str, Style) {
    match state {
        State::Waiting => ("●", Style::WARN.bold()),
        State::Failed => ("✗", Style::BAD.bold()),
        State::Idle => ("✓", Style::GOOD),
        State::Stalled => ("◌", Style::PLAIN.fg(5)),
        _ => ("▸", Style::PLAIN.fg(6)),
    }
}

/// Returns the one character that stands for a state.
#[doc(hidden)]
pub fn state_mark(state: State) -> &'static str {
    look(state).0
}

pub(super) fn mark(state: State) -> Line {
    let (mark, style) = look(state);
    Line::new().styled(mark, style)
}

pub(super) fn badge(state: State) -> Line {
    let (mark, style) = look(state);
    Line::new().styled(mark, style).styled(" ", style).styled(state.name(), style)
}

pub(super) fn leaves_sandbox(agent: &Agent) -> bool {
    agent.requests().iter().any(|request| request.leaves_sandbox())
}

/// Works like [`explained`], but with the time until a usage limit resets or the agent wakes.
pub(super) fn explained_at(agent: &Agent, now: Timestamp) -> Cow<'_, str> {
    let until = |time: Option<Timestamp>| time.filter(|at| *at > now).map(|at| pane::duration(time::since(now, at)));
    match (until(agent.resumes_at()), until(agent.wakes_at())) {
        (Some(length), _) => format!("Usage limit, resets in {length}").into(),
        (None, Some(length)) if agent.reason() == Some(Reason::Question) => {
            format!("{} (wakes in {length})", explained(agent)).into()
        }
        (None, Some(length)) if agent.detail().is_empty() => format!("Wakes in {length}").into(),
        (None, Some(length)) => format!("Wakes in {length}: {}", agent.detail()).into(),
        (None, None) => explained(agent),
    }
}

/// Returns an agent's detail, after the reason for its state in words. The detail of a death gives its own reason.
pub(crate) fn explained(agent: &Agent) -> Cow<'_, str> {
    let reason = match agent.reason() {
        Some(Reason::Question) => "Asks",
        Some(Reason::Looping) => "Fails again and again",
        Some(Reason::Suspended) => "Suspended",
        Some(Reason::Retrying) => "Retrying",
        Some(Reason::Silent) => "No news",
        Some(Reason::Limit) => "Usage limit",
        Some(Reason::Scheduled) => "Scheduled",
        Some(Reason::Unknown) => "Unknown",
        _ => return agent.detail().into(),
    };
    if agent.detail().is_empty() { reason.into() } else { format!("{reason}: {}", agent.detail()).into() }
}
