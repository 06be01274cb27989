//! What the hosts' payloads have in common.

use std::time::Duration;

use crate::{
    Problem,
    fleet::{Call, Host, Report, SHELL, Signal, Subagent, call},
    json::Json,
    text::stable_hash,
};

/// Each host's name for its shell tool.
const SHELLS: &[&str] = &["bash", "run_shell_command", "shell", "exec_command"];
const PATHS: &[&str] = &["file_path", "filePath", "filepath", "notebook_path", "path", "dir_path"];
const OTHER_SUBJECTS: &[&str] = &["url", "query", "pattern", "description", "agent_name", "task_name", "skill"];

/// The name of the event, which every payload must have.
pub(super) fn event<'a>(payload: &'a Json, key: &str) -> Result<&'a str, Problem> {
    payload.str_at(&[key]).ok_or_else(|| Problem::new(format!("a hook payload must be a JSON object with a \"{key}\"")))
}

/// The report of a payload in the shape that Claude Code began, which every adapter's has.
pub(super) fn report(host: Host, payload: &Json, signal: Signal) -> Report {
    let text = |key| payload.str_at(&[key]);
    let path = |key| text(key).filter(|path| path.len() <= 4096).map(str::to_owned);
    Report {
        subagent: subagent(payload, "agent_id"),
        cwd: path("cwd"),
        transcript: path("transcript_path").filter(|_| text("agent_id").is_none()),
        ..Report::new(host, text("session_id").unwrap_or("unknown"), signal)
            .with_name(text("session_title").unwrap_or_default())
    }
}

pub(super) fn subagent(value: &Json, id_key: &str) -> Option<Subagent> {
    let name = call::name(value.str_at(&["agent_type"]).unwrap_or("subagent"));
    Some(Subagent { id: call::name(value.str_at(&[id_key])?), name })
}

/// The call that `value` tells of by `tool_name`, `tool_input` and `tool_use_id`.
pub(super) fn hook_call(value: &Json, cwd: Option<&str>) -> Call {
    let tool = value.str_at(&["tool_name"]).unwrap_or_default();
    tool_call(tool, value.get("tool_input"), cwd).with_id(value.str_at(&["tool_use_id"]))
}

/// A call, known by what a person would want to read of its input.
pub(super) fn tool_call(tool: &str, input: Option<&Json>, cwd: Option<&str>) -> Call {
    let tool = if SHELLS.contains(&tool) { SHELL } else { tool };
    let Some(input @ Json::Object(members)) = input else { return Call::new(tool, None) };
    let first = |keys: &[&str]| keys.iter().find_map(|key| input.str_at(&[key]));
    let question = || {
        let question = input.get("questions")?.items().first()?;
        question.str_at(&["question"]).or_else(|| question.str_at(&["title"]))
    };
    let path = || first(PATHS).map(|path| inside(cwd, path));
    let subject = first(&["command"]).or_else(question).or_else(path).or_else(|| first(OTHER_SUBJECTS));
    let mut call = Call::new(tool, subject);
    if subject.is_none() && !members.is_empty() {
        // The host may write the same input's keys in another order.
        let hashes = members.iter().map(|(key, value)| stable_hash(format!("{key}{value}").as_bytes()));
        call.print = Some(hashes.fold(0, u64::wrapping_add));
    }
    call
}

/// A path from the agent's folder on, so that a tight line keeps the part that tells most.
pub(super) fn inside<'a>(cwd: Option<&str>, path: &'a str) -> &'a str {
    cwd.and_then(|cwd| path.strip_prefix(cwd)?.strip_prefix(['/', '\\'])).unwrap_or(path)
}

/// A member as it may be stored.
pub(super) fn detail(value: &Json, path: &[&str]) -> String {
    call::detail(value.str_at(path).unwrap_or_default())
}

pub(super) fn milliseconds(value: &Json, key: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(value.get(key)?.to_f64()? / 1000.0).ok()
}

/// The message in an API's error, which hosts often pass on as JSON inside other text.
pub(super) fn cause(error: &str) -> String {
    let inner = || {
        let value = Json::parse(error.get(error.find('{')?..=error.rfind('}')?)?).ok()?;
        Some(format!("API error: {}", value.str_at(&["error", "message"])?))
    };
    call::detail(&inner().unwrap_or_else(|| if error.is_empty() { "The turn failed" } else { error }.to_owned()))
}

/// The last line of a transcript's end that holds any of `marks`.
pub(super) fn last_line(tail: &str, marks: &[&str]) -> Option<Json> {
    let line = tail.lines().rev().find(|line| marks.iter().any(|mark| line.contains(mark)))?;
    crate::json::excerpt(line).ok()
}
