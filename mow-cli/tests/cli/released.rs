//! Files that an earlier release wrote open whole.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::sandbox::{STATE, Sandbox, copy};

const HEARTBEATS: &str = ".planning/.mow/agents.json";

fn frozen(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)).unwrap()
}

fn printed(name: &str) -> Value {
    serde_json::from_str(&frozen(&format!("printed/{name}.json"))).unwrap()
}

/// The project as release 0.1 left it.
pub fn version_1() -> Sandbox {
    let sandbox = Sandbox::bare().in_git();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/project/planning"), &sandbox.path(".planning"));
    fs::rename(sandbox.path(".planning/mow"), sandbox.path(".planning/.mow")).unwrap();
    sandbox.write(".claude/settings.local.json", frozen("project/settings.local.json"));
    sandbox.append(".git/info/exclude", frozen("project/exclude"));
    sandbox
}

/// Later releases may add keys, and nothing else.
#[track_caller]
pub fn assert_holds(found: &Value, wanted: &Value) {
    match (found, wanted) {
        (Value::Object(_), Value::Object(keys)) => {
            keys.iter().for_each(|(key, value)| assert_holds(&found[key], value))
        }
        (Value::Array(found), Value::Array(wanted)) if found.len() == wanted.len() => {
            found.iter().zip(wanted).for_each(|(found, wanted)| assert_holds(found, wanted));
        }
        _ => assert_eq!(found, wanted),
    }
}

#[test]
fn the_log_and_the_state() {
    let sandbox = version_1();
    assert_holds(&sandbox.run("dashboard state").json(), &printed("state"));
    assert_holds(&sandbox.run("dashboard state --full").json()["events"], &printed("full")["events"]);
    sandbox.add("note", "20", "a write by this release");
    assert_holds(&sandbox.run("dashboard state").json()["pinned"], &printed("state")["pinned"]);
}

#[test]
fn the_checkpoint_stands_in_for_a_damaged_state() {
    let sandbox = version_1();
    sandbox.write(STATE, "{");
    let rebuilt: Value = serde_json::from_str(&sandbox.run("dashboard state").out).unwrap();
    assert_holds(&rebuilt, &printed("state"));
}

#[test]
fn the_heartbeats() {
    // One that is a day old is forgotten, so the times alone are renewed.
    let (sandbox, now) = (version_1(), json!(mow_core::time::format(mow_core::Timestamp::now())));
    let (mut beats, mut wanted): (Value, _) =
        (serde_json::from_str(&sandbox.read(HEARTBEATS)).unwrap(), printed("full"));
    beats.as_object_mut().unwrap().values_mut().for_each(|beat| beat["ts"] = now.clone());
    wanted["agents"].as_array_mut().unwrap().iter_mut().for_each(|agent| agent["ts"] = now.clone());
    sandbox.write(HEARTBEATS, beats.to_string());
    let full = sandbox.run("dashboard state --full").json();
    assert_holds(&full["agents"], &wanted["agents"]);
    wanted["phases"].as_array_mut().unwrap().iter_mut().for_each(|row| {
        row.as_object_mut().unwrap().remove("elapsed_seconds");
    });
    assert_holds(&full["phases"], &wanted["phases"]);
}

#[test]
fn the_chat_log() {
    assert_eq!(version_1().run("chat-log read --from phase-08 --to phase-07").json(), printed("chat"));
}

#[test]
fn the_review_records() {
    let sandbox = Sandbox::bare();
    sandbox.write("../.claude/projects/-src-shop/memory/squad-metrics.jsonl", frozen("reviews/squad-metrics.jsonl"));
    let report = sandbox.run("reviews --json").json();
    assert_holds(&report, &json!({"parse_warnings": 0, "projects": [printed("reviews")]}));
}

#[test]
fn the_hooked_settings_are_known_and_can_be_undone() {
    let sandbox = version_1();
    sandbox.run("setup --write").ok();
    let settings: Value = serde_json::from_str(&sandbox.read(".claude/settings.local.json")).unwrap();
    let renewed = frozen("project/settings.local.json")
        .replace("mow hook", "mow hook >/dev/null 2>&1 || cat >/dev/null")
        .replace("\"mow ", &format!("\"{} mow ", crate::hosts::FOLDERS.replace('"', "\\\"")));
    assert_holds(&settings, &serde_json::from_str(&renewed).unwrap());

    let sandbox = version_1();
    sandbox.run("setup --undo").ok();
    assert!(!sandbox.path(".claude").exists() && !sandbox.read(".git/info/exclude").contains("mow"));
}
