//! mow's entries in Claude Code's settings, added and removed without touching the others.

use mow_core::json::{Json, Object};

const HOOK: &str = "mow hook";
const STATUS_LINE: &str = "mow statusline";

const EVENTS: [&str; 9] = [
    "PermissionRequest",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Notification",
    "UserPromptSubmit",
    "Stop",
    "SubagentStop",
    "SessionEnd",
];

/// An older host rejects a whole file for one event name that it does not know.
const NEWER_EVENTS: [&str; 3] = ["ElicitationResult", "StopFailure", "Interrupt"];

fn runs(entry: &Json, command: &str) -> bool {
    entry.get("command").and_then(Json::as_str) == Some(command)
}

/// Whether the settings have a status line that is not mow's.
pub(super) fn has_other_status_line(settings: &Object) -> bool {
    settings.get("statusLine").is_some_and(|line| *line != Json::Null && !runs(line, STATUS_LINE))
}

/// Adds what is missing.
pub(super) fn add(settings: &mut Object, newer_events: bool, status_line: bool) -> Result<(), String> {
    let entry = |command: &str, seconds| {
        Json::object([("type", "command".into()), ("command", command.into()), (seconds, 5_u32.into())])
    };
    let Json::Object(hooks) = settings.entry("hooks".to_owned()).or_insert_with(|| Json::object([])) else {
        return Err("\"hooks\" is not an object".to_owned());
    };
    for event in EVENTS.iter().chain(NEWER_EVENTS.iter().filter(|_| newer_events)) {
        let Json::Array(groups) = hooks.entry((*event).to_owned()).or_insert(Json::Array(Vec::new())) else {
            return Err(format!("\"hooks.{event}\" is not a list"));
        };
        if !groups.iter().filter_map(|group| group.get("hooks")).flat_map(Json::items).any(|hook| runs(hook, HOOK)) {
            groups.push(Json::object([("hooks", Json::Array(vec![entry(HOOK, "timeout")]))]));
        }
    }
    if status_line && settings.get("statusLine").is_none_or(|line| *line == Json::Null) {
        settings.insert("statusLine".to_owned(), entry(STATUS_LINE, "refreshInterval"));
    }
    Ok(())
}

/// Removes mow's entries, and each list or object that held nothing else.
pub(super) fn remove(settings: &mut Object) {
    let keeps_group = |group: &mut Json| match group {
        Json::Object(group) => group.get_mut("hooks").is_none_or(|hooks| retain(hooks, |hook| !runs(hook, HOOK))),
        _ => true,
    };
    settings.retain(|key, value| match key.as_str() {
        "statusLine" => !runs(value, STATUS_LINE),
        "hooks" => retain(value, |groups| retain(groups, keeps_group)),
        _ => true,
    });
}

/// Filters a list or an object, and says whether it should stay: not if this emptied it.
fn retain(container: &mut Json, mut keep: impl FnMut(&mut Json) -> bool) -> bool {
    match container {
        Json::Array(items) if !items.is_empty() => {
            items.retain_mut(keep);
            !items.is_empty()
        }
        Json::Object(members) if !members.is_empty() => {
            members.retain(|_, value| keep(value));
            !members.is_empty()
        }
        _ => true,
    }
}
