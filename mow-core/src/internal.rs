//! What mow's other crates need of this one. It is no part of the API, and may change in any release.

use std::{ops::Deref, sync::Arc, time::Duration};

use crate::{
    Timestamp,
    alerts::{Alert, Alerts},
    fleet::{Agent, Details, Fleet, Host, Place, Process, Report},
    hosts::Hooks,
    log::{Entry, Log},
    reports::Signal,
};
pub use crate::{
    alerts::open::OpenAlerts,
    config::switch,
    hosts::{
        adapter::StoredSessions,
        command::{LINK_FOLDER, unix_folders, usual_folders},
        obstacles::{Obstacle, Settings},
        script::ScriptAge,
        setup::Setup,
    },
    intake::{
        Checkout, Ended, Observed, SessionLock, Silence, Sleep, Store, Writer, ended_agents, has_same_client, is_over,
        pane_of_agent, parse_status_file, read_details, read_work, settings_folder_of, status_folder_of,
        unreported_end, unreported_outcome,
    },
    list::{Cursor, Mutes, Renames},
    machines::{CHANGES_VARIABLE, ChangeWriter, LineKind, Remote},
    rules::Probe,
    sessions::{Session, Unreadable, Work},
    system::{Domain, Liveness, ProcessInfo, System},
};

/// How `host` is made to report. A custom host has no set-up.
pub fn setup_of(host: Host) -> Option<&'static Setup> {
    host.adapter().map(|adapter| adapter.setup())
}

/// The obstacle of a host that is too old, from what its `--version` printed.
pub fn version_obstacle(host: Host, printed: &str) -> Option<Obstacle> {
    host.version_obstacle(printed)
}

/// Whether the file that `hooks` go into is a script of mow's own.
pub fn is_a_script(hooks: Hooks) -> bool {
    hooks.is_a_script()
}

/// How `text` compares with the script that this release writes, if it is one of mow's.
pub fn script_age(hooks: Hooks, text: &str) -> Option<ScriptAge> {
    hooks.script_age(text)
}

/// Reads the text of a stored session.
pub fn parse_session(text: &str) -> Result<Session, Unreadable> {
    Session::from_stored(text)
}

/// [`Alerts::of_fleet`], with the agents as they were in each outcome that fell due since the last board.
pub fn alerts_with_outcomes(alerts: &mut Alerts, fleet: &Fleet, outcomes: &[Agent]) -> Vec<Alert> {
    alerts.of_fleet_and_outcomes(fleet, outcomes)
}

/// The causes on the last board that `alerts` was given.
pub fn open_alerts(alerts: &Alerts) -> &OpenAlerts {
    alerts.open()
}

/// The alert of a route that waits for `after`, and how long that route must still wait at `now`.
pub fn delayed(alert: Alert, after: Duration, now: Timestamp) -> (Alert, Duration) {
    alert.delayed(after, now)
}

/// Adds other machines and their agents to `fleet`.
pub fn with_remotes(fleet: Fleet, remotes: impl IntoIterator<Item = impl Deref<Target = Remote>>) -> Fleet {
    fleet.with_remotes(remotes)
}

/// A time of `agent`'s as its own machine's clock had it, which is the same for every watcher.
pub fn on_own_clock(agent: &Agent, time: Timestamp) -> Timestamp {
    agent.on_own_clock(time)
}

/// What another machine has sent of `agent`'s log, under this machine's id and clock.
pub fn log_of_remote(log: Log, agent: &Agent) -> Log {
    log.of_remote(agent)
}

/// The process that is in `agent`'s terminal.
pub fn process_in_terminal(agent: &Agent) -> Option<Process> {
    agent.viewer.or(agent.process()).filter(|_| !agent.is_detached())
}

/// The log's entry for the failure or the finished turn that `agent` shows, which no hook may have told of.
pub fn outcome_entry(agent: &Agent) -> Option<Entry> {
    Entry::of_outcome(agent)
}

/// Whether `report` begins or ends a turn. A daemon's session may have another client by then.
pub fn begins_or_ends_a_turn(report: &Report) -> bool {
    report.is_a_start() || matches!(report.signal, Signal::TurnEnded(..) | Signal::WentIdle(_) | Signal::Interrupted(_))
}

/// Whether `report` is no mere step of a turn: it opens a session, a turn or a request, or ends a turn.
pub fn is_a_turning_point(report: &Report) -> bool {
    let needs_person =
        matches!(report.signal, Signal::Asked(_) | Signal::Notified(_) | Signal::Failed(_) | Signal::Limited(..));
    needs_person || report.signal == Signal::TurnEndedOrFailed || begins_or_ends_a_turn(report)
}

/// The variable that moves the settings of `host`.
pub fn folder_variable(host: Host) -> Option<&'static str> {
    host.adapter().map(|adapter| adapter.folder().variable)
}

/// Marks the agents that have edited the same file. `work_of` gets an agent's id, and when it last edited one.
pub fn mark_conflicts(
    fleet: &mut Fleet,
    work_of: &mut dyn FnMut(&str, Option<Timestamp>) -> Arc<Work>,
    last_commit: &dyn Fn(&Place) -> Option<Timestamp>,
) {
    fleet.mark_conflicts(work_of, last_commit);
}

/// What another machine has sent of `agent`'s details, cleaned, and under this machine's id and clock.
pub fn details_of_remote(details: Details, agent: &Agent) -> Details {
    details.of_remote(agent)
}

/// Gives each entry the name that its agent has now, if that is one of `agents`.
pub fn with_current_names(mut log: Log, agents: &[Agent]) -> Log {
    let names: std::collections::HashMap<_, _> = agents.iter().map(|agent| (agent.id(), agent.name())).collect();
    for entry in &mut log.entries {
        if let Some(name) = names.get(&*entry.agent).filter(|name| **name != entry.name) {
            entry.name = (*name).to_owned();
        }
    }
    log
}

/// When the hold on `agent`'s state ends, in which it may prove that nobody is needed.
pub fn held_until(agent: &Agent) -> Option<Timestamp> {
    agent.requests().iter().map(|request| request.alert_from).min().or(agent.alerting.due)
}

/// Why set-up must not change `text`, if mow's hooks might turn the person's own off. `printed` asks `host` for its version.
pub fn risk_to_other_hooks(host: Host, text: &str, printed: &dyn Fn() -> String) -> Option<crate::Problem> {
    host.risk_to_other_hooks(text, printed)
}

/// A text that changes whenever the project's report would.
pub fn fingerprint_of(project: &crate::reviews::Project<'_>) -> String {
    project.fingerprint()
}
