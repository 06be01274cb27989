//! Each shape that real `.planning/` folders have.

use std::collections::BTreeMap;

use mow_core::{
    Board, Dashboard, Event,
    dashboard::Sources,
    planning::{PhaseFolder, Planning},
};

use crate::{at, id};

/// `STATE.md`, `ROADMAP.md`, and files in `phases/` as `folder/file`.
pub fn planning(files: &[(&str, &str)]) -> Planning {
    let mut planning = Planning::new();
    let mut folders = BTreeMap::<_, BTreeMap<String, String>>::new();
    for (path, text) in files {
        match path.split_once('/') {
            Some((folder, file)) => drop(folders.entry(folder).or_default().insert(file.into(), (*text).into())),
            None if *path == "STATE.md" => drop(planning.read_state(text)),
            None => drop(planning.read_roadmap(text)),
        }
    }
    for (name, files) in folders {
        let names: Vec<_> = files.keys().cloned().collect();
        planning.add_folder(planning.scan(name, &names, |file| files.get(file).cloned()).unwrap());
    }
    planning
}

pub fn rows_after(files: &[(&str, &str)], events: &[Event]) -> Vec<String> {
    let mut board = Board::new();
    board.replay(events);
    let dashboard = Dashboard::new(Sources::new(board, events.to_vec()).with_planning(planning(files)), at(5));
    let spell = |row: &mow_core::dashboard::Row| {
        let minutes = row.elapsed().map(|elapsed| format!("|{}m", elapsed.as_secs() / 60)).unwrap_or_default();
        format!("{}|{}|{}|{}|{}{minutes}", row.phase(), row.name(), row.state().name(), row.percent(), row.activity())
    };
    dashboard.rows().iter().map(spell).collect()
}

pub fn rows(files: &[(&str, &str)]) -> Vec<String> {
    rows_after(files, &[])
}

pub fn table(rows: &str) -> String {
    format!(
        "## Active Phases\n\n| Phase | Name | Status | Worker | Plans | Last Update |\n|---|---|---|---|---|---|\n{rows}\n"
    )
}

fn row(status: &str, updated: &str) -> String {
    rows(&[("STATE.md", &table(&format!("| 7 | Cart | {status} | w | 1/4 | {updated} |")))]).concat()
}

#[test]
fn the_tables_form_changes_nothing() {
    for text in [
        "## Active Phases\n| Phase | Name | Status | Plans |\n|:--|:-:|--:|---|\n| 7 | A\\|B | executing | 2/3 |\n",
        "\u{feff}## Active Phases\r\n| Phase | Name | Status | Plans |\r\n|-|-|-|-|\r\n| 7 | A\\|B | executing | 2/3 |\r\n",
        "### ACTIVE PHASES\nplans | STATUS | name | phase\n--- | --- | --- | ---\n2/3 | Executing | A\\|B | 7\n",
        "## Active Phases\n\nAs of today:\n\n| **Phase** | **Name** | Owner | **Status** | Worker | Plans |\n\n|---|---|---|---|---|---|\n\n| | | | | | |\n\n| **7** | **A\\|B** | x | **executing** | | 2/3 |\n",
        "## Active Phases\n| Phase | Name | Status | Plans |\n| Phase 7 | A\\|B | executing | 2/3\n| -- | -- | -- | -- |\n\n**Next:** 8 | 9\n",
        "```\n## Active Phases\n| Phase |\n| 1 |\n```\nSee ## Active Phases below.\n## Active Phases\n| Phase | Name | Status | Plans |\n| 7 | A\\|B | executing | 2/3 |\n~~~\n| 2 | x | executing | 1/1 |\n~~~\n<!--\n| 3 | x | executing | 1/1 |\n-->\n\n| Metric | Value |\n|---|---|\n| 4 | 5 |\n## Other\n| 9 | x | executing | 1/1 |\n",
    ] {
        assert_eq!(
            rows(&[("STATE.md", text)]).join("\n").replace("Phase 7", "7"),
            "7|A|B|running|67%|Executing",
            "{text}"
        );
        let problems = Planning::new().read_state(text);
        assert!(problems.is_empty(), "{text}: {problems:?}");
    }
}

#[test]
fn each_status() {
    let old = "2026-02-20T08:05:00Z";
    assert_eq!(row("not started", old), "");
    assert_eq!(row("executing (planning)", "--"), "7|Cart|running|25%|Executing (planning)");
    assert_eq!(row("executing", old), "7|Cart|stalled|25%|Executing|120m");
    assert_eq!(row("blocked (7,8)", old), "7|Cart|blocked|25%|waits on 7, 8|120m");
    assert_eq!(row("Blocked (7-10)", old), "7|Cart|blocked|25%|waits on 7-10|120m");
    assert_eq!(row("blocked (no keys)", old), "7|Cart|blocked|25%|Blocked (no keys)|120m");
    assert_eq!(row("failed", old), "7|Cart|failed|25%|Failed|120m");
    assert_eq!(row("✅ Complete", old), "7|Cart|complete|100%|Complete");
    assert_eq!(row("On Ice", old), "7|Cart|other|25%|On Ice|120m");
}

#[test]
fn last_update_is_a_time_a_date_or_the_latest_past_time_of_day() {
    assert_eq!(row("executing", "10:02"), "7|Cart|running|25%|Executing|3m");
    assert_eq!(row("executing", "10:06"), "7|Cart|stalled|25%|Executing|1439m");
    assert_eq!(row("executing", "2026-02-20"), "7|Cart|running|25%|Executing|605m");
    assert_eq!(row("executing", "2026-02-18"), "7|Cart|stalled|25%|Executing|3485m");
}

#[test]
fn events_give_the_activity_and_the_time() {
    let state = table("| 7 | Cart | executing | w | 1/4 | 2026-01-01 |");
    let event = |kind, detail, minute| Event::new(kind, at(minute)).with_phase(Some(id("07"))).with_detail(detail);
    let after = |events: &[Event]| rows_after(&[("STATE.md", &state)], events).concat();
    let (started, blocked) = (event("plan_started", "07-03", 1), event("blocker", "no keys", 2));
    assert_eq!(after(&[started.clone(), event("ack", "", 4)]), "7|Cart|running|25%|Executing 07-03|4m");
    assert_eq!(after(&[started.clone(), event("input_needed", "?", 3)]), "7|Cart|waiting|25%|Awaiting input|2m");
    assert_eq!(
        after(&[started.clone(), event("error", "!", 3), event("dismiss", "", 4)]),
        "7|Cart|running|25%|Executing 07-03|4m"
    );
    assert_eq!(after(std::slice::from_ref(&blocked)), "7|Cart|blocked|25%|Blocked|3m");
    assert_eq!(after(&[blocked, event("task_claimed", "2", 4)]), "7|Cart|running|25%|Task 2|1m");
    assert_eq!(after(&[started, event("phase_complete", "", 4)]), "7|Cart|complete|100%|Complete|3m");
}

#[test]
fn what_cannot_be_read_is_named_with_its_line_and_the_rest_shows() {
    let text =
        table("| soon | A | executing |\n| 8 | B | executing | w | lots | 01/02/2026 |\n| 999.1 | Idea | executing |");
    let problems: Vec<_> =
        Planning::new().read_state(&text).iter().map(|problem| problem.to_string()[..14].to_owned()).collect();
    assert_eq!(problems, ["line 5: \"soon\"", "line 6: \"lots\"", "line 6: \"01/02"]);
    assert_eq!(rows(&[("STATE.md", &text)]), ["8|B|running|0%|Executing"]);
}

#[test]
fn with_no_table_or_an_empty_one_each_folder_with_work_is_a_row() {
    for state in ["# State", &table("")] {
        let found = rows(&[
            ("STATE.md", state),
            ("ROADMAP.md", "- [ ] **Phase 7: The Cart** - goal"),
            ("06-80-20-split/06-01-PLAN.md", ""),
            ("06-80-20-split/06-01-SUMMARY.md", ""),
            ("07-cart/07-CONTEXT.md", ""),
            ("07.10-fix/07.10-RESEARCH.md", ""),
            ("07.10-fix/07.10-CONTEXT.md", ""),
            ("SHOP-07.2-tax/PLAN.md", ""),
            ("08-empty/.gitkeep", ""),
            ("09-blank/09-STATUS.md", ""),
            ("999.1-idea/999.1-CONTEXT.md", ""),
        ]);
        let wanted = [
            "06|80 20 Split|complete|100%|Complete",
            "7|The Cart|running|0%|Discussing",
            "SHOP-07.2|Tax|running|0%|Planned",
            "07.10|Fix|running|0%|Researching",
        ];
        assert_eq!(found, wanted);
    }
}

fn progress(files: &[(&str, &str)]) -> String {
    let paths: Vec<_> = files.iter().map(|(file, _)| format!("07-cart/{file}")).collect();
    let state = table("| 7 | Cart | executing | w | 9/8 | |");
    let all: Vec<_> =
        paths.iter().zip(files).map(|(path, (_, text))| (&**path, *text)).chain([("STATE.md", &*state)]).collect();
    rows(&all)[0].split('|').nth(3).unwrap().to_owned()
}

#[test]
fn progress_comes_from_the_status_file_then_the_plans_then_the_cell() {
    let status = "## Plan Progress\n| Plan | Status |\n|---|---|\n| 07-01 | Complete |\n| 07-02 | in progress |\n| 07-03 | incomplete |\n| 07-04 | |";
    assert_eq!(progress(&[("07-STATUS.md", status), ("07-01-PLAN.md", "")]), "25%");
    assert_eq!(
        progress(&[("07-STATUS.md", "## Plan Progress\n| Plan | Status |\n|---|---|\n"), ("07-01-PLAN.md", "")]),
        "0%"
    );
    assert_eq!(progress(&[("07-STATUS.md", "")]), "100%");
}

#[test]
fn a_plan_is_complete_when_a_summary_has_its_number() {
    let half = |plan, summary| progress(&[(plan, ""), (summary, ""), ("07-09-PLAN.md", "")]);
    assert_eq!(half("07-01-PLAN.md", "07-01-SUMMARY.md"), "50%");
    assert_eq!(half("7-01-PLAN.md", "07-1-summary.MD"), "50%");
    assert_eq!(half("07-05b-PLAN.md", "07-05b-SUMMARY.md"), "50%");
    assert_eq!(half("07-PLAN-01-api.md", "07-01-SUMMARY.md"), "50%");
    assert_eq!(half("07-PLAN-01-api.md", "07-SUMMARY-01.md"), "50%");
    assert_eq!(half("PLAN-01.md", "SUMMARY-01.md"), "50%");
    assert_eq!(half("PLAN.md", "SUMMARY.md"), "50%");
    assert_eq!(half("07-05b-PLAN.md", "07-05-SUMMARY.md"), "0%");
    assert_eq!(
        progress(&[
            ("07-01-PLAN.md", ""),
            ("07-01-SUMMARY.md", ""),
            ("07-02-SUMMARY.md", ""),
            ("07-03-PLAN.md", ""),
            ("07-PLAN-REVIEW.md", "")
        ]),
        "50%"
    );
}

#[test]
fn front_matter_can_supersede_a_plan_or_block_a_summary() {
    let with =
        |plan, summary| progress(&[("07-01-PLAN.md", ""), ("07-01-SUMMARY.md", summary), ("07-02-PLAN.md", plan)]);
    assert_eq!(with("---\nstatus: \"Superseded\"\n---\n", ""), "100%");
    assert_eq!(with("", "---\r\nstatus: blocked # for now\r\n---\r\n"), "0%");
    assert_eq!(with("---\nold:\n  status: superseded\n---\nstatus: superseded", "status: blocked"), "50%");
}

fn milestone(state: &str, roadmap: &str) -> String {
    let mut planning = planning(&[("STATE.md", state), ("ROADMAP.md", roadmap)]);
    planning.add_archived(id("2"));
    let milestone = planning.milestone();
    let current = milestone.current_phase().map(ToString::to_string).unwrap_or_default();
    format!("{}/{} at {current}", milestone.completed_phases(), milestone.total_phases())
}

#[test]
fn a_phase_is_a_checklist_line_or_a_heading_and_counts_once() {
    let roadmap = "- [x] **Phase 7: A** - a\n* [X] Phase 8 — B\n- [ ] Phase 9: C\n- [ ] Phase 999: Idea\nSee Phase 20: no.\n```\n## Phase 21: no\n```\n\
        ### Phase 07: A\n#### Phase 10 - Move to v2.0\n**Goal:** x\n**Status:** Complete\n## Phase 11: E\n**Status:** Not complete\n## Notes\n**Status:** Complete\n## Phase 12 notes\n";
    assert_eq!(milestone("", roadmap), "3/5 at 9");
}

#[test]
fn the_current_milestone_is_named_else_marked_else_all_that_is_not_archived() {
    let roadmap = |title: &str| {
        format!(
            "<details>\n<summary>✅ v1.0 First</summary>\n\n- [x] Phase 1: A\n</details>\n\n## v1.05 Odd\n- [x] Phase 2: B\n\n{title}\n- [x] Phase 7: C\n- [ ] Phase 8: D\n\
             ## Phase Details\n### Phase 1: A\n### Phase 8: D\n## v1.10 Later\n- [ ] Phase 9: E\n## Backlog\n### Phase 30: Maybe\n"
        )
    };
    for title in [
        "### 🚧 v1.1 Name",
        "## v1.1 Name (In Progress)",
        "## Current Milestone: v1.1 — Name",
        "<summary>🔄 v1.1</summary>",
    ] {
        assert_eq!(milestone("", &roadmap(title)), "1/2 at 8", "{title}");
    }
    assert_eq!(milestone("---\nmilestone: v1.10\n---", &roadmap("## 🚧 v1.1")), "0/1 at 9");
    assert_eq!(milestone("**Milestone:** v1.0 First", &roadmap("## 🚧 v1.1")), "1/2 at 8");
    assert_eq!(milestone("**Milestone:** v1.0 First", &roadmap("## v1.1")), "1/1 at ");
    assert_eq!(milestone("milestone: v7.7", &roadmap("## v1.1")), "1/3 at 8");
}

#[test]
fn numbers_may_start_again_in_a_new_milestone() {
    let roadmap = "## v1.0 (Shipped)\n- [x] Phase 1: Old\n## v2.0 (Current)\n- [ ] Phase 1: New\n";
    assert_eq!(milestone("", roadmap), "0/1 at 1");
    assert_eq!(rows(&[("ROADMAP.md", roadmap), ("01-x/01-01-PLAN.md", "")]), ["1|New|running|0%|Planned"]);
}

#[test]
fn a_line_or_a_column_that_would_be_misread_is_named() {
    let coloured = Planning::new().read_roadmap("# Roadmap\n\x1b[1m- [x] Phase 7: Cart\x1b[0m");
    assert_eq!(coloured[0].to_string(), "line 2: it starts with a control character, such as a colour code");
    let status = |_: &str| Some("## Plan Progress\n| Plan | State |\n| 07-01 | complete |".to_owned());
    let folder = PhaseFolder::scan("07-cart", &["07-STATUS.md".into()], status).unwrap();
    assert_eq!(folder.problems()[0].1.to_string(), "line 2: the Plan Progress table has no Status column");
}

#[test]
fn an_unknown_status_does_not_hide_the_latest_activity() {
    let started = Event::new("plan_started", at(4)).with_phase(Some(id("7"))).with_detail("07-03");
    let rows = rows_after(&[("STATE.md", &table("| 7 | Cart | In progress | w | 1/4 | |"))], &[started]);
    assert_eq!(rows, ["7|Cart|other|25%|In progress: Executing 07-03|1m"]);
}

#[test]
fn a_phases_name_has_no_count_of_plans_and_no_date() {
    let lines = [
        ("Cart (4/4 plans) -- completed 2026-02-20", "Cart"),
        ("Cart (3 plans) — completed 2026-02-20", "Cart"),
        ("Cart (1/1 plan)", "Cart"),
        ("Cart (2 currencies)", "Cart (2 currencies)"),
    ];
    for (title, name) in lines {
        let mut planning = Planning::new();
        planning.read_roadmap(&format!("- [x] Phase 7: {title}\n"));
        assert_eq!(planning.name_of(&id("7")), Some(name), "{title}");
    }
}
