//! What ntfy, a webhook and a chat service are sent.

use std::fmt::Write;

use mow_core::{
    alerts::Alert,
    fleet::{Agent, State},
};
use mow_render::{alert::notification, clean};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    chat,
    curl::{Answer, Request},
};
use crate::{
    delivery::{Deliver, Delivery, Notice},
    machine::routes_file::{SavedRoute, Service},
};

#[derive(Serialize)]
struct WebhookBody<'a> {
    id: String,
    state: State,
    headline: &'a str,
    detail: &'a str,
    agent: Option<Value>,
}

/// A header's value as RFC 2047 has it, unless it is plain. ntfy would decode an agent's own `=?`.
fn header_text(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && !text.contains("=?") {
        return text.to_owned();
    }
    let encoded = text.bytes().fold(String::new(), |mut encoded, byte| {
        let _ = write!(encoded, "={byte:02X}");
        encoded
    });
    format!("=?UTF-8?Q?{encoded}?=")
}

/// Cleans every text in `value` as a notification's is, since a receiver may print any of them.
fn clean_texts(value: &mut Value) {
    match value {
        Value::String(text) => *text = clean(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(clean_texts),
        Value::Object(members) => members.values_mut().for_each(clean_texts),
        _ => {}
    }
}

impl SavedRoute {
    fn request<'a>(&self, method: &'static str, url: &'a str, mut headers: Vec<String>) -> Request<'a> {
        headers.extend(self.token.iter().map(|token| format!("Authorization: Bearer {token}")));
        Request { method, url, headers, body: None }
    }

    fn detail<'a>(&self, alert: &'a Alert) -> &'a str {
        if self.sends_text() { alert.detail() } else { "" }
    }

    /// A task is the person's own prompt, so it goes only where an agent's text may.
    fn title_and_body(&self, alert: &Alert) -> (String, String) {
        if self.sends_text() { notification(&alert.title(), &alert.body()) } else { notification(alert.headline(), "") }
    }

    fn publish(&self, alert: &Alert) -> Delivery {
        let (title, detail) = self.title_and_body(alert);
        let priority = if alert.kind().blocks_the_agent() { "high" } else { "default" };
        // The id of a machine that is out of reach comes again, and a phone might not ring for a message that it has.
        let since = alert.since().filter(|_| alert.id().is_reused());
        let sequence = alert.id().to_string() + &since.map_or(String::new(), |at| format!("-{}", at.as_second()));
        let headers = vec![
            format!("Title: {}", header_text(&title)),
            format!("Priority: {priority}"),
            format!("X-Sequence-ID: {sequence}"),
            "Content-Type: text/plain; charset=utf-8".to_owned(),
        ];
        // ntfy shows an empty message as "triggered".
        let body = Some(if detail.is_empty() { title } else { detail });
        match delivery_of(Request { body, ..self.request("POST", &self.url, headers) }.send()) {
            Delivery::Delivered if self.deletes_answered && alert.state() == State::Waiting => {
                Delivery::Withdrawable(sequence)
            }
            delivery => delivery,
        }
    }

    fn describe(&self, agent: &Agent) -> Value {
        if !self.sends_text() {
            let (id, host, name) = (agent.id(), agent.host_name(), agent.name());
            return json!({"id": id, "host": host, "name": name, "state": agent.state(), "machine": agent.machine()});
        }
        let mut listed = json!(agent);
        listed.as_object_mut().map(|keys| keys.remove("internal"));
        listed
    }

    fn webhook_body(&self, alert: &Alert) -> Value {
        let body = WebhookBody {
            id: alert.id().to_string(),
            state: alert.state(),
            headline: alert.headline(),
            detail: self.detail(alert),
            agent: alert.agent().map(|agent| self.describe(agent)),
        };
        let mut body = json!(body);
        clean_texts(&mut body);
        body
    }
}

fn delivery_of(answer: Answer) -> Delivery {
    match answer {
        Answer::Taken => Delivery::Delivered,
        Answer::NotFound => Delivery::Refused("the server answers 404".to_owned()),
        Answer::Refused(cause) => Delivery::Refused(cause),
        Answer::Busy(cause, rest) => Delivery::Busy(cause, rest),
        Answer::Failed(cause) => Delivery::Retry(cause),
    }
}

impl Deliver for SavedRoute {
    fn deliver(&self, notice: &Notice) -> Delivery {
        let alert = notice.alert();
        let (title, detail) = self.title_and_body(alert);
        let body = match self.service {
            Service::Ntfy => return self.publish(alert),
            Service::Webhook => self.webhook_body(alert),
            Service::Slack => chat::slack_body(&title, &detail),
            Service::Discord => chat::discord_body(&title, &detail),
            Service::Teams => chat::teams_body(&title, &detail),
        };
        let request = self.request("POST", &self.url, vec!["Content-Type: application/json".to_owned()]);
        delivery_of(Request { body: Some(body.to_string()), ..request }.send())
    }

    fn withdraw(&self, sequence: &str) -> Result<(), String> {
        if !self.deletes_answered {
            return Ok(());
        }
        let (topic, query) = self.url.split_at(self.url.find('?').unwrap_or(self.url.len()));
        let url = format!("{}/{sequence}{query}", topic.trim_end_matches('/'));
        match self.request("DELETE", &url, Vec::new()).send() {
            // A server from before ntfy 2.16 cannot delete. One that is busy must not be asked again for a mere tidying up.
            Answer::Taken | Answer::NotFound | Answer::Refused(_) | Answer::Busy(..) => Ok(()),
            Answer::Failed(cause) => Err(cause),
        }
    }
}
