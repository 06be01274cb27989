//! Claude Code's hooks as events of one project's log, for programs that keep such a log.
//!
//! It is a thin layer over [`fleet`](crate::fleet), which knows more and is what `mow` uses.
#![allow(deprecated, reason = "this module is what is deprecated")]

mod hook;
mod roster;

use jiff::Timestamp;

pub use hook::HookPayload;
pub use roster::Roster;
use serde::Serialize;

use crate::{PhaseId, json::Json, reports::Call, time::Iso};

/// Where an agent works.
#[derive(Clone, Debug)]
pub struct Post {
    phase: PhaseId,
    worktree: Option<String>,
    pane: Option<String>,
}

impl Post {
    /// A post in `phase`.
    pub fn new(phase: &PhaseId) -> Self {
        Self { phase: phase.plain(), worktree: None, pane: None }
    }

    /// Names the linked worktree's folder.
    #[must_use]
    pub fn with_worktree(self, worktree: Option<String>) -> Self {
        Self { worktree, ..self }
    }

    /// Notes the tmux pane.
    #[must_use]
    pub fn with_pane(self, pane: Option<String>) -> Self {
        Self { pane, ..self }
    }
}

/// One agent's latest heartbeat. Whether it waits is the board's to say, by its pins.
#[derive(Clone, Debug)]
pub struct Agent {
    post: Post,
    seen: Timestamp,
    idle: bool,
    tool: Option<String>,
    /// The call that its pin asks about, in a roster that release 0.1 saved.
    asked: Option<Call>,
}

impl Agent {
    /// Its phase.
    pub fn phase(&self) -> &PhaseId {
        &self.post.phase
    }

    /// The name of its linked worktree's folder.
    pub fn worktree(&self) -> Option<&str> {
        self.post.worktree.as_deref()
    }

    /// Its tmux pane.
    pub fn pane(&self) -> Option<&str> {
        self.post.pane.as_deref()
    }

    /// When it last reported.
    pub fn seen(&self) -> Timestamp {
        self.seen
    }

    /// Whether its turn has ended.
    pub fn is_idle(&self) -> bool {
        self.idle
    }

    /// The tool that it uses, or used last in this turn.
    pub fn tool(&self) -> Option<&str> {
        self.tool.as_deref()
    }

    fn from_json(value: &Json) -> Option<Self> {
        Some(Self {
            post: Post {
                phase: value.text("phase")?.parse().ok()?,
                worktree: value.text("worktree"),
                pane: value.text("pane"),
            },
            seen: Json::to_time(value.get("ts")?)?,
            idle: value.get("idle") == Some(&Json::Bool(true)),
            tool: value.text("tool"),
            asked: value.text("asked_tool").map(|tool| Call {
                tool,
                input_hash: value.text("asked_subject").and_then(|hash| u64::from_str_radix(&hash, 16).ok()),
                ..Call::default()
            }),
        })
    }

    fn saved(&self) -> Saved<'_> {
        Saved {
            phase: self.phase(),
            ts: Iso(self.seen),
            idle: self.idle,
            worktree: self.worktree(),
            pane: self.pane(),
            tool: self.tool(),
            asked_tool: self.asked.as_ref().map(|call| call.tool.as_str()),
            asked_subject: self.asked.as_ref().and_then(|call| Some(format!("{:x}", call.input_hash?))),
        }
    }
}

#[derive(Serialize)]
struct Saved<'a> {
    phase: &'a PhaseId,
    ts: Iso,
    idle: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pane: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asked_tool: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    asked_subject: Option<String>,
}

pub(crate) fn in_session(agent: &str, session: &str) -> bool {
    agent.strip_prefix(session).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
