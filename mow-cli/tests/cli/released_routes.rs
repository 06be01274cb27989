//! All that format version 4 stores keeps working: routes, whole texts, numbered outcomes, ended sessions, names, and ten hosts' settings.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{Timestamp, alerts::Alerts, fleet::Fleet};
use mow_store::Machine;
use serde_json::{Value, json};

use crate::{
    agents::listed,
    released::assert_holds,
    sandbox::{MOW, Sandbox, copy, finish},
    terminal::Terminal,
};

/// Each host's frozen file, and where set-up put that.
const SETTINGS: [(&str, &str); 10] = [
    ("claude.json", "../.claude/settings.json"),
    ("codex.json", "../.codex/hooks.json"),
    ("gemini.json", "../.gemini/settings.json"),
    ("qwen.json", "../.qwen/settings.json"),
    ("copilot.json", "../.copilot/hooks/mow.json"),
    ("grok.json", "../.grok/hooks/mow.json"),
    ("kimi.toml", "../.kimi-code/config.toml"),
    ("opencode.js.txt", "../.config/opencode/plugins/mow.js"),
    ("kilo.js.txt", "../.config/kilo/plugins/mow.js"),
    ("pi.js.txt", "../.pi/agent/extensions/mow.js"),
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v4").join(name)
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

/// A home with the release's state. Its processes were another machine's, so they count as unknown and not as dead.
fn stored_by_version_4() -> (Sandbox, Machine) {
    let sandbox = Sandbox::bare();
    copy(&fixture("state"), &sandbox.home.join(".local/state/mow"));
    let machine = Machine::in_home(&sandbox.home);
    (sandbox, machine)
}

/// The same home, as if the release had written its sessions a minute ago. Older ones would have left the board.
fn stored_a_minute_ago() -> Sandbox {
    let (sandbox, _) = stored_by_version_4();
    let shift = Timestamp::now().duration_since(then()).unsigned_abs().saturating_sub(Duration::from_secs(60));
    for entry in fs::read_dir(sandbox.home.join(".local/state/mow/sessions")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        let moved = |piece: &str| match piece.parse::<Timestamp>() {
            Ok(time) => (time + shift).to_string(),
            Err(_) => piece.to_owned(),
        };
        fs::write(path, text.split('"').map(moved).collect::<Vec<_>>().join("\"")).unwrap();
    }
    sandbox
}

fn fleet_then(machine: &Machine) -> Fleet {
    let mut warnings = Vec::new();
    let fleet = machine.fleet_as_heard(then(), &mut warnings);
    assert_eq!(warnings, []);
    fleet
}

#[test]
fn each_agent_of_the_ten_hosts_shows_as_it_did_with_the_name_that_it_was_given() {
    let (_sandbox, machine) = stored_by_version_4();
    let mut wanted = printed("agents")["agents"].take();
    for agent in wanted.as_array_mut().unwrap() {
        let serial = agent["internal"]["serial"].clone();
        agent["internal"] = json!({"serial": serial});
        // These come from the checkout and the transcripts, and not from mow's own files.
        for key in ["branch", "context_percent"] {
            agent.as_object_mut().unwrap().remove(key);
        }
    }
    let fleet = fleet_then(&machine);
    assert_holds(&json!(fleet.agents()), &wanted);
    assert_eq!(fleet.find("migration").unwrap().host_name(), "codex");
}

#[test]
fn the_whole_requests_replies_and_edited_files() {
    let sandbox = stored_a_minute_ago();
    for mut wanted in printed("shown").as_array().unwrap().clone() {
        let id = wanted.as_object_mut().unwrap().remove("id").unwrap();
        assert_holds(&sandbox.run(&format!("agents show --json {}", id.as_str().unwrap())).json(), &wanted);
    }
}

#[test]
fn a_numbered_failure_that_is_over_still_reaches_a_route_that_owes_it() {
    let sandbox = stored_a_minute_ago();
    let record = mow_core::text::stable_hash(b"mine");
    sandbox.write(&format!("../.local/state/mow/sent/{record:016x}"), "0");
    let mut dispatcher = mow_store::Dispatcher::new(&Machine::in_home(&sandbox.home));
    let (sender, told) = std::sync::mpsc::channel();
    let route = move |notice: &mow_store::Notice| {
        let _ = sender.send(notice.detail());
        mow_store::Delivery::Delivered
    };
    dispatcher.add(mow_store::RouteOptions::new("mine").on([mow_core::fleet::State::Failed]), route).unwrap();
    dispatcher.take(&dispatcher.watch().unwrap().next().unwrap());
    assert_eq!(told.recv_timeout(Duration::from_secs(20)).unwrap(), "The disk is full");
}

#[test]
fn the_ended_sessions() {
    let (_sandbox, machine) = stored_by_version_4();
    assert_holds(&json!(machine.ended(then(), &mut Vec::new())), &printed("ended"));
}

#[test]
fn the_routes_open_and_owe_nothing_that_the_release_has_sent() {
    let (sandbox, machine) = stored_by_version_4();
    sandbox.write("../.config/mow/routes.json", frozen("config/routes.json"));
    let names =
        |status: Value| status["routes"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>();
    assert_eq!(names(sandbox.run("alerts --json").json()), names(printed("alerts")));

    let mut open = Alerts::new().catching_up().of_fleet(&fleet_then(&machine));
    open.retain(|alert| alert.state() == mow_core::fleet::State::Waiting);
    assert_eq!(open.len(), 6);
    let route = machine.route("web webhook http://127.0.0.1:36265/hook").unwrap();
    assert_eq!(open.iter().filter(|alert| route.send(alert, || true).unwrap()).count(), 0);
}

/// Makes a far end that runs `script` on the list which version 4 printed, and returns the command that adds it.
fn far_end(sandbox: &Sandbox, script: &str) -> String {
    let script = format!("list='{}'\n{script}\n", fixture("printed/agents.json").display());
    let path = crate::delivery::stand_in(sandbox, "far-mow", &script);
    let program = std::env::split_paths(&path).next().unwrap().join("far-mow");
    format!("machines add box --mow {} -- env", program.display())
}

#[test]
fn the_releases_rows_are_read_at_the_near_end_of_a_link() {
    let sandbox = Sandbox::bare();
    // The first line of a link has the same rows as the list, under another first key.
    let script = r#"[ "$2" = --follow ] || exec cat "$list"
        while sed 's/^{"version":1/{"mow_changes":0/' "$list"; do sleep 1; done"#;
    sandbox.run(&far_end(&sandbox, script)).ok();
    assert_eq!(listed(&sandbox, "machine"), ["box"; 12]);
    Terminal::start(&sandbox.command("watch --all"), 140, 40).shows("box/migration");
}

#[test]
fn a_far_end_that_follows_with_whole_lists_is_told_to_upgrade() {
    let sandbox = Sandbox::bare();
    let refused = sandbox.run(&far_end(&sandbox, r#"while cat "$list"; do sleep 1; done"#));
    assert!(refused.err.contains("mow is too old there; install the latest"), "{}", refused.err);
}

fn hooked_by_version_4() -> Sandbox {
    let sandbox = Sandbox::bare();
    for (name, place) in SETTINGS {
        sandbox.write(place, frozen(&format!("settings/{name}")));
    }
    sandbox
}

#[test]
fn the_installed_hooks_still_report() {
    let sandbox = Sandbox::bare();
    let hosts = ["claude", "codex", "gemini", "qwen", "copilot", "grok", "kimi"];
    for (host, (name, _)) in hosts.into_iter().zip(SETTINGS) {
        let text = frozen(&format!("settings/{name}"));
        let hooks = serde_json::from_str::<Value>(&text).unwrap_or_default()["hooks"].take();
        let command = match host {
            "copilot" => hooks["sessionStart"][0]["bash"].as_str(),
            "kimi" => text.lines().find_map(|line| line.strip_prefix("command = '")?.strip_suffix('\'')),
            _ => hooks["SessionStart"][0]["hooks"][0]["command"].as_str(),
        };
        let payload = match host {
            "copilot" => json!({"sessionId": host, "source": "new"}),
            _ => json!({"hook_event_name": "SessionStart", "session_id": host}),
        };
        let mut shell = sandbox.program("/bin/sh");
        shell.args(["-c", command.unwrap()]).env("PATH", Path::new(MOW).parent().unwrap());
        finish(&mut shell, payload.to_string()).ok();
    }
    let mut found = listed(&sandbox, "host");
    found.sort();
    assert_eq!(found, ["claude", "codex", "copilot", "gemini", "grok", "kimi", "qwen"]);
}

#[test]
fn the_installed_hooks_and_plugins_are_known_and_can_be_undone() {
    let sandbox = hooked_by_version_4();
    sandbox.run("setup --undo --user").ok();
    for (name, place) in SETTINGS {
        assert!(!fs::read_to_string(sandbox.path(place)).unwrap_or_default().contains("mow"), "{name}");
    }
    assert!(sandbox.read("../.kimi-code/config.toml").contains("default_model = \"scripted\""));
}
