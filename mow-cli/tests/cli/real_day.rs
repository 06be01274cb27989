//! The situations of a working day that need real processes and files, but no real host.
#![cfg(target_os = "linux")]

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, SystemTime},
};

use mow_core::Timestamp;
use mow_store::Machine;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use crate::{
    agents::{listed, payload},
    sandbox::{Sandbox, finish},
    server::Owned,
    terminal::Terminal,
};

/// A process for an agent to have.
pub fn client() -> Owned {
    Owned(Command::new("sleep").arg("600").spawn().unwrap())
}

/// Runs Claude Code's hook as `client` would.
pub fn hook_of(sandbox: &Sandbox, client: &Owned, payload: Value) {
    finish(sandbox.command("hook").env("CLAUDE_PID", client.0.id().to_string()), payload.to_string()).ok();
}

fn sessions(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.home.join(".local/state/mow/sessions")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Every file below `folder`, with its bytes and its time.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(snapshot(&path));
        } else {
            files.insert(path.clone(), (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap()));
        }
    }
    files
}

#[test]
fn a_second_client_of_a_session_has_its_own_row_and_keeps_it() {
    let (sandbox, first, second) = (Sandbox::bare(), client(), client());
    hook_of(&sandbox, &first, payload("PermissionRequest", "s", "ls"));
    hook_of(&sandbox, &second, payload("SessionStart", "s", ""));
    let ids = listed(&sandbox, "id");
    assert!(ids[0] == "claude:s" && ids[1].starts_with("claude:s~"), "{ids:?}");
    assert_eq!(listed(&sandbox, "name state"), ["shop waiting", "shop-2 idle"]);
    hook_of(&sandbox, &first, payload("Stop", "s", ""));
    hook_of(&sandbox, &first, payload("SessionEnd", "s", ""));
    hook_of(&sandbox, &second, payload("PermissionRequest", "s", "make"));
    assert_eq!(listed(&sandbox, "id name detail"), [format!("{} shop-2 Bash: make", ids[1])]);
    sandbox.run("agents dismiss shop-2").ok();
    assert_eq!(listed(&sandbox, "state"), ["idle"]);
}

#[test]
fn an_agent_keeps_its_name_through_a_clear_and_a_namesakes_end() {
    let (sandbox, [first, second, third]) = (Sandbox::bare(), [client(), client(), client()]);
    hook_of(&sandbox, &first, payload("SessionStart", "a", ""));
    hook_of(&sandbox, &second, payload("SessionStart", "b", ""));
    hook_of(&sandbox, &first, payload("SessionEnd", "a", ""));
    hook_of(&sandbox, &first, payload("SessionStart", "c", ""));
    assert_eq!(listed(&sandbox, "id name"), ["claude:b shop-2", "claude:c shop"]);
    drop(first);
    assert_eq!(listed(&sandbox, "id name"), ["claude:b shop-2"]);
    hook_of(&sandbox, &third, payload("SessionStart", "d", ""));
    assert_eq!(listed(&sandbox, "id name"), ["claude:b shop-2", "claude:d shop"]);
}

#[test]
fn a_session_keeps_its_name_when_it_is_resumed_before_its_old_process_has_exited() {
    let (sandbox, old, new) = (Sandbox::bare(), client(), client());
    hook_of(&sandbox, &old, payload("SessionStart", "a", ""));
    hook_of(&sandbox, &old, payload("SessionEnd", "a", ""));
    hook_of(&sandbox, &new, payload("SessionStart", "a", ""));
    assert_eq!(listed(&sandbox, "id name"), ["claude:a shop"]);
}

#[test]
fn a_script_that_is_run_again_after_a_kill_asks_anew() {
    let sandbox = Sandbox::bare();
    let since = |script: Owned| {
        sandbox.run(&format!("agents report --id deploy --state waiting --detail Go? --pid {}", script.0.id())).ok();
        listed(&sandbox, "since")
    };
    assert!(since(client()) < since(client()));
}

#[test]
fn a_later_version_or_an_unknown_host_is_skipped_and_left_alone() {
    for (key, value) in [("version", json!(99)), ("host", json!("novel"))] {
        let (sandbox, own) = (Sandbox::bare(), client());
        hook_of(&sandbox, &own, payload("PermissionRequest", "s", "ls"));
        let path = sessions(&sandbox).remove(0);
        let mut stored: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        stored[key] = value;
        fs::write(&path, stored.to_string()).unwrap();
        fs::File::open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();

        for session in ["s", "other"] {
            finish(&mut sandbox.command("hook"), payload("SessionStart", session, "").to_string());
        }
        let ran = sandbox.run("agents --json");
        assert!(ran.err.contains("mow is too old") && !ran.out.contains("claude:s\""), "{ran:?}");
        assert_eq!(fs::read_to_string(&path).unwrap(), stored.to_string());
    }
}

#[test]
fn a_writer_removes_only_what_is_provably_over() {
    let (sandbox, living) = (Sandbox::bare(), client());
    hook_of(&sandbox, &client(), payload("SessionStart", "idle-and-dead", ""));
    hook_of(&sandbox, &client(), payload("PermissionRequest", "died-waiting", "ls"));
    finish(&mut sandbox.command("hook"), payload("SessionStart", "unknown-process", "").to_string()).ok();
    hook_of(&sandbox, &living, payload("SessionStart", "living", ""));
    assert_eq!(
        listed(&sandbox, "id reason"),
        ["claude:died-waiting died", "claude:unknown-process null", "claude:living null"]
    );
    assert_eq!(sessions(&sandbox).len(), 3);
}

#[test]
fn a_state_folder_that_cannot_be_written_is_named_by_the_board_and_the_doctor() {
    let sandbox = Sandbox::bare();
    sandbox.write("../.local/state/mow", "a file where the folder belongs");
    let said = sandbox.run("doctor").out;
    assert!(
        said.contains("✗ Problem") && said.contains("agents cannot report") && said.contains("Not a directory"),
        "{said}"
    );
    Terminal::start(&sandbox.command("watch --all"), 200, 24).shows("agents cannot report");
}

/// Moves a stored session's process into another PID namespace, where its id means nothing to this one.
fn move_to_another_namespace(path: &Path) {
    let mut stored: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    stored["process"] = json!({"pid": 4_000_000, "started": 1, "domain": {"machine": null, "namespace": 1}});
    fs::write(path, stored.to_string()).unwrap();
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Asks,
    /// A hook of the person's own allows the command at once.
    AsksAnApprover,
    IsAnswered,
    Quits,
    IsKilled,
    StartsANeighbour,
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(12) })]

    /// Three clients share one session id, beside an agent that waits in another namespace.
    #[test]
    fn no_request_for_the_person_is_lost_and_no_reader_changes_a_file(
        steps in prop::collection::vec((0..3_usize, prop::sample::select(vec![
            Step::Asks, Step::Asks, Step::AsksAnApprover, Step::IsAnswered, Step::Quits, Step::IsKilled, Step::StartsANeighbour,
        ])), 1..14),
    ) {
        let sandbox = Sandbox::bare();
        hook_of(&sandbox, &client(), payload("PermissionRequest", "s", "far"));
        move_to_another_namespace(&sessions(&sandbox)[0]);
        let mut clients = [client(), client(), client()];
        let mut open: [Vec<String>; 3] = Default::default();
        for own in &clients {
            hook_of(&sandbox, own, payload("SessionStart", "s", ""));
        }

        for (number, (who, step)) in steps.into_iter().enumerate() {
            let hook = |event: &str, command: &str| hook_of(&sandbox, &clients[who], payload(event, "s", command));
            let command = format!("job {number}");
            match step {
                Step::Asks => {
                    hook("PermissionRequest", &command);
                    open[who].push(command);
                }
                Step::AsksAnApprover => ["PreToolUse", "PermissionRequest", "PostToolUse"].iter().for_each(|event| hook(event, &command)),
                Step::IsAnswered => open[who].pop().iter().for_each(|command| hook("PostToolUse", command)),
                Step::StartsANeighbour => hook_of(&sandbox, &client(), payload("SessionStart", &command, "")),
                Step::Quits | Step::IsKilled => {
                    if step == Step::Quits {
                        hook("SessionEnd", "");
                    }
                    open[who].clear();
                    clients[who] = client();
                    hook_of(&sandbox, &clients[who], payload("SessionStart", "s", ""));
                }
            }

            let before = snapshot(&sandbox.home);
            let machine = Machine::in_home(&sandbox.home);
            machine.fleet(Timestamp::now() + Duration::from_secs(400 * 24 * 3600), &mut Vec::new());
            let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
            sandbox.run("agents").ok();
            prop_assert_eq!(&before, &snapshot(&sandbox.home));

            let mut shown: Vec<_> = fleet.agents().iter().flat_map(|agent| agent.requests()).map(|it| it.detail().to_owned()).collect();
            let mut wanted: Vec<_> = open.iter().flatten().map(String::as_str).chain(["far"]).map(|it| format!("Bash: {it}")).collect();
            shown.sort();
            wanted.sort();
            prop_assert_eq!(shown, wanted);
        }
    }
}

#[test]
fn a_request_that_only_the_transcript_ended_stays_over_when_much_is_written_after_that() {
    let sandbox = Sandbox::bare();
    let asks = json!({"sessionId": "s", "notification_type": "permission_prompt", "message": "Run command: make"});
    finish(&mut sandbox.command("hook --host copilot"), asks.to_string()).ok();
    assert_eq!(listed(&sandbox, "state"), ["waiting"]);

    let later = Timestamp::now() + Duration::from_millis(1);
    let line =
        |kind: &str, text: &str| format!("{}\n", json!({"type": kind, "data": {"content": text}, "timestamp": later}));
    let folder = sandbox.home.join(".copilot/session-state/s");
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        folder.join("events.jsonl"),
        line("abort", "") + &line("session.compaction", &"word ".repeat(20_000)).repeat(3),
    )
    .unwrap();
    assert_eq!(listed(&sandbox, "state"), ["idle"]);
}
