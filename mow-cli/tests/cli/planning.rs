//! Planning folders as newer versions of get-shit-done write them.

use serde_json::Value;

use crate::sandbox::{Sandbox, finish};

fn rows(state: &Value) -> Vec<String> {
    let row = |it: &Value| ["phase", "name", "state", "activity"].map(|key| it[key].as_str().unwrap()).join("|");
    state["phases"].as_array().unwrap().iter().map(row).collect()
}

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| sandbox.write(&format!(".planning/{path}"), text));
    sandbox
}

#[test]
fn only_a_status_that_means_so_completes_a_plan() {
    for (status, standing, is_warned_of) in [
        ("halted", "waiting|Halted at 03-01", false),
        ("Complete-with-notes", "complete|Complete", false),
        ("partial", "running|Planned", true),
    ] {
        let summary = format!("---\nstatus: {status}\n---\n");
        let sandbox =
            with_files(&[("phases/03-auth/03-01-PLAN.md", ""), ("phases/03-auth/03-01-SUMMARY.md", &summary)]);
        let ran = sandbox.run("dashboard state --full");
        assert_eq!(rows(&serde_json::from_str(&ran.out).unwrap()), [format!("03|Auth|{standing}")]);
        assert_eq!(ran.err.contains("not known to mean complete"), is_warned_of);
        assert_eq!(sandbox.run("statusline --tmux").out.contains("1 halted (Phase 03)"), status == "halted");
    }
}

#[test]
fn a_diagnosed_acceptance_test_has_found_gaps() {
    let sandbox = with_files(&[
        ("phases/03-auth/03-01-PLAN.md", ""),
        ("phases/03-auth/03-01-SUMMARY.md", ""),
        ("phases/03-auth/03-UAT.md", "---\nstatus: diagnosed\n---\n"),
    ]);
    assert_eq!(rows(&sandbox.run("dashboard state --full").json()), ["03|Auth|blocked|Verification found gaps"]);
}

#[test]
fn each_workstream_in_progress_shows_unless_one_is_chosen() {
    let sandbox = with_files(&[
        ("workstreams/api/phases/01-auth/01-01-PLAN.md", ""),
        ("workstreams/api/phases/02-keys/02-01-PLAN.md", ""),
        ("workstreams/web/phases/01-menu/01-01-PLAN.md", ""),
        ("workstreams/old/phases/01-past/01-01-SUMMARY.md", ""),
    ]);
    let all = ["02|api: Keys|running|Planned", "api/01|Auth|running|Planned", "web/01|Menu|running|Planned"];
    assert_eq!(rows(&sandbox.run("dashboard state --full").json()), all);
    let chosen = |name| finish(sandbox.command("dashboard state --full").env("GSD_WORKSTREAM", name), "");
    assert_eq!(rows(&chosen("web").json()), ["01|Menu|running|Planned"]);
    assert!(chosen("../..").err.contains("GSD_WORKSTREAM names no folder"));
}

#[test]
fn a_phase_may_have_its_projects_code_and_its_milestone() {
    let sandbox =
        with_files(&[("ROADMAP.md", "### [SHOP.02] 05: Check out\n"), ("phases/SHOP.02-05-name/05-01-PLAN.md", "")]);
    assert_eq!(rows(&sandbox.run("dashboard state --full").json()), ["05|Check out|running|Planned"]);
}

#[test]
fn planning_files_that_give_no_row_say_why() {
    let collapsed = "- ✅ **v1.2** — Phases 38-40\n- ✅ v1.3 — Phases 41-43 (shipped 2026-02-20)\n";
    for (path, text, why) in [
        ("ROADMAP.md", collapsed, "v1.3 shipped  Milestone: 100%  3/3 done"),
        ("ROADMAP.md", collapsed, "No active phases: v1.3 has shipped"),
        ("ROADMAP.md", "### Phase 4: Pay\n", "Phase 4 is next, and has no files"),
        ("ROADMAP.md", "Step one\n", "ROADMAP.md has no line such as"),
        ("phases/auth/PLAN.md", "", "phases/auth has no phase number"),
        ("workstreams/api/STATE.md", "", "no workstream has work in progress (api)"),
        ("PROJECT.md", "", "there is no ROADMAP.md"),
    ] {
        let sandbox = with_files(&[(path, text), ("config.json", r#"{"workflow": {"auto_advance": true}}"#)]);
        let said = sandbox.run("dashboard render").ok();
        assert!(said.contains(why), "{said}");
    }
}
