//! `mow alerts add`.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use clap::{Args, ValueEnum};
use mow_core::alerts::AlertKind;
use mow_store::{
    Machine,
    background::{Background, TrialResult},
    routes::{SavedRoute, SavedRoutes, Service},
};

use super::{topic, trial};
use crate::{
    Context, color_level,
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
    /// An incoming webhook of Slack
    Slack,
    /// A webhook of a Discord channel
    Discord,
    /// A workflow of Microsoft Teams that posts a webhook's card
    Teams,
}

#[derive(Args)]
pub(super) struct Add {
    kind: Kind,
    /// The topic's or the webhook's address. Given only an ntfy server, mow makes a random topic
    url: String,
    /// Its name; a route that has this name is replaced [default: the kind]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// Which changes it is told of: waiting, question, failed, idle, stalled
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', value_parser = alert_kind, action = clap::ArgAction::Set, default_value = "waiting,question,failed", allow_hyphen_values = true)]
    on: Vec<AlertKind>,
    /// Tell it only of what is still so after this long
    #[arg(long, value_name = "TIME", value_parser = length, default_value = "2m", allow_hyphen_values = true)]
    after: Duration,
    /// Send the agent's name and state, and none of its text [default for ntfy with no token]
    #[arg(long)]
    brief: bool,
    /// Send what the agent asks or says too, though whoever knows an ntfy topic with no token can read it
    #[arg(long, conflicts_with = "brief")]
    full: bool,
    /// Delete an ntfy message once its request is answered. On an iPhone that only adds a blank row
    #[arg(long)]
    delete_answered: bool,
    /// Wait for a token on standard input. One that is piped in at once is read without this
    #[arg(long)]
    token: bool,
}

impl Add {
    pub(super) fn run(self, machine: &Machine, context: &mut Context) -> Outcome {
        let service = match self.kind {
            Kind::Ntfy => Service::Ntfy,
            Kind::Webhook => Service::Webhook.at(&self.url),
            Kind::Slack => Service::Slack,
            Kind::Discord => Service::Discord,
            Kind::Teams => Service::Teams,
        };
        let usual_name = &format!("{service:?}").to_lowercase();
        let saved = SavedRoutes::of(machine);
        let others = saved.read()?;
        let made_topic = if service == Service::Ntfy { topic::random_on(&self.url)? } else { None };
        let url = made_topic.clone().unwrap_or_else(|| self.url.clone());
        let mut route = SavedRoute {
            token: self.read_token()?,
            name: self.name.unwrap_or_else(|| free_name(usual_name, &url, &others)),
            service,
            url,
            on: self.on,
            after_ms: self.after.as_millis().try_into().unwrap_or(u64::MAX),
            is_brief: self.brief,
            is_full: self.full,
            deletes_answered: self.delete_answered,
        };
        // An earlier release knows only this key, and must send no more than this one.
        route.is_brief = !route.sends_text();
        route.check()?;
        if let TrialResult::Failed(cause) = trial::try_route(&route) {
            return Err(Failure::new(format!("{} was not added: {cause}", route.name)));
        }

        let kinds: Vec<_> = route.on.iter().map(|kind| kind.name()).collect();
        let when = if self.after.is_zero() {
            "at once".to_owned()
        } else {
            format!("after {}", mow_render::duration(self.after))
        };
        let mut notes =
            vec![format!("Added {}, and sent it a trial alert. It gets {} {when}", route.name, kinds.join(", "))];
        if route.is_brief && !self.brief {
            notes.push("Whoever knows the topic can read it, so it gets only an agent's name and state; --full sends the text too".to_owned());
        }
        saved.add(route)?;
        let background = Background::of(machine);
        if !background.is_running() && !background.is_on() {
            notes.push("Alerts are off; `mow alerts on` starts them".to_owned());
        }
        super::start_if_missing(machine);
        context.print_notes(&notes)?;
        // A query may hold a password, which the phone's app asks for by itself.
        let Some(address) = made_topic.as_deref().and_then(|url| url.split('?').next()) else { return Ok(()) };
        context.print_notes(&[format!("Subscribe to this new topic in the ntfy app: {address}")])?;
        context.print_lines(&topic::qr_code(address, color_level()))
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
