//! What whole texts cost a hook, and what a filter costs the board.

use std::{fmt::Write, path::Path};

use mow_core::{
    Fleet, TimeZone, Timestamp,
    fleet::{Report, State},
};
use mow_render::{FleetView, Key};

use crate::{
    Result,
    measure::{Started, costs, in_turns, median, mow, on_path, seconds, under},
};

const EDIT_BYTES: usize = 64 * 1024;

/// The payload of an edit whose two texts are source code, and together have 64 KiB. One line in ten changes.
fn edit(event: &str) -> &'static str {
    let (mut old, mut new) = (String::new(), String::new());
    for line in (0..).take_while(|line| line * 52 < EDIT_BYTES / 2) {
        let _ = writeln!(old, "    const total{line:04} = price(cart.items[{line:04}]) * 2;");
        let _ = writeln!(
            new,
            "    const total{line:04} = price(cart.items[{line:04}]) * {};",
            2 + usize::from(line % 10 == 0)
        );
    }
    let input = serde_json::json!({"file_path": "src/cart.ts", "old_string": old, "new_string": new});
    serde_json::json!({"hook_event_name": event, "session_id": "s", "tool_name": "Edit", "tool_input": input})
        .to_string()
        .leak()
}

fn hooks(folder: &Path) -> Result {
    let hook = |name: &str, input, after| -> Result<Started> {
        std::fs::create_dir(folder.join(name))?;
        Ok(Started { input, after, ..Started::new(&[mow()], "hook", &folder.join(name)) })
    };
    let (started, asked, finished) = (edit("PreToolUse"), edit("PermissionRequest"), edit("PostToolUse"));
    let floor = Started { input: asked, ..Started::new(&[on_path("true")?], "", folder) };
    let cases = [floor, hook("a", started, finished)?, hook("b", asked, finished)?, hook("c", finished, started)?];
    let took = in_turns(300, &cases)?;
    for (when, ours) in ["starts", "asks for", "ends"].into_iter().zip(&took[1..]) {
        costs(&format!("a `hook` that {when} a 64 KiB edit"), *ours, ("`true`", took[0]), 2.0);
    }
    Ok(())
}

fn filter() {
    let now = Timestamp::now();
    let report = |id: usize| {
        Report::custom(&format!("agent-{id}"), State::ALL[id % State::ALL.len()])
            .with_prompt("Move the orders to a new table")
    };
    let reports: Vec<_> = (0..1000).map(report).collect();
    let fleet = Fleet::from_reports(reports.iter().map(|report| (report, now)), now);
    let mut view = FleetView::new();
    view.press(Key::Char('/'), &fleet);
    // Every agent fits this filter, which is the most work.
    let frames = [Key::Char('o'), Key::Backspace].repeat(100).into_iter().map(|key| {
        let took = seconds(|| (view.press(key, &fleet), view.lines(&fleet, &TimeZone::UTC, 132, 50)));
        (key == Key::Char('o')).then_some(took)
    });
    under("a key and its frame, filtering 1,000 agents", median(frames.flatten()) * 1e3, "ms", 16.0);
}

pub fn run(folder: &Path) -> Result {
    hooks(folder)?;
    filter();
    Ok(())
}
