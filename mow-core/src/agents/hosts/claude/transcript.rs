//! What Claude Code's transcript tells that its hooks do not.

use serde::Deserialize;

use crate::{
    agents::{
        hosts::payload,
        reports::{ShownState, Status, excerpt},
    },
    json::{Flag, Nested, Number, Part, Text},
};

/// A passing 429 has the same `error`, so only the words tell: `You've hit your 5-hour limit · resets 8:51am`.
pub(super) fn is_a_usage_limit(message: &str) -> bool {
    let message = message.to_lowercase();
    let is_reached = ["hit your", "usage limit", "limit reached"].iter().any(|words| message.contains(words));
    is_reached && message.contains("limit") && !message.starts_with("api error") && !message.contains("context")
}

/// Claude Code names a project's folder of transcripts after the folder that the session started in.
pub(super) fn transcript_path(session: &str, cwd: &str) -> String {
    let letter = |unit| char::from_u32(u32::from(unit)).filter(char::is_ascii_alphanumeric).unwrap_or('-');
    format!("projects/{}/{session}.jsonl", cwd.encode_utf16().map(letter).collect::<String>())
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TranscriptLine {
    #[serde(rename = "type")]
    kind: Text,
    subtype: Text,
    timestamp: Text,
    query_source: Text,
    continued_in_session_id: Text,
    is_api_error_message: Flag,
    message: Nested<Message>,
    error: Nested<ApiError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    /// Text, or a list of blocks.
    content: Part,
}

impl Message {
    fn texts(&self) -> impl Iterator<Item = &str> {
        let blocks = self.content.items().iter().filter_map(|block| block.str_at(&["text"]));
        self.content.as_str().into_iter().chain(blocks)
    }

    /// What another agent of the team has written.
    fn teammates_words(&self) -> Option<&str> {
        let (_, rest) = self.texts().find_map(|text| text.split_once("<teammate-message"))?;
        Some(rest.split_once('>')?.1.split("</teammate-message>").next()?.trim())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiError {
    status: Number,
}

/// No hook tells of a retry, or of a turn that a teammate's message begins, and
/// a headless run may exit before its `StopFailure` hook has run.
pub(super) fn read_transcript(tail: &str) -> Option<Status> {
    let marks = [r#""assistant""#, r#""user""#, r#""api-request""#, r#""api_error""#];
    let is_of_the_turn = |line: &TranscriptLine| match &*line.kind {
        "api-request" => line.query_source.starts_with("repl_main_thread") || &*line.query_source == "sdk",
        "system" => &*line.subtype == "api_error",
        kind => matches!(kind, "assistant" | "user"),
    };
    let mut lines = payload::last_lines(tail, &marks).filter(is_of_the_turn).peekable();
    let last = lines.next()?;
    let seen = match &*last.kind {
        "assistant" if last.is_api_error_message.0 => {
            let cause = payload::whole_cause(last.message.texts().next().unwrap_or_default());
            if is_a_usage_limit(&cause) { ShownState::Limited(cause) } else { ShownState::Failed(cause) }
        }
        "user" if last.message.texts().any(|text| text.starts_with("[Request interrupted by user")) => ShownState::Idle,
        "user" if last.message.teammates_words().is_some() => ShownState::Busy,
        "system" => {
            ShownState::Retrying(last.error.status.0.map_or("API error".to_owned(), |code| format!("API error {code}")))
        }
        // Each attempt is noted, though not what went wrong with the one before.
        "api-request" => match std::iter::from_fn(|| lines.next_if(|line| &*line.kind == "api-request")).count() {
            0 => lines.next()?.message.teammates_words().map(|_| ShownState::Busy)?,
            failures => ShownState::Retrying(format!("The API did not answer, attempt {}", failures + 1)),
        },
        _ => return None,
    };
    Some(Status::of_transcript(seen, payload::time(&last.timestamp)?))
}

pub(super) fn read_assignment(tail: &str) -> Option<String> {
    let messages = payload::last_lines::<TranscriptLine>(tail, &["<teammate-message"]);
    messages.filter(|line| &*line.kind == "user").last()?.message.teammates_words().map(str::to_owned)
}

pub(super) fn read_successor(tail: &str) -> Option<String> {
    let last = payload::last_lines::<TranscriptLine>(tail, &[r#""type":"continued-in""#]).next()?;
    last.continued_in_session_id.get().map(excerpt::id)
}
