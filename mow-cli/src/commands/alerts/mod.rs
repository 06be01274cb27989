//! `mow alerts`: alerts with no terminal open, and the routes to a phone or a webhook.

mod add;
mod process;
mod start;
mod status;
mod topic;
pub(super) mod trial;

use clap::{Args, Subcommand};
use mow_core::{Timestamp, fleet::Pause};
use mow_store::{
    Desktop, Machine,
    background::{Background, TrialResult},
    routes::{OSASCRIPT, SavedRoutes, Sound, notifier_name},
};
pub(crate) use start::start_if_missing;

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::length,
};
use std::time::Duration;

#[derive(Args)]
#[command(after_help = "\
While alerts are on, the next hook starts them again after a restart of the computer.

Examples:
  mow alerts on
  mow alerts add ntfy https://ntfy.sh
  pass show hooks/chat | mow alerts add webhook https://example.com/hook --token --after 0s
  mow alerts add slack https://hooks.slack.com/services/…
  mow alerts pause --for 1h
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
    /// Hold every alert back. What is still open alerts afterwards
    Pause {
        /// For how long, such as 30m or 1h [default: until `mow alerts resume`]
        #[arg(long = "for", value_name = "TIME", value_parser = length, allow_hyphen_values = true)]
        length: Option<Duration>,
    },
    /// End a pause
    Resume,
    /// Add a route to a phone, a chat or a webhook, if a trial alert goes through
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
            Some(Action::Pause { length }) => {
                let until = length.and_then(|length| Timestamp::now().checked_add(length).ok());
                machine.set_pause(Some(Pause { until }))?;
                let length = length.map_or("until `mow alerts resume`".to_owned(), |length| {
                    format!("for {}", mow_render::duration(length))
                });
                context.print_notes(&[format!("Alerts are paused {length}")])
            }
            Some(Action::Resume) => {
                machine.set_pause(None)?;
                context.print("Alerts go on\n")
            }
            Some(Action::Add(add)) => add.run(&machine, context),
            Some(Action::Remove { name }) if SavedRoutes::of(&machine).remove(&name)? => {
                context.print_notes(&[format!("Removed {name}")])
            }
            Some(Action::Remove { name }) => {
                Err(Failure::new(format!("no route that was added is named '{name}'; `mow alerts` lists them")))
            }
            Some(Action::Test) => trial::run(&machine, context),
            Some(Action::Run { stage: Some(start::Stage::Leaving) }) => start::leave_the_session(),
            Some(Action::Run { stage }) => process::run(&machine, stage, context),
        }
    }
}

pub(super) fn turn_on(machine: &Machine, context: &mut Context) -> Outcome {
    let background = Background::of(machine);
    let unwritable = machine.check_state_folder();
    // The records begin now, so that nothing from before is sent. On a full disk the process must start without them.
    for route in [Desktop::options(), Sound::options()] {
        let _ = machine.route(route.name());
    }
    // Alerts that are on stay so while the settings cannot be changed.
    let remembered = background.set_on(true).or_else(|error| if background.is_on() { Ok(()) } else { Err(error) });
    let started = remembered.map_err(Failure::from).and_then(|()| start::start_and_wait(&background));
    let pid = match (started, unwritable) {
        (Err(_), Some(warning)) => return Err(Failure::new(warning.to_string())),
        (started, _) => started?,
    };
    let routes = SavedRoutes::of(machine).in_force().unwrap_or_default();
    let advice = match (notifier_name(), routes.is_empty()) {
        (None, true) => "There is no desktop to notify here, so add a route: `mow alerts add ntfy URL` reaches a phone",
        (_, true) => "`mow alerts test` sends a trial alert, and `mow alerts add ntfy URL` reaches a phone",
        (_, false) => "`mow alerts test` sends a trial alert by each route",
    };
    let mut notes = vec![format!("Alerts are on, as process {pid}"), advice.to_owned()];
    // Only the person can tell whether a notification of osascript's shows.
    if notifier_name() == Some(OSASCRIPT)
        && let TrialResult::Unconfirmed(advice) | TrialResult::Failed(advice) = trial::try_route(&Desktop::new(machine))
    {
        notes.push(format!("A trial alert was sent. If you saw none: {advice}"));
    }
    context.print_notes(&notes)?;
    status::print_health(machine, context)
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
