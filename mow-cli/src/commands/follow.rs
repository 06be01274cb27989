//! `mow agents --follow --json`: the list as a stream of lines.

use std::time::Duration;

use mow_core::{
    Timestamp,
    alerts::{Alert, Alerts},
    fleet::State,
    machines::{CHANGES_VARIABLE, ChangeWriter},
};
use mow_store::{Machine, Update, WatchOptions};

use crate::{Context, context::env, failure::Outcome, options::Chosen};

/// With no change, the list is printed again this often. So a reader knows that the stream lives, and the stream that its reader does.
const HEARTBEAT: Duration = Duration::from_secs(3);
/// A line has at most this many outcomes, which keeps it far below the longest that a link takes.
const OUTCOMES_IN_A_LINE: usize = 500;

/// Prints the list at once and on each change, until the reader has gone.
pub(crate) fn follow(machine: &Machine, chosen: &Chosen, context: &mut Context) -> Outcome {
    if env(CHANGES_VARIABLE).is_some() {
        return follow_for_a_link(machine, context);
    }
    let mut watcher = machine.watch()?;
    let (mut latest, mut warned) = (watcher.next(), Vec::new());
    while let Some(update) = latest {
        context.warnings.extend(update.warnings().iter().filter(|warning| !warned.contains(*warning)).cloned());
        warned = update.warnings().to_vec();
        context.print_json_line(serde_json::to_string(&chosen.of(update.fleet().clone()).at(Timestamp::now()))?)?;
        latest = watcher.next_timeout(HEARTBEAT).or(Some(update));
    }
    Ok(())
}

/// Prints only what has changed, and each failure and finished turn as it falls due.
fn follow_for_a_link(machine: &Machine, context: &mut Context) -> Outcome {
    let alerts = Alerts::new().on([State::Failed, State::Idle]).catching_up();
    let mut watcher = machine.watch_with(WatchOptions::new().with_alerts(alerts))?;
    let mut writer = ChangeWriter::default();
    let mut print = |update: &Update, alerts: &[Alert]| {
        // What was open at the start is in the rows.
        let is_news = |alert: &&Alert| alert.overdue_since().is_none() || !update.is_open(alert);
        let outcomes: Vec<_> = alerts.iter().filter(is_news).filter_map(Alert::agent).collect();
        let warnings = update.warnings().iter().map(ToString::to_string).collect();
        context.print_json_line(writer.line(update.fleet(), &outcomes, warnings, Timestamp::now()))
    };
    let Some(mut update) = watcher.next() else { return Ok(()) };
    loop {
        if update.alerts().is_empty() {
            print(&update, &[])?;
        }
        update.alerts().chunks(OUTCOMES_IN_A_LINE).try_for_each(|alerts| print(&update, alerts))?;
        update = loop {
            match watcher.next_timeout(HEARTBEAT) {
                Some(next) => break next,
                None => print(&update, &[])?,
            }
        };
    }
}
