//! Which project each review record counts under, and how drift reads Markdown.

use std::collections::HashMap;

use mow_core::{
    TimeZone,
    reviews::{Calendar, Drift, ProjectReport, RecordsFile, Repository, SectionStatus, Tally, projects},
};
use serde_json::{Value, json};

use crate::at;

/// Each project's label and count. A file is named by its first record's folder, and `present` lists the repositories that exist.
fn counted(files: &[&[Value]], present: &[(&str, Option<&str>)]) -> Vec<String> {
    let calendar = Calendar::new(at(0), TimeZone::UTC);
    let tally = |records: &&[Value]| {
        let mut tally = Tally::new(&calendar);
        for mut record in records.iter().cloned() {
            (record["ts"], record["event"], record["detail"]) =
                (json!(at(0)), json!("verdict"), json!({"verdict": "REVISE"}));
            tally.push(&format!("{record}\n"));
        }
        (records[0]["cwd"].as_str().unwrap().replace('/', "-"), tally)
    };
    let tallies: Vec<_> = files.iter().map(tally).collect();
    let found: HashMap<_, _> =
        present.iter().map(|(path, url)| ((*path).to_owned(), Repository::new(path, *url))).collect();
    let all = projects(tallies.iter().map(|(folder, tally)| RecordsFile::new(folder, tally).with_repositories(&found)));
    let spell = |project| {
        format!(
            "{} {}",
            mow_core::reviews::Project::label(project),
            json!(ProjectReport::of(project, &calendar))["verdicts"]["REVISE"]
        )
    };
    let mut lines: Vec<_> = all.iter().map(spell).collect();
    lines.sort();
    lines
}

#[test]
fn a_path_that_two_repositories_have_used_is_two_projects() {
    let [shop, blog] = ["/src/shop", "/src/blog"].map(|path| json!({"cwd": "/src/hotfix", "repository": path}));
    assert_eq!(counted(&[&[shop.clone(), blog, shop]], &[]), ["blog 1", "shop 2"]);
    let alike = [json!({"cwd": "/src/shop/api", "repository": "/src/shop"}), json!({"cwd": "/src/shop-api"})];
    assert_eq!(counted(&[&alike], &[("/src/shop-api", None)]), ["shop 1", "shop-api 1"]);
}

#[test]
fn records_from_a_folder_that_is_gone_stay_with_their_project_unless_two_could_own_them() {
    let from = |cwd: &str, project: &str| [json!({"cwd": cwd, "project": project})];
    let [own, beside, below] = [from("/src/shop", "shop"), from("/src/shop-fix", "shop"), from("/src/shop/old", "old")];
    assert_eq!(counted(&[&own, &beside, &below], &[("/src/shop", None)]), ["shop 3"]);
    let lines = counted(&[&own, &beside, &from("/work/shop", "shop")], &[("/src/shop", None), ("/work/shop", None)]);
    assert_eq!(lines[0], "shop (a removed folder, which 2 projects could own) 1");
}

#[test]
fn a_moved_repository_is_one_project_and_a_port_makes_no_other_remote() {
    let [before, after] = ["/old/shop", "/new/shop"].map(|path| [json!({"cwd": path, "repository": path})]);
    assert_eq!(counted(&[&before, &after], &[("/new/shop", None)]), ["shop 2"]);
    let spelled = |url| Repository::new("/src/shop", Some(url));
    assert_eq!(spelled("ssh://git@example.test:2222/team/shop.git"), spelled("git@example.test:team/shop"));
    assert_eq!(spelled("git@example.test:shop.git"), spelled("https://example.test/shop"));
}

#[test]
fn drift_reads_headings_as_markdown_does() {
    let reference = "## Café\nWrite `<!--` first.\n## Verdicts\nGive one. -->\n";
    let agent =
        "<role>\n  ## CAFE\u{301} ##\nWrite `<!--` first.\n\n---\n## Verdicts\nGive one. -->\n# Its own part\nMore.\n";
    let drift = Drift::new([("lead-rules", reference)], [("lead-review", agent)], 70);
    assert_eq!(
        drift.pairs()[0].sections().iter().map(|it| it.status()).collect::<Vec<_>>(),
        [SectionStatus::Synced; 2]
    );
    let twice =
        Drift::new([("lead-rules", reference), ("qa-rules", "")], [("lead-review", "## Verdicts\n## verdicts\n")], 70);
    assert_eq!(
        twice.notes(),
        ["_shared/qa-rules.md matches no agent", "lead-review.md has the heading \"verdicts\" twice"]
    );
}
