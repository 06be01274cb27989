//! What the hosts' payloads have in common.

use std::{borrow::Cow, time::Duration};

use jiff::Timestamp;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, IgnoredAny},
};

use super::tool_use::{PATHS, ToolUse, inside};
use crate::{
    Problem,
    agents::{
        reports::{Call, Finished, HookFacts, Host, Report, SHELL, Signal, Subagent, excerpt, is_from_host},
        system::Process,
    },
    json::{self, Json, Nested, Number, Part, Text},
    text::stable_hash,
};

/// Each host's name for its shell tool.
const SHELLS: &[&str] = &["bash", "run_shell_command", "run_terminal_command", "shell", "exec_command"];
const OTHER_SUBJECTS: &[&str] = &["url", "query", "pattern", "description", "agent_name", "task_name", "skill"];
/// A longer path is no real one.
const PATH_BYTES: usize = 4096;

/// The keys that Claude Code's hooks began, which the other hosts' hooks and mow's own plugins follow.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Common {
    #[serde(rename = "hook_event_name")]
    pub(super) event: Text,
    /// mow's plugins name the event here.
    #[serde(rename = "type")]
    pub(super) plugin_event: Text,
    pub(super) session_id: Text,
    pub(super) session_title: Text,
    pub(super) cwd: Text,
    pub(super) prompt: Text,
    pub(super) transcript_path: Text,
    pub(super) agent_id: Text,
    pub(super) agent_type: Text,
    pub(super) tool_name: Text,
    pub(super) tool_input: Part,
    pub(super) tool_use_id: Text,
    pub(super) duration_ms: Number,
    /// Why a session starts, such as `resume` or `compact`.
    pub(super) source: Text,
    /// mow's plugins name their host's process here.
    pub(super) pid: Number,
    /// Other programs that run Claude Code's hooks add keys of their own. Copilot CLI and VS Code add this one.
    pub(super) timestamp: Present,
    /// Grok Build and earlier versions of VS Code add this one.
    #[serde(rename = "hookEventName")]
    pub(super) second_event_name: Present,
    /// Cursor adds this one.
    pub(super) cursor_version: Present,
}

/// Whether a key is there, whatever its value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Present(pub(super) bool);

impl<'de> Deserialize<'de> for Present {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self(true))
    }
}

/// One payload. An adapter reads the keys that only some events have with [`read`](Self::read).
#[derive(Debug)]
pub(crate) struct Payload<'a> {
    text: Cow<'a, str>,
    pub(super) common: Common,
}

impl<'a> Payload<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Problem> {
        let text = json::repair(text);
        let common = serde_json::from_str::<Nested<Common>>(&text).map_err(|error| json::problem(&error, &text))?;
        Ok(Self { common: common.into_inner(), text })
    }

    pub(super) fn read<T: DeserializeOwned + Default>(&self) -> T {
        read(&self.text)
    }

    /// Returns the name of a hook's event, which every payload must have.
    pub(super) fn event(&self) -> Result<&str, Problem> {
        self.common.event.get().ok_or_else(|| lacks("hook_event_name"))
    }

    /// Returns the name of the event that one of mow's plugins forwards.
    pub(super) fn plugin_event(&self) -> Result<&str, Problem> {
        self.common.plugin_event.get().ok_or_else(|| lacks("type"))
    }

    pub(super) fn cwd(&self) -> Option<&str> {
        self.common.cwd.get()
    }

    pub(super) fn is_subagents(&self) -> bool {
        self.common.agent_id.get().is_some()
    }

    /// Returns the call that `tool_name`, `tool_input` and `tool_use_id` tell of.
    pub(super) fn call(&self) -> Call {
        tool_call(&self.common.tool_name, &self.common.tool_input, self.cwd()).with_id(self.common.tool_use_id.get())
    }

    /// Returns the end of `call`, with the time that `duration_ms` gives.
    pub(super) fn finished(&self, call: Call, has_failed: bool) -> Signal {
        let ran_for = self.common.duration_ms.0.and_then(|count| Duration::try_from_secs_f64(count / 1000.0).ok());
        Signal::ToolFinished(Finished { call, ran_for, has_failed })
    }

    /// Returns the process that one of mow's plugins runs in.
    pub(super) fn plugins_process(&self) -> Option<Process> {
        self.common.pid.0.map(|pid| Process::new(pid as u32, None))
    }

    pub(super) fn report(&self, host: Host, signal: Signal) -> Report {
        self.report_of(host, &self.common.session_id, signal)
    }

    /// Works like [`report`](Self::report), but for a host that names its session under another key.
    pub(super) fn report_of(&self, host: Host, session: &str, signal: Signal) -> Report {
        let common = &self.common;
        let path = |text: &Text| text.get().filter(|path| path.len() <= PATH_BYTES).map(str::to_owned);
        // Gemini CLI repeats the prompt in `AfterAgent`, which ends the turn.
        let prompt = if matches!(signal, Signal::Prompted | Signal::Working) { &common.prompt } else { "" };
        let hook = HookFacts {
            subagent: subagent(&common.agent_id, &common.agent_type),
            has_history: matches!(&*common.source, "resume" | "fork"),
            is_fork: &*common.source == "fork",
            transcript: path(&common.transcript_path),
            ..HookFacts::default()
        };
        let report = Report::new(host, session, signal).with_name(&common.session_title).with_prompt(prompt);
        let report = Report { cwd: path(&common.cwd), hook, ..report };
        let report = ToolUse::new(&common.tool_name, &common.tool_input, self.cwd()).add_to(report);
        if is_from_host(prompt) { report.into_wakeup() } else { report }
    }
}

pub(super) fn lacks(key: &str) -> Problem {
    Problem::new(format!("a hook payload must be a JSON object with a \"{key}\""))
}

/// Reads the fields of `T` from a JSON object. They are all empty if the text is anything else.
pub(super) fn read<T: DeserializeOwned + Default>(text: &str) -> T {
    serde_json::from_str::<Nested<T>>(&json::repair(text)).map(Nested::into_inner).unwrap_or_default()
}

pub(super) fn subagent(id: &Text, kind: &Text) -> Option<Subagent> {
    Some(Subagent {
        id: excerpt::id(id.get()?),
        name: excerpt::name(kind.get().unwrap_or("subagent")),
        is_apart: false,
    })
}

/// Returns a call, known by what a person would want to read of its input.
pub(super) fn tool_call(tool: &str, input: &Json, cwd: Option<&str>) -> Call {
    let tool = if SHELLS.contains(&tool) { SHELL } else { tool };
    let Json::Object(members) = input else { return Call::new(tool, None) };
    let first = |keys: &[&str]| keys.iter().find_map(|key| input.str_at(&[key]));
    let question = || {
        let question = input.get("questions")?.items().first()?;
        question.str_at(&["question"]).or_else(|| question.str_at(&["title"]))
    };
    // The host may write the same input's keys in another order.
    let whole_hash = || {
        let hashes = members.iter().map(|(key, value)| stable_hash(format!("{key}{value}").as_bytes()));
        hashes.reduce(u64::wrapping_add)
    };
    if let Some(subject) = first(&["command"]).or_else(question) {
        Call::new(tool, Some(subject))
    } else if let Some(subject) = first(PATHS).map(|path| inside(cwd, path)).or_else(|| first(OTHER_SUBJECTS)) {
        Call { content_hash: whole_hash(), ..Call::new(tool, Some(subject)) }
    } else {
        Call { input_hash: whole_hash(), ..Call::new(tool, None) }
    }
}

/// Returns the message in an API's error, which hosts often pass on as JSON inside other text.
pub(super) fn cause(error: &str) -> String {
    excerpt::line_of_cause(&whole_cause(error))
}

/// Works like [`cause`], but keeps its lines and its length.
pub(super) fn whole_cause(error: &str) -> String {
    let inner = || {
        let value = Json::parse(error.get(error.find('{')?..=error.rfind('}')?)?).ok()?;
        Some(format!("API error: {}", value.str_at(&["error", "message"]).or_else(|| value.str_at(&["message"]))?))
    };
    excerpt::whole_cause(
        &inner().unwrap_or_else(|| if error.is_empty() { "The turn failed" } else { error }.to_owned()),
    )
}

/// Returns the lines of a transcript's end that hold any of `marks`, the last first. A line that is torn comes out empty.
pub(super) fn last_lines<'a, T: DeserializeOwned + Default>(
    tail: &'a str,
    marks: &'a [&str],
) -> impl Iterator<Item = T> {
    tail.lines().rev().filter(|line| marks.iter().any(|mark| line.contains(mark))).map(read)
}

pub(super) fn time(text: &Text) -> Option<Timestamp> {
    crate::time::parse(text)
}
