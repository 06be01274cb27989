//! `mow alerts`: alerts with no terminal open, and the routes to a phone or a webhook.

mod add;
mod process;
mod start;
mod status;
mod topic;

use clap::{Args, Subcommand};
use mow_core::{Timestamp, alerts::Alert};
use mow_store::{
    Deliver, Delivery, Desktop, Machine, Notice,
    background::Background,
    routes::{NO_DESKTOP, SavedRoutes, Sound, notifier_name},
};
pub(crate) use start::start_if_missing;

use crate::{
    Context,
    failure::{Failure, Outcome},
};

#[derive(Args)]
#[command(after_help = "\
While alerts are on, the next hook starts them again after a restart of the computer.

Examples:
  mow alerts on
  mow alerts add ntfy https://ntfy.sh
  pass show hooks/chat | mow alerts add webhook https://example.com/hook --token --after 0s
  mow alerts test
  mow alerts")]
pub(crate) struct Alerts {
    /// Print whether they run, and how each route fares, as JSON
    #[arg(long)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Start alerts in the background, and remember that
    On,
    /// End them, and remember that
    Off,
    /// Add a route to a phone or a webhook, if a trial alert goes through
    Add(add::Add),
    /// Remove a route
    Remove {
        /// Its name
        name: String,
    },
    /// Send a trial alert by each route
    Test,
    /// Run the alerts in the foreground, for a service manager of your own
    Run {
        /// How far the process has come on its way into the background
        #[arg(long, hide = true, allow_hyphen_values = true)]
        stage: Option<start::Stage>,
    },
}

impl Alerts {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        match self.action {
            None => status::print(&machine, self.json, context),
            Some(Action::On) => turn_on(&machine, context),
            Some(Action::Off) => turn_off(&machine, context),
            Some(Action::Add(add)) => add.run(&machine, context),
            Some(Action::Remove { name }) if SavedRoutes::of(&machine).remove(&name)? => {
                context.print_notes(&[format!("Removed {name}")])
            }
            Some(Action::Remove { name }) => {
                Err(Failure::new(format!("no route that was added is named '{name}'; `mow alerts` lists them")))
            }
            Some(Action::Test) => test(&machine, context),
            Some(Action::Run { stage: Some(start::Stage::Leaving) }) => start::leave_the_session(),
            Some(Action::Run { stage }) => process::run(&machine, stage, context),
        }
    }
}

fn turn_on(machine: &Machine, context: &mut Context) -> Outcome {
    let background = Background::of(machine);
    if let Some(warning) = machine.check_state_folder() {
        return Err(Failure::new(warning.to_string()));
    }
    // The records begin now, so that nothing from before is sent.
    for route in [Desktop::options(), Sound::options()] {
        machine.route(route.name())?;
    }
    background.set_on(true)?;
    let pid = start::start_and_wait(&background)?;
    let routes = SavedRoutes::of(machine).read().inspect_err(|error| context.warn(error)).unwrap_or_default();
    let advice = match (notifier_name(), routes.is_empty()) {
        (None, true) => "There is no desktop to notify here, so add a route: `mow alerts add ntfy URL` reaches a phone",
        (_, true) => "`mow alerts test` sends a trial alert, and `mow alerts add ntfy URL` reaches a phone",
        (_, false) => "`mow alerts test` sends a trial alert by each route",
    };
    context.print_notes(&[format!("Alerts are on, as process {pid}"), advice.to_owned()])
}

fn turn_off(machine: &Machine, context: &mut Context) -> Outcome {
    let background = Background::of(machine);
    // The process is ended even if the settings cannot be changed.
    let remembered = background.set_on(false);
    if !background.stop()? {
        context.warn("the background process does not answer; it will end as soon as it goes on");
    }
    remembered?;
    context.print("Alerts are off\n")
}

/// Sends a trial alert by `route`, and says why it failed.
fn try_route(route: &dyn Deliver) -> Result<(), String> {
    match route.deliver(&Notice::new(Alert::trial(Timestamp::now()))) {
        Delivery::Retry(cause) | Delivery::GiveUp(cause) => Err(cause),
        _ => Ok(()),
    }
}

fn test(machine: &Machine, context: &mut Context) -> Outcome {
    let (saved, desktop) = (SavedRoutes::of(machine).read()?, Desktop::new(machine));
    let mut routes: Vec<(&str, &dyn Deliver)> = vec![("desktop", &desktop), ("sound", &Sound)];
    let (config, trial) = (machine.config(&mut context.warnings), Alert::trial(Timestamp::now()));
    routes.retain(|(_, route)| route.wants(&trial, &config));
    routes.extend(saved.iter().map(|route| (&*route.name, route as &dyn Deliver)));
    if routes.is_empty() {
        return Err(Failure::new("no route is on; `mow alerts add ntfy URL` adds one"));
    }
    let tried: Vec<_> = std::thread::scope(|scope| {
        let tries: Vec<_> = routes.iter().map(|(_, route)| scope.spawn(|| try_route(*route))).collect();
        tries.into_iter().map(|it| it.join().unwrap_or_else(|_| Err("it has panicked".to_owned()))).collect()
    });
    let rows = routes.iter().zip(tried).map(|((name, _), tried)| match tried {
        Ok(()) => status::Row::Good(name, "sent".to_owned()),
        // A server that only reaches a phone has no desktop, which is no failure.
        Err(cause) if cause == NO_DESKTOP && !saved.is_empty() => status::Row::Unused(name, cause),
        Err(cause) => status::Row::Bad(name, cause),
    });
    let rows: Vec<_> = rows.collect();
    let has_failed = rows.iter().any(|row| matches!(row, status::Row::Bad(..)));
    context.print_lines(&status::lines(rows))?;
    if has_failed { Err(Failure::Exit(1)) } else { Ok(()) }
}
