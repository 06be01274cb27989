//! Five agents, played with the payloads that their hosts would send.

use std::{path::Path, time::Duration};

use mow_core::{
    Fleet, Percent, Timestamp,
    fleet::{Host, Place},
};
use serde_json::{Value, json};

use crate::{Result, Stage};

/// Host, project, name, and how full its context is.
type Player = (Host, &'static str, &'static str, usize);

const LOGIN: Player = (Host::Claude, "shop", "fix-login", 41);
const SEARCH: Player = (Host::Claude, "shop", "search", 78);
const LIMITS: Player = (Host::Codex, "api", "rate-limits", 0);
const GUIDE: Player = (Host::Gemini, "docs", "guide", 0);
const CHARTS: Player = (Host::Claude, "admin", "charts", 12);

fn tool(event: &str, name: &str, input: Value) -> Value {
    json!({"hook_event_name": event, "tool_name": name, "tool_input": input})
}

pub fn play(stage: &mut Stage) -> Result {
    let test = || json!({"command": "npm test"});
    let opening = [
        (LOGIN, tool("PreToolUse", "Edit", json!({"file_path": "src/login.ts"}))),
        (SEARCH, tool("PreToolUse", "Grep", json!({"pattern": "buildIndex"}))),
        (LIMITS, tool("PreToolUse", "Bash", json!({"command": "cargo check"}))),
        (GUIDE, tool("BeforeTool", "read_file", json!({"file_path": "guide/setup.md"}))),
        (CHARTS, tool("PreToolUse", "Write", json!({"file_path": "src/Chart.vue"}))),
    ];
    let story = [
        (LOGIN, tool("PermissionRequest", "Bash", test())),
        (GUIDE, json!({"hook_event_name": "AfterAgent", "prompt_response": "The set-up page is rewritten."})),
        (CHARTS, json!({"hook_event_name": "StopFailure", "last_assistant_message": "API Error: 429 rate limit"})),
        (LOGIN, tool("PostToolUse", "Bash", test())),
        (LIMITS, tool("PermissionRequest", "Bash", json!({"command": "cargo add governor"}))),
        (
            SEARCH,
            tool(
                "PermissionRequest",
                "AskUserQuestion",
                json!({"questions": [{"question": "Keep the index on disk?"}]}),
            ),
        ),
    ];

    let (mut reports, mut now) = (Vec::new(), Timestamp::now());
    let unseen = opening.len() - 1;
    for ((host, project, name, context), mut payload) in opening.into_iter().chain(story) {
        payload["session_id"] = name.into();
        let report = host.report(&payload.to_string())?.ok_or("the host's adapter ignored a payload")?;
        let context = (context > 0).then(|| Percent::of(context, 100));
        let cost = context.map(|context| f64::from(context.get()) * 0.02);
        let place = Place::new(project, Path::new(project));
        reports.push((report.with_name(name).with_place(place).with_usage(context, cost), now));
        now += Duration::from_secs(17);
        if reports.len() > unseen {
            let fleet = Fleet::from_reports(reports.iter().map(|(report, at)| (report, *at)), now);
            stage.show(&mow_render::fleet(&fleet, stage.width))?;
        }
    }
    Ok(())
}
