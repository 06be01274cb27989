//! Work whose cost must follow its own size, and not that of the board or the batch around it.

use std::{fs, path::Path};

use mow_core::{Message, Timestamp, fleet::Host};
use mow_store::Machine;

use crate::{
    Result, fixtures,
    fleet::{Sleepers, agents},
    measure::{Started, costs, in_turns, mow, node},
};

fn ingest(folder: &Path) -> Result {
    let line = format!("{}\n", Message::commit_made(Timestamp::now(), &7.into(), "07-03", "a1b2c3d"));
    let mut cases = Vec::new();
    for count in [1, 10_000] {
        let root = folder.join(format!("ingest-{count}"));
        fixtures::project(&root, 12, 50)?;
        cases.push(Started { input: line.repeat(count).leak(), ..Started::new(&[mow()], "dashboard ingest -", &root) });
    }
    let took = in_turns(30, &cases)?;
    costs("`dashboard ingest -`, 10,000 lines, synced", took[1], ("one line", took[0]), 100.0);
    Ok(())
}

fn one_agent(folder: &Path) -> Result {
    let mut sleepers = Sleepers::default();
    let homes = [10, 1000].map(|count| (folder.join(format!("among-{count}")), count));
    for (home, count) in &homes {
        agents(home, *count, &mut sleepers)?;
    }
    for (verb, line) in [("mute", "claude:session-1"), ("show", "claude:session-5"), ("rename", "claude:session-2 api")]
    {
        let cases = homes.each_ref().map(|(home, _)| Started::new(&[mow()], &format!("agents {verb} {line}"), home));
        let took = in_turns(100, &cases)?;
        costs(&format!("`agents {verb}` by id, among 1,000"), took[1], ("among 10", took[0]), 3.0);
    }
    Ok(())
}

/// Each of the agents has edited `files` files of its own.
fn editors(home: &Path, count: usize, files: usize, sleepers: &mut Sleepers) -> Result {
    agents(home, count, sleepers)?;
    for (agent, file) in (0..count).flat_map(|agent| (0..files).map(move |file| (agent, file))) {
        let root = home.join(format!("project-{}", agent % 10));
        let payload = serde_json::json!({
            "hook_event_name": "PostToolUse", "session_id": format!("session-{agent}"), "cwd": root,
            "tool_name": "Write", "tool_input": {"file_path": root.join(format!("src/{agent}/{file}.rs"))}
        });
        let report = Host::Claude.report(&payload.to_string())?.ok_or("the payload was ignored")?;
        Machine::in_home(home).report(report.with_process(Some(sleepers.process(count - agent))))?;
    }
    Ok(())
}

fn status_line(folder: &Path) -> Result {
    let mut sleepers = Sleepers::default();
    let mut cases = Vec::new();
    for (count, files) in [(20, 3), (200, 1000)] {
        let home = folder.join(format!("editors-{count}"));
        editors(&home, count, files, &mut sleepers)?;
        cases.push(Started::new(&[mow()], "statusline --all --tmux", &home));
    }
    let took = in_turns(100, &cases)?;
    costs("`statusline --all`, 200 agents of 1,000 files each", took[1], ("20 agents of 3 files", took[0]), 5.0);
    Ok(())
}

fn own_events(folder: &Path) -> Result {
    let root = folder.join("events");
    fs::create_dir_all(root.join(".planning"))?;
    fs::write(root.join(".planning/dashboard-events.ndjson"), fixtures::log(12, 100_000))?;
    let took = node("events.mjs", &[&root.to_string_lossy()])?;
    for (name, ours) in ["foldEvents", "renderEvents"].into_iter().zip(&took[1..]) {
        costs(&format!("`{name}`, 100,000 events"), *ours, ("`renderDashboard` of the same in a file", took[0]), 2.0);
    }
    Ok(())
}

pub fn run(folder: &Path) -> Result {
    ingest(folder)?;
    one_agent(folder)?;
    own_events(folder)?;
    status_line(folder)
}
