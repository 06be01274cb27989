//! The shapes of public projects' planning folders, and of Mowism's own files.

use mow_core::{Dashboard, Event, dashboard::Sources};
use serde_json::json;

use crate::{
    at, id,
    planning::{planning, rows, rows_after, table},
};

const DONE: [(&str, &str); 2] = [("07-cart/07-01-PLAN.md", ""), ("07-cart/07-01-SUMMARY.md", "")];
const HUMAN: (&str, &str) = (
    "07-cart/07-VERIFICATION.md",
    "---\r\nStatus: \"human_needed\"\r\nhuman_verification:\r\n  - test: a\r\n    expected: b\r\n  - test: c\r\n---\r\n",
);
const GAPS: (&str, &str) = ("07-cart/07-VERIFICATION.md", "---\nstatus: gaps_found\n---\n");
const TICKED: (&str, &str) = ("ROADMAP.md", "- [x] **Phase 7: Cart**\n");

fn dashboard(files: &[(&str, &str)]) -> Dashboard {
    Dashboard::new(Sources::default().with_planning(planning(files)), at(5))
}

/// `state percent`, of the only row.
fn standing(files: &[(&str, &str)]) -> String {
    let dashboard = dashboard(files);
    dashboard.rows().iter().map(|row| format!("{} {}", row.state().name(), row.percent())).collect()
}

fn done_of(roadmap: &str, more: &[(&str, &str)]) -> (usize, usize) {
    let milestone = planning(&[&[("ROADMAP.md", roadmap)], more].concat()).milestone();
    (milestone.completed_phases(), milestone.total_phases())
}

#[test]
fn a_phase_waits_for_its_verification_until_a_person_has_given_it() {
    let with = |more: &[(&str, &str)]| standing(&[&DONE, more].concat());
    assert_eq!(
        [with(&[HUMAN]), with(&[GAPS]), with(&[GAPS, ("07-cart/07-02-PLAN.md", "")])],
        ["waiting 100%", "blocked 100%", "running 50%"]
    );
    assert_eq!(with(&[HUMAN, ("07-cart/07-HUMAN-UAT.md", "---\nstatus: partial\n---\n")]), "waiting 100%");
    for settled in
        [[HUMAN, TICKED], [GAPS, TICKED], [HUMAN, ("07-cart/07-HUMAN-UAT.md", "---\nstatus: resolved\n---\n")]]
    {
        assert_eq!(with(&settled), with(&[]), "{settled:?}");
        assert!(dashboard(&[&DONE[..], &settled].concat()).attention().is_empty());
    }
    let waiting = json!(dashboard(&[&DONE[..], &[HUMAN]].concat()));
    assert_eq!((&waiting["attention"][0]["kind"], &waiting["pinned"]), (&json!("verification"), &json!([])));
    assert!(waiting["attention"][0]["detail"].as_str().unwrap().contains('2'));
    assert_eq!([&DONE[..], &[DONE[0], DONE[1], HUMAN]].map(|files| done_of("- [ ] Phase 7: Cart\n", files).0), [1, 0]);
}

#[test]
fn plans_count_once_wherever_they_lie() {
    for (names, wanted) in [
        ("plans/PLAN-01.md plans/SUMMARY-01.md plans/PLAN-02.md", (1, 2)),
        ("01-plan/PLAN.md 01-plan/SUMMARY.md 02-plan/PLAN.md 03-plan/PLAN.md", (1, 3)),
        ("07-01-PLAN.md plans/PLAN-01.md 07-PLAN-INDEX.md", (0, 1)),
        ("07-01-SUMMARY.md 07-02-SUMMARY.md", (2, 2)),
        ("07-01-SUMMARY.md 07-02-PLAN.md", (0, 1)),
    ] {
        let paths: Vec<_> = names.split(' ').map(|name| format!("07-cart/{name}")).collect();
        let files: Vec<_> = paths.iter().map(|path| (path.as_str(), "")).collect();
        assert_eq!(planning(&files).progress_of(&id("7")), Some(wanted), "{names}");
    }
}

#[test]
fn only_the_roadmap_makes_a_folder_a_milestones_phase() {
    let roadmap = ("ROADMAP.md", "### Phase 2-01: Cart\n### Phase 8: 24/7 Support\n");
    for folder in ["02-01-cart", "SHOP-02-01-cart"] {
        let found =
            rows(&[roadmap, (&format!("{folder}/02-01-03-PLAN.md"), ""), ("08-24-7-support/08-01-PLAN.md", "")]);
        assert!(found[0].starts_with("8|24/7 Support|") && found[1].starts_with("2-01|Cart|"), "{found:?}");
    }
    let planning = planning(&[(
        "ROADMAP.md",
        "- ✅ **v1.0 Start** (shipped 2026-01-01)\n### 🚧 v2.0 Shop\n- [ ] Phase 7: Cart\n",
    )]);
    assert_eq!(["v1.0-phases", "v2.0-phases"].map(|folder| planning.is_live(folder)), [false, true]);
}

#[test]
fn the_roadmap_says_done_in_many_ways() {
    let progress = |row: &str| {
        format!("### Phase 7: Cart\n## Progress\n| Phase | Milestone | Plans Complete | Status |\n|-|-|-|-|\n{row}\n")
    };
    assert_eq!(done_of(&progress("| 7. Cart | 2/2 | Complete | 2026-01-01 |"), &[]), (1, 1));
    assert_eq!(done_of(&progress("| 7. Cart | v1.0 | 0/2 | Not started |"), &[]), (0, 1));
    assert_eq!(done_of(&progress("| 7. Cart | v1.0 | 0/2 | Not started |"), &DONE), (1, 1));
    assert_eq!(
        done_of("- [ ] ~~**Phase 6: Old**~~\n- [x] ~~**Phase 7: Cart**~~\n- [ ] **Phase 8: Pay**\n", &[]),
        (1, 2)
    );
    let marked = "### Phase 7: Cart ✅ COMPLETE\n### Phase 7.1: Fix (INSERTED)\n";
    assert_eq!(done_of(marked, &[]), (1, 2));
    assert_eq!(
        ["7", "7.1"].map(|phase| planning(&[("ROADMAP.md", marked)]).name_of(&id(phase)).unwrap().to_owned()),
        ["Cart", "Fix"]
    );
}

#[test]
fn mowisms_stale_words_lose_to_what_is_known() {
    let state = table(
        "| 7 | Cart | complete | | | |\n| 8 | Pay | failed | | | |\n| 9 | Ship | blocked (7,8) | | | |\n| 10 | Mail | blocked (7) | | | |",
    );
    let event = |kind, phase| Event::new(kind, at(4)).with_phase(Some(id(phase))).with_detail(kind);
    let events = [event("blocker", "7"), event("error", "8"), event("input_needed", "8")];
    let found = rows_after(&[("STATE.md", &state)], &events).join("\n");
    assert!(
        found.contains("8|Pay|failed|") && found.contains("waits on 8\n") && found.to_lowercase().ends_with("ready"),
        "{found}"
    );
    let dashboard =
        Dashboard::new(Sources::from_events(events).with_planning(planning(&[("STATE.md", &state)])), at(5));
    assert_eq!(dashboard.alerts().iter().map(|pin| pin.detail()).collect::<Vec<_>>(), ["error", "input_needed"]);

    let status = ("07-cart/07-STATUS.md", "## Plan Progress\n| Plan | Status |\n|-|-|\n| 07-01 | not started |\n");
    assert_eq!(planning(&[DONE[0], DONE[1], status]).progress_of(&id("7")), Some((1, 1)));
    let stalled = json!(Dashboard::new(Sources::from_events([event("plan_started", "7")]), at(30)));
    assert_eq!([&stalled["attention"][0]["kind"], &stalled["phases"][0]["state"]], ["stalled", "stalled"]);
}
