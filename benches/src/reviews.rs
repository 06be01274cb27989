//! A million review records in 200 projects.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
    time::Duration,
};

use mow_core::{Timestamp, reviews::Calendar, time};
use mow_store::Reviews;

use crate::{
    Result,
    measure::{bare, faster, median, mow, on_path, output, peak_megabytes, repository, seconds, under},
};

const PROJECTS: usize = 200;
const EACH: usize = 5000;

/// Records are spread over a year, and seven in ten are verdicts.
fn record(project: usize, index: usize) -> String {
    let ts = time::format(Timestamp::now() - Duration::from_secs(((EACH - index) * 365 * 86_400 / EACH) as u64));
    let (event, detail) = match index % 10 {
        0 => ("command-invoked", r#"{"command":"/review src/checkout/cart.ts"}"#.to_owned()),
        1 => ("auto-fix-round", r#"{"round":1}"#.to_owned()),
        2 => ("auto-fix-applied", r#"{"agent":"fixer","success":true}"#.to_owned()),
        _ => {
            let verdict =
                ["APPROVE", "REVISE", "APPROVE", "CONDITIONAL APPROVE", "BLOCK", "CONFIRM", "APPROVE"][index % 7];
            ("verdict", format!(r#"{{"reviewer":"reviewer-{}","verdict":"{verdict}"}}"#, index / 10 % 6))
        }
    };
    let session = format!("0b9f6c1e-42d7-4c55-9a3e-{:012x}", index / 20);
    let place = format!(r#""project":"project-{project}","cwd":"/home/dev/src/project-{project}""#);
    format!(
        r#"{{"schema_version":"1","ts":"{ts}","session_id":"{session}",{place},"event":"{event}","command":"review","detail":{detail}}}"#
    ) + "\n"
}

pub fn run(root: &Path) -> Result {
    let folder = |project| root.join(format!("-home-dev-src-project-{project}/memory"));
    for project in 0..PROJECTS {
        fs::create_dir_all(folder(project))?;
        let mut file = File::create(folder(project).join("squad-metrics.jsonl"))?;
        file.write_all((0..EACH).map(|index| record(project, index)).collect::<String>().as_bytes())?;
        file.sync_all()?;
    }

    let args = ["reviews", "--json", "--root", "."];
    let mut pairs = Vec::new();
    for _ in 0..5 {
        let (mut ours, mut theirs) = (Ok(String::new()), Ok(String::new()));
        let mut peer = bare(on_path("node")?, root);
        peer.arg(repository().join("benches/node/reviews.mjs"));
        pairs.push([seconds(|| ours = output(bare(mow(), root).args(args))), seconds(|| theirs = output(&mut peer))]);
        if !ours?.contains(&format!("\"overall\":{{\"verdicts\":{}", theirs?.trim())) {
            return Err("mow and its peer count differently".into());
        }
    }
    let [ours, theirs] = [0, 1].map(|side| median(pairs.iter().map(|pair| pair[side])));
    faster(
        "`reviews --json`, 1,000,000 records in 200 projects, whole process",
        ours,
        ("`readline` and `JSON.parse`", theirs),
        5.0,
    );
    under("the same, private memory", peak_megabytes(root, &args)?, "MB", 50.0);

    let calendar = Calendar::new(Timestamp::now(), mow_store::system_zone());
    let mut reviews = Reviews::new([root.to_owned()]);
    let cold = median((0..3).map(|_| seconds(|| Reviews::new([root.to_owned()]).refresh(&calendar))));
    reviews.refresh(&calendar);
    let mut refreshes = Vec::new();
    for project in 0..100 {
        File::options()
            .append(true)
            .open(folder(project).join("squad-metrics.jsonl"))?
            .write_all(record(project, EACH - 1).as_bytes())?;
        let counted = seconds(|| reviews.refresh(&calendar));
        let report = reviews.refresh(&calendar);
        refreshes.push([counted, counted + seconds(|| report.to_json_text())]);
    }
    let [counted, written] = [0, 1].map(|side| median(refreshes.iter().map(|pair| pair[side])));
    faster("a refresh after one new line", counted, ("the cold read", cold), 100.0);
    faster("the same, with the whole JSON reply written out", written, ("the cold read", cold), 100.0);
    Ok(())
}
