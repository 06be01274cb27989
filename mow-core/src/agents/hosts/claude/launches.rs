//! The names of the subagents and the workflows that Claude Code starts. Only the call that starts one has its name.

use serde::Deserialize;

use crate::{
    agents::{
        hosts::payload::Payload,
        reports::{Description, Report, Signal, WholeText, excerpt},
    },
    json::{Nested, Text},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Launch {
    tool_response: Nested<Launched>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Launched {
    status: Text,
    agent_id: Text,
    task_id: Text,
    workflow_name: Text,
}

/// Returns the id and the name of what a call has started in the background.
pub(super) fn label(payload: &Payload) -> Option<(String, String)> {
    let common = &payload.common;
    if &*common.event != "PostToolUse" || !matches!(&*common.tool_name, "Agent" | "Workflow") {
        return None;
    }
    let launched = payload.read::<Launch>().tool_response;
    let id = launched.agent_id.get().or(launched.task_id.get()).filter(|_| &*launched.status == "async_launched")?;
    let given = ["name", "description"].iter().find_map(|key| common.tool_input.str_at(&[key]));
    Some((excerpt::id(id), excerpt::name(&excerpt::detail(launched.workflow_name.get().or(given)?))))
}

/// Returns the name in the `meta` object with which a workflow's script starts.
fn name_in(script: &str) -> Option<&str> {
    let (_, rest) = script.split_once("meta")?.1.split_once("name")?;
    let value = rest.trim_start_matches(['"', '\'', ':', ' ']);
    value.split(['"', '\'', '`', '\n']).find(|name| !name.is_empty())
}

/// Lets a request to run a workflow name it, and show its script.
pub(super) fn with_workflow(report: Report, payload: &Payload) -> Report {
    if &*payload.common.tool_name != "Workflow" || !matches!(report.signal, Signal::Asked(_)) {
        return report;
    }
    let input = &payload.common.tool_input;
    let script = input.str_at(&["script"]);
    let Some(name) = script.and_then(name_in).or(input.str_at(&["name"])).or(input.str_at(&["scriptPath"])) else {
        return report;
    };
    let whole = WholeText::arguments(script.unwrap_or(&input.to_string()));
    report.with_description(Description::new(whole).with_summary(name))
}
