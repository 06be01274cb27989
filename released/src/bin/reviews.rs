//! Generates twelve weeks of sample review records, up to today, and serves the trends page on them.
//!
//! Arguments go to `mow serve`. With `--write DIR` it only writes the records.

use std::{error::Error, path::Path, process::ExitCode, time::Duration};

use mow_core::{Timestamp, json::Object, reviews::new_record};

const DAYS: u64 = 84;
const REVIEWERS: [&str; 4] = ["lead", "security", "tests", "design"];
const CLASSES: [&str; 4] = ["unused-import", "missing-null-check", "unused-import", "n-plus-one-query"];
/// Each project's name, reviews in ten days, and REVISE rate at the start and at the end.
const PROJECTS: [(&str, u64, u64, u64); 4] = [
    ("shop (sample)", 32, 50, 8),
    ("billing (sample)", 16, 38, 18),
    ("検索 (sample)", 11, 10, 38),
    ("docs (sample)", 2, 20, 20),
];

fn generate(root: &Path) -> Result<(), Box<dyn Error>> {
    // The same dice each time, so that the page looks the same.
    let mut state = 11_u64;
    let mut roll = |sides: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % sides
    };
    for (number, (project, pace, first_rate, last_rate)) in PROJECTS.into_iter().enumerate() {
        let reviews = DAYS * pace / 10;
        for review in 1..=reviews {
            let ts = Timestamp::now() - Duration::from_secs(86_400 * DAYS * (reviews - review) / reviews);
            let add = |event: &str, fields: &[(&str, &str)]| -> Result<(), Box<dyn Error>> {
                let own = [("project", project), ("session_id", "sample-data")];
                let fields: Object =
                    own.iter().chain(fields).map(|(key, value)| ((*key).to_owned(), (*value).into())).collect();
                mow_store::append_review(Some(root), &new_record(event, &format!("/sample/{number}"), ts, fields)?)?;
                Ok(())
            };
            let rate = (first_rate * (reviews - review) + last_rate * review) / reviews;
            let verdict = match roll(100) {
                dice if dice < rate => "REVISE",
                96.. => "BLOCK",
                86.. => "CONDITIONAL APPROVE",
                _ => "APPROVE",
            };
            let reviewer = REVIEWERS[roll(4) as usize];
            add("verdict", &[("reviewer", reviewer), ("verdict", verdict)])?;
            if verdict == "REVISE" {
                add("auto-fix-round", &[("round", "1")])?;
                add(
                    "auto-fix-applied",
                    &[("agent", "fixer"), ("success", if roll(6) > 0 { "true" } else { "false" })],
                )?;
                let overturned = roll(3) == 0;
                add(
                    "verdict",
                    &[("reviewer", "second opinion"), ("verdict", if overturned { "CHALLENGE" } else { "CONFIRM" })],
                )?;
                if overturned {
                    let class = CLASSES[roll(4) as usize];
                    add(
                        "finding-overturned",
                        &[("overturned_reviewer", reviewer), ("finding_class", class), ("finding", "sample")],
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, root] = &args[..]
        && flag == "--write"
    {
        return generate(Path::new(root)).map(|()| ExitCode::SUCCESS);
    }
    let root = tempfile::tempdir()?;
    generate(root.path())?;
    let serve = ["serve", "--port", "0", "--root", &root.path().to_string_lossy()].map(String::from);
    Ok(mow_cli::run(&[&serve, &args[..]].concat(), &mut mow_cli::Context::from_process()).into())
}
