//! `mow alerts add`.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use clap::{Args, ValueEnum};
use mow_core::fleet::State;
use mow_store::{
    Machine,
    internal::{Background, SavedRoute, SavedRoutes, Service},
};

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::{alert_kind, length},
    stdin,
};

/// Without `--token`, a pipe that stays silent for this long has none.
const TOKEN_WITHIN: Duration = Duration::from_secs(1);
const TOKEN_BYTES: usize = 8192;

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A topic of an ntfy server, which a phone can follow
    Ntfy,
    /// An address that gets one JSON object for each alert
    Webhook,
}

#[derive(Args)]
pub(super) struct Add {
    kind: Kind,
    /// The topic's or the webhook's address
    url: String,
    /// Its name; a route that has this name is replaced [default: ntfy or webhook]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// Which changes it is told of: waiting, failed, idle, stalled
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = alert_kind, action = clap::ArgAction::Set, default_value = "waiting,failed", allow_hyphen_values = true)]
    on: Vec<State>,
    /// Tell it only of what is still so after this long
    #[arg(long, value_name = "TIME", value_parser = length, default_value = "2m", allow_hyphen_values = true)]
    after: Duration,
    /// Send the agent's name and state, and none of its text
    #[arg(long)]
    brief: bool,
    /// Wait for a token on standard input. One that is piped in at once is read without this
    #[arg(long)]
    token: bool,
}

impl Add {
    pub(super) fn run(self, machine: &Machine, context: &mut Context) -> Outcome {
        let (service, usual_name) = match self.kind {
            Kind::Ntfy => (Service::Ntfy, "ntfy"),
            Kind::Webhook => (Service::Webhook, "webhook"),
        };
        let saved = SavedRoutes::of(machine);
        let others = saved.read()?;
        let route = SavedRoute {
            token: self.read_token()?,
            name: self.name.unwrap_or_else(|| free_name(usual_name, &self.url, &others)),
            service,
            url: self.url,
            on: self.on,
            after_ms: self.after.as_millis().try_into().unwrap_or(u64::MAX),
            is_brief: self.brief,
        };
        route.check()?;
        super::try_route(&route).map_err(|cause| Failure::new(format!("{} was not added: {cause}", route.name)))?;

        let kinds: Vec<_> = route.on.iter().map(|kind| kind.name()).collect();
        let when = if self.after.is_zero() {
            "at once".to_owned()
        } else {
            format!("after {}", mow_render::duration(self.after))
        };
        let mut notes =
            vec![format!("Added {}, and sent it a trial alert. It gets {} {when}", route.name, kinds.join(", "))];
        saved.add(route)?;
        let background = Background::of(machine);
        if !background.is_running() && !background.is_on().unwrap_or(false) {
            notes.push("Alerts are off; `mow alerts on` starts them".to_owned());
        }
        super::start_if_missing(machine);
        context.print_notes(&notes)
    }

    fn read_token(&self) -> Outcome<Option<String>> {
        if !self.token && (io::stdin().is_terminal() || !stdin::speaks_within(TOKEN_WITHIN)) {
            return Ok(None);
        }
        if io::stdin().is_terminal() {
            eprint!("Token: ");
        }
        match stdin::lines(TOKEN_BYTES).next() {
            Some((_, line)) => {
                line.map(Some).map_err(|cause| Failure::new(format!("the token cannot be read: {cause}")))
            }
            None if self.token => Err(Failure::new("no token came on standard input")),
            None => Ok(None),
        }
    }
}

/// A name that replaces no route to another address: `ntfy`, then `ntfy-2`.
fn free_name(usual: &str, url: &str, others: &[SavedRoute]) -> String {
    if let Some(same) = others.iter().find(|other| other.url == url) {
        return same.name.clone();
    }
    let mut names = [usual.to_owned()].into_iter().chain((2..).map(|number| format!("{usual}-{number}")));
    names.find(|name| others.iter().all(|other| other.name != *name)).unwrap_or_default()
}
