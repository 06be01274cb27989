//! Calls inside one process: from Node beside npm's usual packages, and from Rust beside `ajv` and itself.

use std::{fs, path::Path};

use mow_core::{Message, TimeZone, Timestamp};
use mow_render::ColorLevel;
use mow_store::{Machine, Project};

use crate::{
    Result, fixtures,
    measure::{costs, faster, median, node, per_call, seconds},
};

pub fn run(folder: &Path) -> Result {
    let works = [
        ("`renderBanner`, CJK and emoji", 15.0),
        ("`renderSummaryRow`, CJK and emoji", 15.0),
        ("`renderBanner`, ASCII", 1.0),
        ("`renderSummaryRow`, ASCII", 1.0),
    ];
    for ((work, target), pair) in works.into_iter().zip(node("render.mjs", &[])?.chunks(2)) {
        faster(&format!("{work}, from Node"), pair[0], ("`chalk`, `string-width`, `cli-truncate`", pair[1]), target);
    }

    let text = Message::plan_complete(Timestamp::now(), &7.into(), "07-03", "a1b2c3d", 4).to_string();
    let ours = per_call("validate", folder)?;
    faster("validating a message in Rust", ours, ("`JSON.parse` and `ajv`", node("validate.mjs", &[&text])?[0]), 2.0);

    const SCALES: [usize; 3] = [1, 10, 100];
    let root = |scale: usize| folder.join(scale.to_string());
    SCALES.into_iter().try_for_each(|scale| fixtures::project(&root(scale), 12 * scale, 100 * scale))?;
    // The sizes take turns, so that a change in the machine's speed falls on all.
    let round = |_| SCALES.into_iter().map(|scale| render_and_prune(&root(scale), scale)).collect::<Result<Vec<_>>>();
    let rounds = (0..41).map(round).collect::<Result<Vec<_>>>()?;
    for (index, work) in ["a render", "a prune"].into_iter().enumerate() {
        let took = |size: usize| median(rounds.iter().map(|round| round[size][index]));
        for (size, scale) in SCALES.into_iter().enumerate().skip(1) {
            costs(&format!("{work} at {scale}× the phases and events"), took(size), ("at 1×", took(0)), scale as f64);
        }
    }
    Ok(())
}

/// The seconds that each takes, from the files to the painted lines or the synced log.
fn render_and_prune(root: &Path, scale: usize) -> Result<[f64; 2]> {
    let project = Project::find(root).with_machine(Machine::in_home(root));
    fs::write(project.events_file(), fixtures::log(12 * scale, 100 * scale))?;
    let render = || {
        let lines = mow_render::dashboard(&project.dashboard(Timestamp::now(), &mut Vec::new()), &TimeZone::UTC, 80);
        lines.iter().map(|line| line.paint(ColorLevel::Ansi256)).collect::<String>()
    };
    render();
    let mut pruned = Ok(None);
    let took = [seconds(render), seconds(|| pruned = project.prune_events(50, &mut Vec::new()))];
    Ok(pruned.map(|_| took)?)
}
