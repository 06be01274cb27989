//! The input of Claude Code's status line.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{
    Percent, Problem,
    agents::reports::{Host, Limit, Report},
    json::{self, Nested, Number, Text},
};

/// What Claude Code gives its status line's command.
///
/// ```
/// use mow_core::intake::StatusLine;
///
/// let input = StatusLine::parse(r#"{"session_id": "s1", "cwd": "/shop", "cost": {"total_cost_usd": 0.42}}"#)?;
/// assert_eq!(input.folder(), Some("/shop"));
/// // The report changes no state. It gives the session its cost and its context use.
/// assert_eq!(input.report().unwrap().id(), "claude:s1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct StatusLine(StatusLineFields);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct StatusLineFields {
    session_id: Text,
    session_name: Text,
    cwd: Text,
    workspace: Nested<Workspace>,
    context_window: Nested<Window>,
    cost: Nested<Cost>,
    rate_limits: Nested<BTreeMap<String, Nested<Window>>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Workspace {
    current_dir: Text,
    project_dir: Text,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Window {
    used_percentage: Number,
    resets_at: Number,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Cost {
    total_cost_usd: Number,
}

impl StatusLine {
    /// Reads the command's input.
    ///
    /// # Errors
    ///
    /// When it is not a JSON object.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let text = json::repair(text);
        let fields: Nested<StatusLineFields> =
            serde_json::from_str(&text).map_err(|error| json::problem(&error, &text))?;
        if fields.is_present { Ok(Self(fields.into_inner())) } else { Err(Problem::new("not a JSON object")) }
    }

    /// Returns the folder that the agent is in.
    pub fn folder(&self) -> Option<&str> {
        self.0.workspace.current_dir.get().or(self.0.cwd.get())
    }

    /// Returns the session's name, context use, cost and usage limits.
    pub fn report(&self) -> Option<Report> {
        let fields = &self.0;
        let context = fields.context_window.used_percentage.0.map(|percent| Percent::clamped(percent.round()));
        let report = Report::note(Host::Claude, fields.session_id.get()?).with_name(&fields.session_name);
        let cwd = fields.workspace.project_dir.get().or(self.folder()).map(str::to_owned);
        let limits = fields
            .rate_limits
            .iter()
            .filter_map(|(name, it)| Limit::from_numbers(Host::Claude, name, it.used_percentage.0, it.resets_at.0));
        Some(Report { cwd, ..report.with_usage(context, fields.cost.total_cost_usd.0).with_limits(limits) })
    }
}
