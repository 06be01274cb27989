//! Which project a review belongs to, verdicts from the hook, and drift.

use serde_json::{Value, json};

use crate::{
    reviews::{file, verdict},
    sandbox::{Sandbox, finish},
};

fn projects(sandbox: &Sandbox) -> Vec<String> {
    let spell = |project: &Value| format!("{} {}", project["label"].as_str().unwrap(), project["verdicts"]["REVISE"]);
    sandbox.run("reviews --json").json()["projects"].as_array().unwrap().iter().map(spell).collect()
}

#[test]
fn a_worktree_beside_it_and_a_subfolder_count_for_their_repository() {
    let sandbox = Sandbox::bare().in_git();
    sandbox.git("worktree add -q ../shop-fix");
    sandbox.git("worktree add -q ../shop-gone");
    sandbox.write("src/main.rs", "");
    sandbox.write(&file("fix"), verdict(sandbox.home.join("shop-fix").to_str().unwrap(), "REVISE", 1));
    for folder in ["src", "../shop-gone"] {
        finish(
            sandbox
                .command("reviews record verdict --reviewer lead --verdict REVISE")
                .current_dir(sandbox.path(folder)),
            "",
        )
        .ok();
    }
    sandbox.git("worktree remove ../shop-gone");
    assert_eq!(projects(&sandbox), ["shop 3"]);
}

#[test]
fn two_projects_of_one_name_are_told_apart_without_their_paths() {
    let sandbox = Sandbox::bare();
    for cwd in ["/home/me/work/shop", "/home/me/play/shop"] {
        sandbox.write(&file(&cwd.replace('/', "-")), verdict(cwd, "REVISE", 1));
    }
    let found = projects(&sandbox).join("\n");
    assert!(found.contains("work") && found.contains("play") && !found.contains("home"), "{found}");
}

#[test]
fn doubtful_records_are_warned_of_and_a_small_rate_is_not_zero() {
    let sandbox = Sandbox::bare();
    let approve = verdict("/src/shop", "APPROVE", 1);
    let other = |event: &str, detail: Value| {
        json!({"ts": mow_core::Timestamp::now(), "cwd": "/src/shop", "event": event, "detail": detail}).to_string()
            + "\n"
    };
    let lines = [
        other("auto-fix-applied", json!({})),
        r#"{"ts":"2999-01-01T00:00:00Z","event":"verdict","detail":{"reviewer":"lead","verdict":"REVISE"}}"#.to_owned()
            + "\n",
        verdict("/src/shop", "REVISE", 1).replace("lead", "Lead"),
        approve.repeat(249),
        ["CONFIRMED", "confirmed", "BLOCKED"]
            .map(|decision| other("finding-verified", json!({"reviewer": "lead", "decision": decision})))
            .concat(),
    ];
    sandbox.write(&file("a"), lines.concat());
    let (metrics, ran) = (sandbox.run("reviews --json").json(), sandbox.run("reviews"));
    let window = &metrics["overall"]["windows"]["30"];
    assert_eq!(
        (&metrics["parse_warnings"], &window["reviewers"]),
        (&json!(2), &json!({"lead": {"APPROVE": 249, "REVISE": 1}}))
    );
    assert_eq!(window["verified"], json!({"lead": {"confirmed": 2, "rejected": 0, "blocked": 1}}));
    assert!(ran.out.contains("<1% (1 of 250)") && ran.err.contains("success") && ran.err.contains("future"), "{ran:?}");
}

#[test]
fn a_verdict_that_is_heard_twice_is_recorded_once_and_only_when_asked_for() {
    let sandbox = Sandbox::bare();
    let said = "Final Verdict: REVISE";
    let stop = json!({"hook_event_name": "SubagentStop", "session_id": "s", "agent_id": "a", "agent_type": "lead-review", "last_assistant_message": said});
    let result = json!({"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Agent", "tool_input": {"subagent_type": "lead-review"},
        "tool_response": {"agentId": "a", "content": [{"type": "text", "text": said}]}});
    finish(&mut sandbox.command("hook"), stop.to_string()).ok();
    assert!(projects(&sandbox).is_empty());
    for payload in [&stop, &stop, &result] {
        finish(&mut sandbox.command("hook --reviews"), payload.to_string()).ok();
    }
    assert_eq!(projects(&sandbox), ["shop 1"]);
}

#[test]
fn drift_exits_0_when_all_is_well_1_when_behind_and_2_with_no_folder() {
    let sandbox = Sandbox::bare();
    assert_eq!(sandbox.run("reviews drift").code, Some(2));
    sandbox.write("agents/_shared/lead-rules.md", "## Scope\na\nb\n");
    sandbox.write("agents/lead-review.md", "\u{feff}## Scope\r\nA\r\nb\r\nc\r\n");
    let ran = sandbox.run("reviews drift");
    assert!(ran.code == Some(1) && ran.out.contains("DRIFTED") && ran.out.contains("66%"), "{ran:?}");
    assert_eq!(
        sandbox.run("reviews drift --json --threshold 60 --agents agents").json()["per_agent"][0]["modified"],
        1
    );
}

#[test]
fn a_setting_joins_projects_and_a_warning_names_its_subfolder_and_the_line_of_bad_bytes() {
    let sandbox = Sandbox::bare().in_git();
    let record = |folder: &str| {
        std::fs::create_dir_all(sandbox.path(folder)).unwrap();
        let mut command = sandbox.command("reviews record verdict --reviewer lead --verdict APPROVE");
        crate::sandbox::finish(command.current_dir(sandbox.path(folder)), "").ok();
    };
    record("apps/web");
    let file = std::fs::read_dir(sandbox.home.join(".claude/projects")).unwrap().next().unwrap().unwrap().path();
    sandbox.append(file.join("memory/squad-metrics.jsonl").to_str().unwrap(), b"{\"event\":\"caf\xe9\"}\n");
    record("../fork");
    sandbox.write("../.config/mow/config.json", r#"{"same_projects": [["shop", "fork"]]}"#);
    let reply = sandbox.run("reviews --json").json();
    let (projects, warning) = (reply["projects"].as_array().unwrap(), &reply["warnings"][0]);
    assert_eq!((projects.len(), projects[0]["verdicts"]["APPROVE"].as_u64()), (1, Some(2)));
    assert_eq!(
        (warning["worktree"].as_str(), warning["folder"].as_str(), warning["line"].as_u64()),
        (None, Some("apps/web"), Some(2))
    );

    std::fs::create_dir_all(sandbox.path("agents/_shared")).unwrap();
    std::os::unix::fs::symlink("nowhere", sandbox.path("agents/_shared/lead-rules.md")).unwrap();
    assert_eq!(sandbox.run("reviews drift").code, Some(2));
}
