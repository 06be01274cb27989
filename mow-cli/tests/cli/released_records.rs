//! All that format version 3 stores keeps working: sessions, the log, mutes, names, what was sent, machines, the key and settings.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use mow_core::{TimeZone, Timestamp, alerts::Alerts, fleet::Fleet};
use mow_store::Machine;
use serde_json::{Value, json};

use crate::{
    agents::listed,
    released::assert_holds,
    sandbox::{MOW, Sandbox, copy, finish},
    server::{request, serve},
};

/// Each host, its frozen file, and where set-up put that.
pub const SETTINGS: [(&str, &str, &str); 7] = [
    ("claude", "claude.json", "../.claude/settings.json"),
    ("codex", "codex.json", "../.codex/hooks.json"),
    ("gemini", "gemini.json", "../.gemini/settings.json"),
    ("qwen", "qwen.json", "../.qwen/settings.json"),
    ("copilot", "copilot.json", "../.copilot/hooks/mow.json"),
    ("opencode", "opencode.js.txt", "../.config/opencode/plugins/mow.js"),
    ("pi", "pi.js.txt", "../.pi/agent/extensions/mow.js"),
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v3").join(name)
}

pub fn frozen(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn printed(name: &str) -> Value {
    serde_json::from_str(&frozen(&format!("printed/{name}.json"))).unwrap()
}

fn then() -> Timestamp {
    printed("agents")["now"].as_str().unwrap().parse().unwrap()
}

/// A home with the hooks and plugins that the release installed.
pub fn hooked_by_version_3() -> Sandbox {
    let sandbox = Sandbox::bare();
    for (_, name, place) in SETTINGS {
        sandbox.write(place, frozen(&format!("settings/{name}")));
    }
    sandbox
}

/// A home with the release's state. Its processes were another machine's, so they count as unknown and not as dead.
fn stored_by_version_3() -> (Sandbox, Machine) {
    let sandbox = Sandbox::bare();
    let state = sandbox.home.join(".local/state/mow");
    copy(&fixture("state"), &state);
    let sessions = fs::read_dir(state.join("sessions")).unwrap().map(|entry| entry.unwrap().path());
    let names = fs::read_dir(state.join("names")).unwrap().map(|entry| entry.unwrap().path());
    for path in sessions.chain(names).chain([state.join("mutes.json")]) {
        // The tests may run on the very machine that made the files.
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("1412314121", "1000000000")).unwrap();
    }
    let machine = Machine::in_home(&sandbox.home);
    (sandbox, machine)
}

fn fleet_then(machine: &Machine) -> Fleet {
    let mut warnings = Vec::new();
    let fleet = machine.fleet_as_heard(then(), &mut warnings);
    assert_eq!(warnings, []);
    fleet
}

#[test]
fn each_agent_shows_as_it_did_with_its_name_and_its_mute_and_so_does_the_other_machines_last_list() {
    let (sandbox, machine) = stored_by_version_3();
    sandbox.write("../.config/mow/config.json", frozen("settings/mow.json"));
    let list = sandbox.home.join(".local/state/mow/machines/box.json");
    fs::File::options().write(true).open(list).unwrap().set_modified(std::time::SystemTime::now()).unwrap();
    assert!(machine.config(&mut Vec::new()).terminal_bell());

    let mut wanted = printed("agents")["agents"].take();
    for agent in wanted.as_array_mut().unwrap() {
        let is_far = !agent["machine"].is_null();
        let agent = agent.as_object_mut().unwrap();
        // These come from the checkout, the transcripts and the link's clock, and not from mow's own files.
        for key in ["branch", "context_percent", "internal"].iter().chain(if is_far {
            &["since", "requests"][..]
        } else {
            &[]
        }) {
            agent.remove(*key);
        }
    }
    let fleet = fleet_then(&machine);
    assert_eq!(fleet.agents().len(), 9);
    assert_holds(&json!(fleet.agents()), &wanted);
}

#[test]
fn a_new_session_takes_the_next_free_name_and_late_news_of_an_ended_one_gives_no_row() {
    let (sandbox, machine) = stored_by_version_3();
    assert_eq!(machine.last_report(mow_core::fleet::Host::Claude).map(|at| at < then()), Some(true));
    // Sessions that have been silent for a day are swept, and their names with them.
    for entry in fs::read_dir(sandbox.home.join(".local/state/mow/sessions")).unwrap() {
        let path = entry.unwrap().path();
        let mut session: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        (session["seen"], session["since"]) = (json!(Timestamp::now()), json!(Timestamp::now()));
        fs::write(path, session.to_string()).unwrap();
    }
    let ended = frozen("state/ended");
    let just_now = format!("{} {}", ended.rsplit_once(' ').unwrap().0, Timestamp::now().as_millisecond());
    sandbox.write("../.local/state/mow/ended", just_now);
    let cleared = printed("log")["entries"][0]["agent"].as_str().unwrap().replace("claude:", "");
    let send = |event: &str, session: &str| {
        finish(&mut sandbox.command("hook"), json!({"hook_event_name": event, "session_id": session}).to_string()).ok()
    };
    send("Stop", &cleared);
    send("SessionStart", "new");
    let rows = listed(&sandbox, "id name");
    assert!(rows.contains(&"claude:new shop-8".to_owned()) && rows.len() == 9, "{rows:?}");
}

#[test]
fn the_log_and_the_waits() {
    let (sandbox, machine) = stored_by_version_3();
    assert_holds(&json!(machine.waits(7, then(), &TimeZone::UTC, &mut Vec::new())), &printed("waits"));

    // The log reaches back seven days, so its day becomes yesterday.
    let yesterday = (Timestamp::now() - std::time::Duration::from_secs(86_400)).strftime("%Y-%m-%d").to_string();
    let moved = |text: String| text.replace("2026-12-29", &yesterday);
    fs::remove_dir_all(sandbox.home.join(".local/state/mow")).unwrap();
    sandbox.write(
        &moved("../.local/state/mow/log/2026-12-29T03.ndjson".into()),
        moved(frozen("state/log/2026-12-29T03.ndjson")),
    );
    let wanted = serde_json::from_str(&moved(frozen("printed/log.json"))).unwrap();
    assert_holds(&sandbox.run("log --since 3d --json").json(), &wanted);
}

#[test]
fn a_route_owes_nothing_that_the_release_has_sent() {
    let (sandbox, machine) = stored_by_version_3();
    let open = Alerts::new().catching_up().of_fleet(&fleet_then(&machine));
    assert_eq!(open.len(), 7);
    let record =
        sandbox.home.join(".local/state/mow/sent").join(format!("{:016x}", mow_core::text::stable_hash(b"mine")));
    let owed = |text: &str| {
        fs::write(&record, text).unwrap();
        let route = machine.route("mine").unwrap();
        open.iter().filter(|alert| route.send(alert, || true).unwrap()).count()
    };
    let sent = frozen("state/sent/5ce3f9a9f1d5001c");
    assert_eq!([owed(&sent), owed(sent.lines().next().unwrap())], [0, 7]);
}

#[test]
fn the_pages_key_still_opens_the_agents() {
    let (sandbox, _) = stored_by_version_3();
    let (_server, port) = serve(&sandbox);
    let headers = format!("Host: 127.0.0.1:PORT\r\nAuthorization: Bearer {}\r\n", frozen("state/page-key").trim());
    assert!(request(port, "GET /api/agents", &headers).0.starts_with("http/1.1 200"));
}

#[test]
fn the_installed_hooks_still_report() {
    let sandbox = hooked_by_version_3();
    for (host, _, place) in &SETTINGS[..5] {
        let hooks = serde_json::from_str::<Value>(&sandbox.read(place)).unwrap()["hooks"].take();
        let (command, payload) = match *host {
            "copilot" => (&hooks["sessionStart"][0]["bash"], json!({"sessionId": host, "source": "new"})),
            _ => (
                &hooks["SessionStart"][0]["hooks"][0]["command"],
                json!({"hook_event_name": "SessionStart", "session_id": host}),
            ),
        };
        let mut shell: Command = sandbox.program("/bin/sh");
        shell.args(["-c", command.as_str().unwrap()]).env("PATH", Path::new(MOW).parent().unwrap());
        finish(&mut shell, payload.to_string()).ok();
    }
    assert_eq!(listed(&sandbox, "host"), ["claude", "codex", "gemini", "qwen", "copilot"]);
}

#[test]
fn the_installed_hooks_and_plugins_can_be_undone_to_the_byte() {
    let sandbox = hooked_by_version_3();
    // A receipt is named after the path of its settings.
    let name = mow_core::text::stable_hash(sandbox.home.join(".claude/settings.json").as_os_str().as_encoded_bytes());
    sandbox.write(&format!("../.local/state/mow/setup/{name:016x}.json"), frozen("state/setup/23816ec920b142ec.json"));
    sandbox.write(".claude/settings.local.json", frozen("settings/project.json"));
    sandbox.run("setup --undo --user").ok();
    sandbox.run("setup --undo").ok();
    let own = "{\"hooks\": {}, \"statusLine\": {\"type\": \"command\", \"command\": \"echo mine\"}}\n";
    assert_eq!((&*sandbox.read(SETTINGS[0].2), sandbox.path(".claude").exists()), (own, false));
    for (host, _, place) in &SETTINGS[1..] {
        assert!(!fs::read_to_string(sandbox.path(place)).unwrap_or_default().contains("mow"), "{host}");
    }
}
