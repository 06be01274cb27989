//! Calls inside one process: from Node beside npm's usual packages, and from Rust beside `ajv` and itself.

use std::{fs, hint::black_box, path::Path};

use mow_core::{
    Message, TimeZone, Timestamp,
    message::{Strictness, validate},
};
use mow_render::ColorLevel;
use mow_store::Project;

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
    validate(&text, Strictness::Strict).kind()?;
    let ours = per_call(100_000, || validate(black_box(&text), Strictness::Strict));
    faster("validating a message in Rust", ours, ("`JSON.parse` and `ajv`", node("validate.mjs", &[&text])?[0]), 2.0);

    let mut times = Vec::new();
    for scale in [1, 10, 100] {
        let (root, phases, events) = (folder.join(scale.to_string()), 12 * scale, 100 * scale);
        fixtures::project(&root, phases, events)?;
        let project = Project::find(&root);
        let render = per_call(100 / scale, || {
            let dashboard = project.dashboard(Timestamp::now(), &mut Vec::new());
            mow_render::dashboard(&dashboard, &TimeZone::UTC, 80)
                .iter()
                .map(|line| line.paint(ColorLevel::Ansi256))
                .collect::<String>()
        });
        let mut prunes = Vec::new();
        for _ in 0..15 {
            fs::write(project.events_file(), fixtures::log(phases, events))?;
            let mut pruned = Ok(None);
            prunes.push(seconds(|| pruned = project.prune_events(50, &mut Vec::new())));
            pruned?;
        }
        times.push((scale, [render, median(prunes)]));
    }
    for (index, work) in ["a render", "a prune"].into_iter().enumerate() {
        for (scale, took) in &times[1..] {
            costs(
                &format!("{work} at {scale}× the phases and events"),
                took[index],
                ("at 1×", times[0].1[index]),
                *scale as f64,
            );
        }
    }
    Ok(())
}
