//! The projects that the benchmarks run on.

use std::{fs, path::Path};

use mow_core::{Event, Timestamp};

use crate::Result;

/// A log in which one event in ten raises a pin.
pub fn log(phases: usize, events: usize) -> String {
    let event = |index: usize| {
        let kind = if index % 10 == 9 { "input_needed" } else { "commit_made" };
        let event = Event::new(kind, Timestamp::now()).with_phase(Some(phase(index % phases).into()));
        format!("{}\n", event.with_detail(&format!("{:07x}", index * 7919)).to_json())
    };
    (0..events).map(event).collect()
}

/// Phase 999 is the backlog.
fn phase(index: usize) -> u32 {
    index as u32 + if index < 998 { 1 } else { 2 }
}

/// A table, a roadmap, and for each phase a folder with a status file, four plans and two summaries.
pub fn project(root: &Path, phases: usize, events: usize) -> Result {
    let planning = root.join(".planning");
    let mut state = "# State\n\n## Active Phases\n\n| Phase | Name | Status | Worker | Plans | Last Update |\n|---|---|---|---|---|---|\n".to_owned();
    let mut roadmap = "# Roadmap\n\n### v1.1 Checkout (In Progress)\n\n".to_owned();
    for id in (0..phases).map(phase) {
        let name = ["State Coherence", "検索の改善", "Live Feedback"][id as usize % 3];
        state += &format!("| {id} | {name} | executing | w{id} | 2/4 | 2026-02-20T10:00:00Z |\n");
        roadmap += &format!("- [ ] **Phase {id}: {name}** - What it is for\n");
        let folder = planning.join(format!("phases/{id:02}-work"));
        fs::create_dir_all(&folder)?;
        let mut status =
            "## Plan Progress\n\n| Plan | Status | Started | Duration | Commit | Tasks |\n|---|---|---|---|---|---|\n"
                .to_owned();
        for plan in 1..=4 {
            status += &format!(
                "| {id:02}-0{plan} | {} | 10:00 | 4min | a1b2c3d | 3/3 |\n",
                if plan <= 2 { "complete" } else { "not started" }
            );
            for kind in &["PLAN", "SUMMARY"][..if plan <= 2 { 2 } else { 1 }] {
                fs::write(folder.join(format!("{id:02}-0{plan}-{kind}.md")), "---\nwave: 1\n---\n")?;
            }
        }
        fs::write(folder.join(format!("{id:02}-STATUS.md")), status)?;
    }
    fs::write(planning.join("STATE.md"), state)?;
    fs::write(planning.join("ROADMAP.md"), roadmap)?;
    fs::write(planning.join("config.json"), r#"{"workflow": {"auto_advance": true}}"#)?;
    fs::write(planning.join("dashboard-events.ndjson"), log(phases, events))?;
    // This saves the board and its checkpoint, as any real project has them.
    mow_store::Project::find(root)
        .with_machine(mow_store::Machine::in_home(root))
        .prune_events(events, &mut Vec::new())?;
    Ok(())
}
