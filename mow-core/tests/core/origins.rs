//! Which project each review record counts under, and how drift reads Markdown.

use mow_core::{
    TimeZone,
    reviews::{
        Calendar, Drift, Memory, PathHistory, ProjectReport, ProjectSettings, RecordsFile, Repository, SectionStatus,
        Tally, projects,
    },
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
    let mut memory = Memory::default();
    for (path, url) in present {
        let mut history = PathHistory::default();
        history.see(Repository::new(path, *url), Some(at(-1)), at(1));
        memory.add(path, history, true);
    }
    let files = tallies.iter().map(|(folder, tally)| RecordsFile::new(folder, tally));
    let all = projects(files, &memory, &ProjectSettings::default());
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

#[test]
fn two_remotes_at_one_path_are_two_projects() {
    let [first, second] =
        ["a", "b"].map(|remote| json!({"cwd": "/src/app", "repository": "/src/app", "remote": remote}));
    assert_eq!(counted(&[&[first, second]], &[]).len(), 2);
}

#[test]
fn a_folder_below_another_belongs_with_it_unless_that_is_a_home_folder() {
    let from = |cwd: &str| [json!({"cwd": cwd, "project": cwd.rsplit('/').next()})];
    let [web, shop, blog, home] = ["/Users/dev/shop/web", "/Users/dev/shop", "/Users/dev/blog", "/Users/dev"].map(from);
    assert_eq!(counted(&[&web, &shop, &blog, &home], &[]), ["blog 1", "dev 1", "shop 2"]);
}

#[test]
fn a_record_that_joins_the_line_before_it_counts_however_the_file_is_read() {
    let record = json!({"ts": at(0), "cwd": "/src/shop", "event": "verdict", "detail": {"verdict": "REVISE"}});
    let (calendar, text) =
        (Calendar::new(at(0), TimeZone::UTC), format!("{record}{record}\n{record}oops\n{record}{{\"ts"));
    for cut in 0..text.len() {
        let mut tally = Tally::new(&calendar);
        for piece in [&text[..cut], &text[cut..]] {
            tally.push(piece);
            tally.resolve();
        }
        let counted = json!(ProjectReport::new("", [&tally], &calendar))["verdicts"]["REVISE"].clone();
        assert_eq!((counted, tally.problems().1), (json!(4), 1), "{cut}");
    }
}

#[test]
fn a_pasted_section_is_synced_among_tags_and_under_any_heading() {
    let reference = "---\nname: a\n---\n## Scope\nRead it <!-- all\nof it -->\n- Then judge.\n";
    for agent in [
        "<rules>\n## Scope\nRead it\n- Then judge.\n</rules>\nYou are the lead.\n",
        "<role>\n  <rules kind=\"own\">\n## Scope\nRead it\n- Then judge.\n  </rules>\n</role>\n",
        "<role>\r\n    <rules>\r\n        ## Scope\r\n        Read it\r\n        - Then judge.\r\n    </rules>\r\n",
        "## Own\nFirst.\nScope\n---\nRead it\n- Then judge.\n\n<examples>\n## Examples\n",
        "## Scope\nRead it\n- Then judge.\n<rules>\nBe brief.\nBe kind.\n</rules>\n",
        "## Scope\nRead it\n- Then judge.\n\n---\n<rules>\nBe brief.\n## Own\n</rules>\n",
        "<rules>\nScope\n-----\nRead it\n- Then judge.\n\nOwn part\n--------\nMore.\n",
    ] {
        let drift = Drift::new([("lead-rules", reference)], [("lead-review", agent)], 70);
        assert_eq!(drift.pairs()[0].sections()[0].status(), SectionStatus::Synced, "{agent}");
    }
    let drift = Drift::new(
        [("lead-rules", reference), ("lead-more", "# Only this\n")],
        [("lead-review", "## Scope\nRead it\n\nThen sleep.\n")],
        70,
    );
    let section = &drift.pairs()[0].sections()[0];
    let differing =
        [section.lacking_lines(), section.added_lines()].map(|lines| (lines.len(), lines[0].number(), lines[0].text()));
    assert_eq!(differing, [(1, 7, "- Then judge."), (1, 4, "Then sleep.")]);
    assert_eq!(drift.notes(), ["_shared/lead-more.md has no \"## \" section, so nothing of it is compared"]);
}

#[test]
fn a_folder_with_only_summaries_has_as_many_plans_as_the_roadmap_says() {
    let table = "## Progress\n| Phase | Plans Complete | Status |\n|---|---|---|\n| 1. Cart | 1/3 | In Progress |\n";
    for (more, progress, current) in
        [("**Plans:** 3 plans\n", (1, 3), "1"), (table, (1, 3), "1"), ("**Plans:** TBD\n", (1, 1), "2")]
    {
        let mut planning = mow_core::planning::Planning::new();
        planning.read_roadmap(&format!("### Phase 2: Pay\n### Phase 1: Cart\n{more}"));
        let folder = planning.scan("01-cart", &["01-01-SUMMARY.md".to_owned()], |_| None).unwrap();
        planning.add_folder(folder);
        assert_eq!(planning.progress_of(&"1".parse().unwrap()), Some(progress));
        assert_eq!(planning.milestone().current_phase(), Some(&current.parse().unwrap()));
    }
}
