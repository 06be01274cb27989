//! The format of `routes.json`. It holds secrets, so it is a private file of its own beside the settings.

use std::{io, path::Path};

use mow_core::{Problem, alerts::AlertKind, setup::read_settings};
use serde::{Deserialize, Serialize};

use super::last_good::LastGood;
use crate::{Error, replace::replace_private};

/// Version 1 had no questions and no chat services.
const VERSION: u32 = 2;
const NAME_CHARS: usize = 64;
/// The names of the routes that are always there.
const BUILT_IN: [&str; 2] = ["desktop", "sound"];

/// What is at a route's URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    /// A topic of an ntfy server.
    Ntfy,
    /// Anything that takes a JSON object.
    Webhook,
    /// An incoming webhook of Slack.
    Slack,
    /// A webhook of Discord.
    Discord,
    /// A workflow of Microsoft Teams.
    Teams,
}

impl Service {
    /// Returns what is really at `url`. A chat service refuses a plain webhook's body, or shows nothing of it.
    pub fn at(self, url: &str) -> Self {
        if self == Self::Webhook { service_at(url).unwrap_or(self) } else { self }
    }
}

/// A route to a phone or a webhook.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedRoute {
    /// Its name.
    pub name: String,
    /// What is at its URL.
    pub service: Service,
    /// Where it sends.
    pub url: String,
    /// What it sends as its bearer token.
    pub token: Option<String>,
    /// The kinds of alert that it gets.
    pub on: Vec<AlertKind>,
    /// How long a cause must last before the route is told.
    pub after_ms: u64,
    /// It must send no text of the agent's. [`sends_text`](Self::sends_text) has the whole rule.
    #[serde(rename = "brief")]
    pub is_brief: bool,
    /// The person has asked for the agent's text, even on a topic that anyone may read.
    #[serde(rename = "full", default)]
    pub is_full: bool,
    /// The message of a request that is answered is deleted. On an iPhone that only adds a blank row, so it is off by default.
    #[serde(rename = "delete_answered", default)]
    pub deletes_answered: bool,
}

impl std::fmt::Debug for SavedRoute {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SavedRoute").field("name", &self.name).finish_non_exhaustive()
    }
}

impl SavedRoute {
    /// Returns whether it sends what an agent asks or says. An ntfy topic with no token is open to whoever knows its name.
    pub fn sends_text(&self) -> bool {
        let is_open = self.service == Service::Ntfy && self.token.is_none();
        !self.is_brief && (self.is_full || !is_open)
    }

    /// Says what is wrong with it. The message holds no secret.
    pub fn check(&self) -> Result<(), Problem> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        let address = self.url.strip_prefix("https://").or_else(|| self.url.strip_prefix("http://"));
        let path = address.and_then(|it| it.split('?').next()?.split_once('/')).map_or("", |(_, path)| path);
        let problem = if !(1..=NAME_CHARS).contains(&self.name.len()) || !self.name.chars().all(is_plain) {
            "a route's name must have 1 to 64 letters, digits and . _ -"
        } else if BUILT_IN.contains(&&*self.name) {
            "the names desktop and sound are taken"
        } else if address.is_none_or(str::is_empty) {
            "the URL must start with https:// or http://"
        } else if self.url.contains(|c: char| c.is_whitespace() || c.is_control() || c == '#') {
            "the URL must have no space and no #"
        } else if self.service == Service::Ntfy && path.trim_matches('/').is_empty() {
            "the URL must end with a topic, as https://ntfy.sh/TOPIC does"
        } else if self.token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            "a token must be one word of ASCII characters"
        } else {
            return Ok(());
        };
        Err(Problem::new(problem))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    routes: Vec<SavedRoute>,
}

impl Stored {
    fn into_routes(mut self) -> Vec<SavedRoute> {
        for route in &mut self.routes {
            route.service = route.service.at(&route.url);
            if self.version == 1 && route.on.contains(&AlertKind::Waiting) && !AlertKind::Question.is_among(&route.on) {
                route.on.push(AlertKind::Question);
                route.on.sort();
            }
        }
        self.routes
    }
}

/// The file `routes.json`, with its last good copy.
#[derive(Debug)]
pub(crate) struct RoutesFile(LastGood);

impl RoutesFile {
    pub(crate) fn beside(config_file: &Path, state: &Path) -> Self {
        Self(LastGood::new(config_file.with_file_name("routes.json"), state))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    fn parse(&self, text: &str) -> Result<Vec<SavedRoute>, Error> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let refuse = |cause: String| Error::to("read", self.path())(io::Error::other(cause));
        // A parser's own message may quote a secret.
        let damaged = |line: Option<usize>| {
            refuse(format!(
                "it is not a list of routes{}",
                line.map_or(String::new(), |line| format!(", at line {line}"))
            ))
        };
        let any = read_settings(text).map_err(|problem| damaged(problem.line()))?;
        if any.get("version").and_then(|version| version.to_f64()) > Some(VERSION.into()) {
            return Err(refuse("this mow is too old for its format; update mow".to_owned()));
        }
        let stored: Stored = serde_json::from_str(&any.to_string()).map_err(|_| damaged(None))?;
        stored.routes.iter().try_for_each(SavedRoute::check).map_err(|problem| refuse(problem.to_string()))?;
        Ok(stored.into_routes())
    }

    pub(crate) fn read(&self) -> Result<Vec<SavedRoute>, Error> {
        self.0.read(|text| self.parse(text))
    }

    pub(crate) fn in_force(&self) -> Result<Vec<SavedRoute>, Error> {
        self.0.in_force(|text| self.parse(text))
    }

    pub(crate) fn write(&self, routes: Vec<SavedRoute>) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(&Stored { version: VERSION, routes }).unwrap_or_default();
        replace_private(self.path(), &(text + "\n"))?;
        self.keep_copy();
        Ok(())
    }

    pub(crate) fn keep_copy(&self) {
        self.0.keep(|text| self.parse(text));
    }
}

/// Returns the chat service whose incoming webhooks have an address like `url`.
fn service_at(url: &str) -> Option<Service> {
    let address = url.strip_prefix("https://")?.split('?').next()?.to_ascii_lowercase();
    let (host, path) = address.split_once('/')?;
    let host = host.trim_end_matches(":443");
    let is_under =
        |domain: &str| host.strip_suffix(domain).is_some_and(|start| start.is_empty() || start.ends_with('.'));
    if (host == "hooks.slack.com" || host == "hooks.slack-gov.com") && path.starts_with("services/") {
        Some(Service::Slack)
    } else if (is_under("discord.com") || is_under("discordapp.com")) && path.contains("webhooks/") {
        Some(if path.ends_with("/slack") { Service::Slack } else { Service::Discord })
    } else if is_under("webhook.office.com")
        || ((is_under("powerplatform.com") || is_under("logic.azure.com")) && path.contains("workflows/"))
    {
        Some(Service::Teams)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_services_address_is_known_and_a_look_alike_is_not() {
        let cases = [
            ("https://hooks.slack.com/services/T0/B0/x", Some(Service::Slack)),
            ("https://hooks.slack.com/triggers/T0/1/x", None),
            ("https://discord.com/api/v10/webhooks/1/x?thread_id=2", Some(Service::Discord)),
            ("https://discord.com/api/webhooks/1/x/slack", Some(Service::Slack)),
            ("https://notdiscord.com/api/webhooks/1/x", None),
            ("https://shop.webhook.office.com/webhookb2/x", Some(Service::Teams)),
            ("https://prod-1.westus.logic.azure.com:443/workflows/x/triggers/manual", Some(Service::Teams)),
            (
                "https://a.environment.api.powerplatform.com:443/powerautomate/automations/direct/workflows/x",
                Some(Service::Teams),
            ),
            ("https://example.com/hooks.slack.com/services/x", None),
        ];
        for (url, service) in cases {
            assert_eq!(service_at(url), service, "{url}");
        }
    }
}
