//! Which milestone the line shows, and which phases count in it.

use mow_core::planning::Planning;

fn line(state: &str, roadmap: &str, trial: Option<&str>) -> (usize, usize) {
    let mut planning = Planning::new();
    planning.read_state(&format!("---\nmilestone: {state}\n---\n"));
    planning.read_roadmap(roadmap);
    if let Some(status) = trial {
        let files = ["01-01-PLAN.md", "01-01-SUMMARY.md", "01-UAT.md"].map(String::from);
        let read = |file: &str| file.ends_with("UAT.md").then(|| format!("---\nstatus: {status}\n---\n"));
        planning.add_folder(planning.scan("01-cart", &files, read).unwrap());
    }
    (planning.milestone().completed_phases(), planning.milestone().total_phases())
}

#[test]
fn the_roadmaps_next_milestone_wins_over_a_shipped_one() {
    let shipped = "## ✅ v1.0 Shop\n- [x] Phase 1: Cart\n";
    assert_eq!(
        line("v1.0", &format!("{shipped}## v1.1 (In Progress)\n- [ ] Phase 2: Pay\n- [ ] Phase 3: Ship\n"), None),
        (0, 2)
    );
    assert_eq!(line("v1.0", shipped, None), (1, 1));
}

#[test]
fn a_superseded_phase_does_not_count_however_it_is_marked() {
    for mark in
        [" — Superseded", " (SUPERSEDED by 3)", "\n**Status:** Superseded", "\n## Progress\n| 2. Pay | Superseded |"]
    {
        assert_eq!(line("", &format!("- [x] Phase 1: Cart\n### Phase 2: Pay{mark}\n"), None), (1, 1), "{mark}");
    }
    assert_eq!(line("", "### Phase 2: Remove superseded routes\n", None), (0, 1));
}

#[test]
fn acceptance_tests_hold_a_phase_until_they_are_over_or_it_is_ticked() {
    let cases = [("[ ]", "testing"), ("[ ]", "complete"), ("[x]", "testing")];
    assert_eq!(cases.map(|(tick, status)| line("", &format!("- {tick} Phase 1: Cart\n"), Some(status)).0), [0, 1, 1]);
}

#[test]
fn between_milestones_the_last_one_shows() {
    let roadmap = "## v1.9 Old\n- [x] Phase 1: Cart\n## v1.10 SHIPPED\n- [x] Phase 2: Pay\n- [x] Phase 3: Ship\n";
    assert_eq!(line("between", roadmap, None), (2, 2));
    assert_eq!(line("between", &roadmap.replace("[x] Phase 1", "[ ] Phase 1"), None), (0, 1));
}
