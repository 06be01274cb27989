//! `mow alerts test`: a trial alert by each route, sent by the process that delivers the real ones.

use mow_core::{Timestamp, alerts::Alert};
use mow_store::{
    Deliver, Delivery, Desktop, Machine, Notice,
    background::{Background, TrialResult, TrialResults},
    routes::{NO_DESKTOP, SavedRoute, SavedRoutes, Sound},
};

use super::status::{self, Row};
use crate::{
    Context,
    failure::{Failure, Outcome},
};

pub(super) fn try_route(route: &dyn Deliver) -> TrialResult {
    match route.deliver(&Notice::new(Alert::trial(Timestamp::now()))) {
        Delivery::Retry(cause) | Delivery::GiveUp(cause) | Delivery::Refused(cause) | Delivery::Busy(cause, _) => {
            TrialResult::Failed(cause)
        }
        Delivery::Unconfirmed(advice) => TrialResult::Unconfirmed(advice),
        _ => TrialResult::Sent,
    }
}

/// Tries each route that is on, all at once, from this process.
pub(super) fn try_all(machine: &Machine, desktop: &Desktop, saved: &[SavedRoute]) -> TrialResults {
    let mut routes: Vec<(&str, &dyn Deliver)> = vec![("desktop", desktop), ("sound", &Sound)];
    let (config, trial) = (machine.config(&mut Vec::new()), Alert::trial(Timestamp::now()));
    routes.retain(|(_, route)| route.wants(&trial, &config));
    routes.extend(saved.iter().map(|route| (&*route.name, route as &dyn Deliver)));
    std::thread::scope(|scope| {
        let tries: Vec<_> = routes.iter().map(|(name, route)| (name, scope.spawn(|| try_route(*route)))).collect();
        let panicked = |_| TrialResult::Failed("it has panicked".to_owned());
        tries.into_iter().map(|(name, tried)| ((*name).to_owned(), tried.join().unwrap_or_else(panicked))).collect()
    })
}

pub(crate) fn run(machine: &Machine, context: &mut Context) -> Outcome {
    let (saved, background) = (SavedRoutes::of(machine).in_force()?, Background::of(machine));
    machine.config(&mut context.warnings);
    let results = if background.is_running() {
        let silent = || Failure::new("the process that runs the alerts does not answer; run `mow alerts on`");
        background.ask_for_trial()?.ok_or_else(silent)?
    } else {
        if background.is_on() {
            context.warn("nothing runs the alerts, so this only tries the routes from here; run `mow alerts on`");
        }
        try_all(machine, &Desktop::new(machine), &saved)
    };
    if results.is_empty() {
        return Err(Failure::new("no route is on; `mow alerts add ntfy URL` adds one"));
    }
    let rows: Vec<_> = results.iter().map(|(name, result)| row(name, result.clone(), !saved.is_empty())).collect();
    let has_failed = rows.iter().any(|row| matches!(row, Row::Bad(..)));
    context.print_lines(&status::lines(rows))?;
    if has_failed { Err(Failure::Exit(1)) } else { Ok(()) }
}

fn row(name: &str, result: TrialResult, has_other_routes: bool) -> Row<'_> {
    match result {
        TrialResult::Sent => Row::Good(name, "sent".to_owned()),
        TrialResult::Unconfirmed(advice) => Row::Unused(name, format!("handed over, but {advice}")),
        // A server that only reaches a phone has no desktop, which is no failure.
        TrialResult::Failed(cause) if cause == NO_DESKTOP && has_other_routes => Row::Unused(name, cause),
        TrialResult::Failed(cause) => Row::Bad(name, cause),
    }
}
