//! Carries news between a lead and its teammates in other panes. Their dialogs open in the lead's terminal.

use super::transcript::read_assignment;
use crate::agents::{
    hosts::{adapter::StoredSessions, files::read_tail},
    reports::{Ask, Report, Signal, Subagent, TeamNews},
    sessions::Session,
    system::System,
};

fn as_subagent(teammate: &Session) -> Subagent {
    Subagent { id: teammate.host_id().to_owned(), name: teammate.identity.plain_name().to_owned(), is_apart: true }
}

/// Gives a teammate's request its call, which the lead's hook does not name.
pub(super) fn with_teammates_call(store: &dyn StoredSessions, report: Report, lead: &Session) -> Report {
    let Some(TeamNews::Asks(name)) = &report.hook.team else { return report };
    let is_the_asker = |session: &Session| {
        session.client.lead() == Some(lead.identity.native_id()) && session.identity.plain_name() == name
    };
    let Some(teammate) = store.all().into_iter().filter(is_the_asker).max_by_key(Session::last_report) else {
        return report;
    };
    let mut calls = teammate.requests.running.iter().map(|running| &running.call);
    match calls.find(|call| !lead.requests.open.iter().any(|open| open.ask.call == **call)) {
        Some(call) => Report { signal: Signal::Asked(Ask::permission(call.clone())), ..report }
            .of_subagent(Some(as_subagent(&teammate))),
        None => report,
    }
}

/// Gives a teammate its task, which comes in a message from its lead.
pub(super) fn with_assignment(system: &dyn System, report: Report, session: &Session) -> Report {
    let lacks_task = session.client.lead().is_some() && session.task_text().is_none() && report.prompt.is_none();
    if !lacks_task {
        return report;
    }
    match report.hook.transcript.as_deref().and_then(|path| read_assignment(&read_tail(system, path)?)) {
        Some(words) => report.with_prompt(&words),
        None => report,
    }
}

/// Returns the report for the lead, if a teammate's `report` may end a request that it has open there.
pub(super) fn news_for_lead(store: &dyn StoredSessions, report: &Report, teammate: &Session) -> Option<Report> {
    let may_end_a_request = !matches!(
        report.signal,
        Signal::ToolStarted(_)
            | Signal::Asked(_)
            | Signal::Notified(_)
            | Signal::FactsOnly
            | Signal::Read(_)
            | Signal::Dismissed
    );
    let lead = teammate.client.lead().filter(|_| may_end_a_request && report.hook.subagent.is_none())?;
    let news = Report::new(report.host(), lead, report.signal.clone()).of_subagent(Some(as_subagent(teammate)));
    store.get(&news.id())?.is_asked_by(teammate.host_id()).then_some(news)
}
