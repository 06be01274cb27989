use crate::{
    Problem,
    fleet::{Host, Report},
    reports::Signal,
};

/// A Claude Code hook payload that says something about an agent: a [`Report`] under its earlier name.
///
/// ```
/// # #![allow(deprecated)]
/// use mow_core::agents::HookPayload;
///
/// let known = r#"{"hook_event_name": "Stop", "session_id": "s1", "cwd": "/shop"}"#;
/// assert_eq!(HookPayload::parse(known)?.unwrap().cwd(), Some("/shop"));
/// assert!(HookPayload::parse(r#"{"hook_event_name": "PreCompact"}"#)?.is_none());
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct HookPayload(pub(super) Report);

impl HookPayload {
    /// Reads a payload. `None` for an event that says nothing about who works or waits.
    ///
    /// # Errors
    ///
    /// When the text is not a JSON object with a `hook_event_name`.
    pub fn parse(text: &str) -> Result<Option<Self>, Problem> {
        let counts =
            |report: &Report| !matches!(report.signal, Signal::Opened | Signal::SubagentStarted | Signal::CallsOver(_));
        Ok(Host::Claude.report(text)?.filter(counts).map(Self))
    }

    /// The folder that the agent works in.
    pub fn cwd(&self) -> Option<&str> {
        self.0.cwd()
    }

    /// Whether it says that the agent waits for a person.
    pub fn is_prompt(&self) -> bool {
        matches!(self.0.signal, Signal::Asked(_) | Signal::Notified(_))
    }

    pub(super) fn agent(&self) -> String {
        let Report { session, subagent, .. } = &self.0;
        subagent.as_ref().map_or_else(|| session.clone(), |subagent| format!("{session}/{}", subagent.id))
    }
}
