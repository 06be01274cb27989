//! What a Claude Code hook payload means.

use serde::Deserialize;

use crate::{
    Problem,
    json::{self, Json, Shallow},
    text::{first_chars, stable_hash},
};

const DETAIL_CHARS: usize = 300;
const ID_CHARS: usize = 128;

/// One call of a tool, as far as it can be told from another: a permission request has no call id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Call {
    pub(super) tool: String,
    /// A hash of its command or path.
    pub(super) subject: Option<String>,
}

impl Call {
    pub(super) fn is_plainly_not(&self, other: &Self) -> bool {
        let differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
        differ(&self.tool, &other.tool)
            || differ(self.subject.as_deref().unwrap_or_default(), other.subject.as_deref().unwrap_or_default())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// The agent asks, and waits.
    Asks {
        call: Call,
        input_type: &'static str,
        detail: String,
    },
    /// The host says that the agent waits. It may be late news of a prompt that is known already.
    Notifies {
        input_type: &'static str,
        detail: String,
    },
    Starts(Call),
    Finishes(Call),
    /// The person typed a prompt or answered a form.
    Answered,
    /// The turn ended, but background work goes on.
    WorksOn,
    Idles,
    SubagentEnds,
    SessionEnds,
}

/// A hook payload that says something about an agent.
///
/// ```
/// use mow_core::agents::HookPayload;
///
/// let known = r#"{"hook_event_name": "Stop", "session_id": "s1", "cwd": "/shop"}"#;
/// assert_eq!(HookPayload::parse(known)?.unwrap().cwd(), Some("/shop"));
/// assert!(HookPayload::parse(r#"{"hook_event_name": "PreCompact"}"#)?.is_none());
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct HookPayload {
    cwd: Option<String>,
    pub(super) session: String,
    pub(super) subagent: Option<String>,
    pub(super) signal: Signal,
}

/// The fields that matter. A tool's response, which can be huge, is skipped.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields<'a> {
    #[serde(borrow)]
    hook_event_name: Shallow<'a>,
    cwd: Shallow<'a>,
    session_id: Shallow<'a>,
    agent_id: Shallow<'a>,
    tool_name: Shallow<'a>,
    message: Shallow<'a>,
    notification_type: Shallow<'a>,
    tool_input: Json,
    background_tasks: Json,
}

impl HookPayload {
    /// Reads a payload. `None` for an event that says nothing about who works or waits.
    ///
    /// # Errors
    ///
    /// When the text is not a JSON object with a `hook_event_name`.
    pub fn parse(text: &str) -> Result<Option<Self>, Problem> {
        let text = json::repair(text);
        let fields: Fields = if text.trim_start().starts_with('{') {
            serde_json::from_str(&text).map_err(|error| json::problem(&error, &text))?
        } else {
            Fields::default()
        };
        let name = fields.hook_event_name.as_str();
        let name =
            name.ok_or_else(|| Problem::new("a hook payload must be a JSON object with a \"hook_event_name\""))?;
        let id = |id: &Shallow| id.as_str().filter(|id| !id.is_empty()).map(|id| first_chars(id, ID_CHARS).to_owned());
        Ok(fields.signal(name).map(|signal| Self {
            cwd: fields.cwd.as_str().map(str::to_owned),
            session: id(&fields.session_id).unwrap_or_else(|| "unknown".to_owned()),
            subagent: id(&fields.agent_id),
            signal,
        }))
    }

    /// The folder that the agent works in.
    pub fn cwd(&self) -> Option<&str> {
        self.cwd.as_deref()
    }

    /// Whether it says that the agent waits for a person.
    pub fn is_prompt(&self) -> bool {
        matches!(self.signal, Signal::Asks { .. } | Signal::Notifies { .. })
    }

    pub(super) fn agent(&self) -> String {
        self.subagent.as_ref().map_or_else(|| self.session.clone(), |subagent| format!("{}/{subagent}", self.session))
    }
}

impl Fields<'_> {
    fn signal(&self, name: &str) -> Option<Signal> {
        let tool = first_chars(self.tool_name.as_str().unwrap_or_default(), ID_CHARS);
        let subject = ["command", "file_path", "notebook_path", "url"].iter().find_map(|key| self.tool_input.text(key));
        let hash = subject.as_ref().map(|subject| format!("{:x}", stable_hash(subject.as_bytes())));
        let call = Call { tool: tool.to_owned(), subject: hash };
        let asks = |input_type, detail: &str| {
            Some(Signal::Asks { call: call.clone(), input_type, detail: first_chars(detail, DETAIL_CHARS).to_owned() })
        };
        match (name, tool) {
            ("PreToolUse" | "PermissionRequest", "AskUserQuestion") => {
                let question = self.tool_input.get("questions").and_then(|all| all.items().first()?.text("question"));
                asks("discussion_prompt", question.as_deref().unwrap_or("The agent has a question"))
            }
            ("PreToolUse" | "PermissionRequest", "ExitPlanMode") => asks("planning_approval", "Approve the plan"),
            ("PermissionRequest", _) => match subject {
                Some(subject) => asks("permission_prompt", &format!("{tool}: {}", self.inside_cwd(&subject))),
                None => asks("permission_prompt", tool),
            },
            ("PreToolUse", _) => Some(Signal::Starts(call)),
            ("PostToolUse" | "PostToolUseFailure", _) => Some(Signal::Finishes(call)),
            ("UserPromptSubmit" | "ElicitationResult", _) => Some(Signal::Answered),
            ("Stop", _) if !self.background_tasks.items().is_empty() => Some(Signal::WorksOn),
            ("Stop" | "Interrupt" | "StopFailure", _) => Some(Signal::Idles),
            ("SubagentStop", _) => self.agent_id.as_str().map(|_| Signal::SubagentEnds),
            ("SessionEnd", _) => Some(Signal::SessionEnds),
            ("Notification", _) => self.notification(),
            _ => None,
        }
    }

    fn notification(&self) -> Option<Signal> {
        let message = self.message.as_str().unwrap_or_default();
        let waits =
            |input_type| Some(Signal::Notifies { input_type, detail: first_chars(message, DETAIL_CHARS).to_owned() });
        match self.notification_type.as_str().unwrap_or_default() {
            "idle_prompt" => Some(Signal::Idles),
            "" if message.to_lowercase().contains("waiting for your input") => Some(Signal::Idles),
            "permission_prompt" | "" => waits("permission_prompt"),
            "elicitation_dialog" => waits("discussion_prompt"),
            _ => None,
        }
    }

    /// A path from the agent's folder on, so that a tight line keeps the part that tells most.
    fn inside_cwd<'s>(&self, subject: &'s str) -> &'s str {
        let relative = || subject.strip_prefix(self.cwd.as_str()?)?.strip_prefix(['/', '\\']);
        relative().filter(|_| self.tool_input.get("command").is_none()).unwrap_or(subject)
    }
}
