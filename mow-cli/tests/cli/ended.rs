//! `mow agents ended` and `mow agents explain`.
#![cfg(target_os = "linux")]

use serde_json::{Value, json};

use crate::{
    agents::payload,
    real_day::{client, hook_of},
    sandbox::Sandbox,
    server::Owned,
};

fn send(sandbox: &Sandbox, client: &Owned, event: &str, session: &str, more: &Value) {
    let mut payload = json!({"hook_event_name": event, "session_id": session, "cwd": "/work/shop"});
    payload.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    hook_of(sandbox, client, payload);
}

fn ended(sandbox: &Sandbox) -> Vec<String> {
    let listed = sandbox.run("agents ended --json").json();
    let entry = |agent: &Value| format!("{} {} {}", agent["id"], agent["task"], agent["cut_short"]).replace('"', "");
    listed["agents"].as_array().unwrap().iter().map(entry).collect()
}

#[test]
fn sessions_that_had_a_prompt_are_listed_with_those_cut_short_first_until_they_run_again() {
    let (sandbox, quit) = (Sandbox::bare(), json!({"reason": "prompt_input_exit"}));
    send(&sandbox, &client(), "UserPromptSubmit", "killed", &json!({"prompt": "Deploy with API_TOKEN=hunter2hunter2"}));
    let living = client();
    for session in ["older", "newer"] {
        send(&sandbox, &living, "UserPromptSubmit", session, &json!({"prompt": "Fix the login"}));
        send(&sandbox, &living, "SessionEnd", session, &quit);
    }
    send(&sandbox, &living, "SessionStart", "empty", &Value::Null);
    send(&sandbox, &living, "SessionEnd", "empty", &quit);
    let [killed, newer, older] = [
        "claude:killed Deploy with API_TOKEN=*** true",
        "claude:newer Fix the login false",
        "claude:older Fix the login false",
    ];
    assert_eq!(ended(&sandbox), [killed, newer, older]);
    assert!(sandbox.run("agents ended").ok().contains("\n  cd /work/shop && claude --resume killed\n"));

    send(&sandbox, &living, "SessionStart", "older", &json!({"source": "resume"}));
    assert_eq!(ended(&sandbox), [killed, newer]);
    send(&sandbox, &living, "SessionEnd", "older", &quit);
    assert_eq!(ended(&sandbox), [killed, older, newer]);

    sandbox.run("log --clear").ok();
    assert_eq!(ended(&sandbox), [killed, older, newer]);
    let dies_later = client();
    send(&sandbox, &dies_later, "UserPromptSubmit", "later", &json!({"prompt": "Go on"}));
    assert_eq!(sandbox.run("agents ended --clear").ok(), "Removed 3 ended sessions\n");
    assert_eq!(sandbox.run("agents ended --clear").ok(), "There are no ended sessions\n");
    assert_eq!(sandbox.run("log --json").json()["entries"][0]["detail"], "Go on");
    drop(dies_later);
    assert_eq!(ended(&sandbox), ["claude:later Go on true"]);
}

#[test]
fn an_explanation_has_the_rule_the_evidence_and_the_last_ten_signals_masked() {
    let (sandbox, client) = (Sandbox::bare(), client());
    for step in 1..=12 {
        hook_of(&sandbox, &client, payload("PostToolUse", "s", &format!("step {step}")));
    }
    hook_of(&sandbox, &client, payload("PermissionRequest", "s", "API_TOKEN=hunter2hunter2 make"));
    let printed = sandbox.run("agents explain s").ok();
    let (evidence, signals) = printed.split_once("Its last signals:\n").unwrap();
    assert!(evidence.starts_with("claude:s is waiting, by the rule a_request_is_open.\n"), "{printed}");
    assert!(evidence.contains(&format!("Its process {}, started as Interactive, lives.", client.0.id())), "{printed}");
    let signals: Vec<_> = signals.lines().map(|line| line.trim().split_once("  ").unwrap().1).collect();
    assert_eq!((signals.len(), signals[0], signals[9]), (10, "ran Bash: step 4", "asked Bash: API_TOKEN=*** make"));
    assert!(!printed.contains("hunter2"), "{printed}");
}
