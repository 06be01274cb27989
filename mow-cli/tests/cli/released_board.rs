//! The sessions, waits, hooks and plugins of format version 2 keep working.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use mow_core::{TimeZone, Timestamp};
use mow_store::Machine;
use serde_json::{Value, json};

use crate::{
    released::assert_holds,
    sandbox::{Sandbox, copy, finish},
    server::Owned,
};

/// Each host, its frozen file, and where set-up put that.
pub const SETTINGS: [(&str, &str, &str); 5] = [
    ("claude", "claude.json", "../.claude/settings.json"),
    ("codex", "codex.json", "../.codex/hooks.json"),
    ("gemini", "gemini.json", "../.gemini/settings.json"),
    ("opencode", "opencode.js.txt", "../.config/opencode/plugins/mow.js"),
    ("pi", "pi.js.txt", "../.pi/agent/extensions/mow.js"),
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v2").join(name)
}

fn printed(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(fixture(&format!("printed/{name}.json"))).unwrap()).unwrap()
}

/// A home with the hooks and plugins that the release installed.
pub fn hooked_by_version_2() -> Sandbox {
    let sandbox = Sandbox::bare();
    for (_, frozen, place) in SETTINGS {
        sandbox.write(place, fs::read(fixture("settings").join(frozen)).unwrap());
    }
    sandbox
}

/// A home with the release's state. The hosts' processes are long gone, so living ones take their places.
fn stored_by_version_2() -> (Sandbox, Vec<Owned>) {
    let sandbox = Sandbox::bare();
    let state = sandbox.home.join(".local/state/mow");
    copy(&fixture("state"), &state);
    let mut processes = Vec::new();
    for entry in fs::read_dir(state.join("sessions")).unwrap() {
        let path = entry.unwrap().path();
        let mut session: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        if !session["process"].is_null() {
            let process = Owned(Command::new("sleep").arg("600").spawn().unwrap());
            session["process"] = json!({"pid": process.0.id(), "started": null});
            processes.push(process);
            fs::write(path, session.to_string()).unwrap();
        }
    }
    (sandbox, processes)
}

#[test]
fn each_hosts_session_shows_as_it_did() {
    let (sandbox, _processes) = stored_by_version_2();
    for host in ["claude", "codex", "gemini", "opencode", "pi", "custom"] {
        let mut then = printed(host);
        let now: Timestamp = then["now"].as_str().unwrap().parse().unwrap();
        let mut warnings = Vec::new();
        let fleet = Machine::in_home(&sandbox.home).fleet(now, &mut warnings);
        assert_eq!((fleet.agents().len(), warnings), (6, Vec::new()));

        let wanted = then["agents"][0].as_object_mut().unwrap();
        // These come from the machine, or from the other agents, and not from the file.
        for key in ["name", "branch", "pid"] {
            wanted.remove(key);
        }
        if host == "codex" {
            wanted.remove("pane");
        }
        let found = json!(fleet.find(wanted["id"].as_str().unwrap()).unwrap());
        assert_holds(&found, &then["agents"][0]);
    }
}

#[test]
fn a_request_that_the_release_stored_ends_with_its_answer() {
    let (sandbox, _processes) = stored_by_version_2();
    let id = printed("claude")["agents"][0]["id"].as_str().unwrap().to_owned();
    let session = id.strip_prefix("claude:").unwrap();
    let ran = json!({"hook_event_name": "PostToolUse", "session_id": session, "tool_name": "Bash", "tool_input": {"command": "touch b"}});
    finish(&mut sandbox.command("hook"), ran.to_string()).ok();
    let fleet = Machine::in_home(&sandbox.home).fleet(Timestamp::now(), &mut Vec::new());
    let agent = fleet.find(&id).unwrap();
    assert_eq!((agent.state().name(), agent.detail()), ("working", "Bash: touch b"));
}

#[test]
fn the_record_of_waits() {
    let (sandbox, _processes) = stored_by_version_2();
    let then: Timestamp = printed("custom")["now"].as_str().unwrap().parse().unwrap();
    let summary = Machine::in_home(&sandbox.home).waits(7, then, &TimeZone::UTC, &mut Vec::new());
    assert_holds(&json!(summary), &printed("waits"));
}

#[test]
fn the_installed_hooks_still_report() {
    let sandbox = hooked_by_version_2();
    let folder = Path::new(crate::sandbox::MOW).parent().unwrap();
    for (host, _, place) in &SETTINGS[..3] {
        let settings: Value = serde_json::from_str(&sandbox.read(place)).unwrap();
        let command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
        let payload = json!({"hook_event_name": "SessionStart", "session_id": host});
        finish(sandbox.program("/bin/sh").args(["-c", command]).env("PATH", folder), payload.to_string()).ok();
    }
    let list = sandbox.run("agents --json").json();
    let ids: Vec<_> = list["agents"].as_array().unwrap().iter().map(|agent| agent["id"].clone()).collect();
    assert_eq!(ids, ["claude:claude", "codex:codex", "gemini:gemini"]);
}

#[test]
fn the_installed_hooks_and_plugins_can_be_undone() {
    let sandbox = hooked_by_version_2();
    sandbox.run("setup --undo --user").ok();
    for (host, _, place) in SETTINGS {
        assert!(!sandbox.path(place).exists(), "{host}");
    }
}
