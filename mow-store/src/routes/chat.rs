//! The bodies that Slack, Discord and Teams ask for. An agent's text stays text in each, and can mention nobody.

use serde_json::{Value, json};

use crate::notifier::without_markup;

/// Slack reads a mention or a link only between angle brackets, unless it is asked to parse names.
pub(super) fn slack_body(title: &str, detail: &str) -> Value {
    let text = without_markup(&without_mentions(format!("{title}\n{detail}").trim_end()));
    json!({"text": text, "mrkdwn": false, "parse": "none", "link_names": false, "unfurl_links": false, "unfurl_media": false})
}

/// Discord's address for Slack's format has no `allowed_mentions`, so an invisible space breaks each name of a whole channel.
fn without_mentions(text: &str) -> String {
    ["channel", "everyone", "here"]
        .iter()
        .fold(text.to_owned(), |text, name| text.replace(&format!("@{name}"), &format!("@\u{200b}{name}")))
}

/// Discord reads Markdown, in which a backslash makes any punctuation plain. Its limit of 2,000 characters holds even if each gets one.
pub(super) fn discord_body(title: &str, detail: &str) -> Value {
    const SUPPRESS_EMBEDS: u8 = 4;
    let escaped = |text: &str| -> String {
        text.chars().flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c])).collect()
    };
    let content = format!("**{}**\n{}", escaped(title), escaped(detail));
    json!({"content": content.trim_end(), "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS})
}

/// A workflow of Teams shows only an Adaptive Card. A text run in one is not read as Markdown, and a mention would need an entity.
pub(super) fn teams_body(title: &str, detail: &str) -> Value {
    let block = |text: &str, weight: &str| {
        // A card would take `{{DATE(…)}}` for a function.
        json!({"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text.replace("{{", "{ {"), "weight": weight}]})
    };
    let mut blocks = vec![block(title, "Bolder")];
    if !detail.is_empty() {
        blocks.push(block(detail, "Default"));
    }
    let card = json!({"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": blocks});
    json!({"type": "message", "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": null, "content": card}]})
}
