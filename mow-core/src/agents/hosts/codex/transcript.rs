//! What Codex's transcript tells that its hooks do not: a failure, an approver, an exit code, a plan or a review.

use serde::Deserialize;

use crate::{
    agents::{
        hosts::payload,
        reports::{
            Ask, COMPACTED, Call, Description, Host, LOOP_FAILURES, Limit, Reply, SHELL, ShownState, Status, Usage,
            excerpt, latest_limits,
        },
    },
    json::{Nested, Number, Part, Text},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct TranscriptLine {
    timestamp: Text,
    payload: Nested<Record>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(rename = "type")]
    kind: Text,
    /// Of `task_complete`.
    error: Nested<Failure>,
    /// Of `item_completed`.
    item: Nested<Item>,
    /// Of a `turn_context` line.
    approvals_reviewer: Text,
    /// Of the first line.
    thread_source: Text,
    forked_from_id: Text,
    /// Of `thread_goal_updated`.
    goal: Part,
    /// Of `token_count`.
    rate_limits: Nested<RateLimits>,
    info: Nested<TokenInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TokenInfo {
    last_token_usage: Nested<Tokens>,
    model_context_window: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    total_tokens: Number,
}

impl TokenInfo {
    /// Codex leaves the tokens that its own instructions take out of the figure that it shows.
    fn context(&self) -> Option<crate::Percent> {
        const BASELINE: f64 = 12_000.0;
        crate::Percent::of_tokens(
            self.last_token_usage.total_tokens.0? - BASELINE,
            self.model_context_window.0? - BASELINE,
        )
    }
}

/// An account may have only one of the windows, in either place.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RateLimits {
    /// A model may have a limit of its own, beside the account's `codex`.
    limit_id: Text,
    primary: Nested<Window>,
    secondary: Nested<Window>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Window {
    used_percent: Number,
    window_minutes: Number,
    resets_at: Number,
}

impl Window {
    fn limit(&self, id: &str) -> Option<Limit> {
        let mut name = match (self.window_minutes.0? / 60.0).round() as u64 {
            5 => "five_hour".to_owned(),
            168 => "seven_day".to_owned(),
            hours => format!("{hours}_hour"),
        };
        if !matches!(id, "" | "codex") {
            name = format!("{id}_{name}");
        }
        Limit::from_numbers(Host::Codex, &name, self.used_percent.0, self.resets_at.0)
    }
}

/// What the person has set with `/goal`, while Codex pursues it.
fn read_goal(tail: &str) -> Option<String> {
    let goal =
        payload::last_lines::<TranscriptLine>(tail, &[r#""type":"thread_goal_"#]).next()?.payload.into_inner().goal;
    goal.str_at(&["objective"]).filter(|_| goal.str_at(&["status"]) == Some("active")).map(excerpt::detail)
}

pub(super) fn read_usage(tail: &str) -> Usage {
    let mut usage = Usage { goal: read_goal(tail), ..Usage::default() };
    for line in payload::last_lines::<TranscriptLine>(tail, &[r#""token_count""#]) {
        let RateLimits { limit_id, primary, secondary } = &*line.payload.rate_limits;
        let limits: Vec<_> = [primary, secondary].into_iter().filter_map(|window| window.limit(limit_id)).collect();
        usage.limits = latest_limits(&usage.limits, &limits);
        usage.context = usage.context.or_else(|| line.payload.info.context());
    }
    usage
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Failure {
    message: Text,
    codex_error_info: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    kind: Text,
    /// The shell, its option, and the command.
    command: Part,
    exit_code: Number,
    /// Of a plan.
    text: Text,
    /// The parts of a message.
    content: Part,
}

impl Item {
    fn failed_command(&self) -> Option<&str> {
        self.command.items().last()?.as_str().filter(|_| self.exit_code.0.is_some_and(|code| code != 0.0))
    }
}

pub(super) fn names_an_approver(line: &str) -> bool {
    &*payload::read::<TranscriptLine>(line).payload.approvals_reviewer == "auto_review"
}

pub(super) fn side_chat_of(first_line: &str) -> Option<String> {
    let meta = payload::read::<TranscriptLine>(first_line).payload;
    meta.forked_from_id.get().filter(|_| &*meta.thread_source == "tui_side_chat").map(excerpt::id)
}

/// The items of the last turn, the last first.
fn last_items(tail: &str) -> impl Iterator<Item = Item> {
    let lines = payload::last_lines::<TranscriptLine>(tail, &[r#""task_started""#, r#""item_completed""#]);
    lines
        .take_while(|line| &*line.payload.kind != "task_started")
        .map(|line| line.payload.into_inner().item.into_inner())
}

/// A turn that has proposed a plan ends in a dialog, which the next prompt answers.
pub(super) fn read_plan(tail: &str) -> Option<(Ask, Option<Description>)> {
    let plan = last_items(Some(tail).filter(|tail| tail.contains(r#""Plan""#))?).find(|item| &*item.kind == "Plan")?;
    Some((Ask { outlasts_turn: true, ..Ask::plan(Call::default()) }, plan.text.get().map(Description::of_plan)))
}

/// The findings of a review, if that was the last turn. It ends with no `Stop`.
fn read_review(tail: &str) -> Option<String> {
    let mut items = last_items(Some(tail).filter(|tail| tail.contains("ExitedReviewMode"))?);
    let (message, before) = (items.next()?, items.next());
    let is_a_review =
        &*message.kind == "ExitedReviewMode" || before.is_some_and(|item| &*item.kind == "ExitedReviewMode");
    let findings = message.content.items().iter().find_map(|part| part.str_at(&["text"]));
    is_a_review.then(|| Reply::new(findings.unwrap_or("The review is done")).detail)
}

/// A `/compact` is a turn that does nothing else, and ends with no `Stop`.
fn read_compaction(tail: &str) -> Option<String> {
    let kinds: Vec<_> =
        last_items(Some(tail).filter(|tail| tail.contains("ContextCompaction"))?).map(|item| item.kind).collect();
    matches!(&kinds[..], [only] if &**only == "ContextCompaction").then(|| COMPACTED.to_owned())
}

pub(super) fn read_transcript(tail: &str) -> Option<Status> {
    let marks = [r#""task_complete""#, r#""task_started""#, r#""turn_aborted""#, r#""item_completed""#];
    let is_talk = |line: &TranscriptLine| matches!(&*line.payload.item.kind, "AgentMessage" | "Reasoning");
    let mut lines = payload::last_lines(tail, &marks).filter(|line| !is_talk(line)).peekable();

    // The times at which the latest command failed, the last first, for as long as nothing else came between.
    let command = lines.peek()?.payload.item.failed_command().map(str::to_owned);
    let mut failures = Vec::new();
    while let Some(line) =
        lines.next_if(|line| command.is_some() && line.payload.item.failed_command() == command.as_deref())
    {
        failures.extend(payload::time(&line.timestamp));
    }
    if let Some(became_a_loop) = failures.iter().rev().nth(LOOP_FAILURES - 1) {
        return Some(Status::of_transcript(
            ShownState::Looping(Call::new(SHELL, command.as_deref()).describe()),
            *became_a_loop,
        ));
    }

    let line = lines.find(|line| matches!(&*line.payload.kind, "task_complete" | "task_started" | "turn_aborted"))?;
    let seen = match (&*line.payload.kind, line.payload.error.message.get()) {
        ("task_started", _) => ShownState::Busy,
        (_, Some(error)) if &*line.payload.error.codex_error_info == "usage_limit_exceeded" => {
            ShownState::Limited(payload::cause(error))
        }
        (_, Some(error)) => ShownState::Failed(payload::whole_cause(error)),
        ("task_complete", None) => {
            read_review(tail).or_else(|| read_compaction(tail)).map_or(ShownState::Idle, ShownState::Finished)
        }
        (_, None) => ShownState::Idle,
    };
    Some(Status::of_transcript(seen, payload::time(&line.timestamp)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_keeps_its_latest_figure() {
        let line = |id: &str, used: u8| {
            let window = serde_json::json!({"used_percent": used, "window_minutes": 300, "resets_at": 2_000_000_000});
            serde_json::json!({"payload": {"type": "token_count", "rate_limits": {"limit_id": id, "primary": window}}})
        };
        let tail = format!("{}\n{}\n{}", line("codex", 80), line("codex", 93), line("spark", 2));
        let limits = read_usage(&tail).limits;
        let shown: Vec<_> = limits.iter().map(|limit| format!("{} {}", limit.title(), limit.used_percent())).collect();
        assert_eq!(shown, ["spark-5-hour 2%", "5-hour 93%"]);
    }
}
