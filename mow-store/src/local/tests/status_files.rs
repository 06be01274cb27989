//! Status files beside real processes.

use std::{fs, time::Duration};

use mow_core::{
    Timestamp,
    fleet::{Host, Process},
};
use serde_json::{Value, json};

use super::testing::*;
use crate::machine::Machine;

struct Home {
    folder: tempfile::TempDir,
    machine: Machine,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { machine: Machine::in_home(folder.path()), folder }
    }

    fn hook(&self, event: &str, session: &str, process: Process) {
        let payload = json!({"hook_event_name": event, "session_id": session, "tool_name": "Read", "cwd": "/shop"});
        let report = Host::Claude.report(&payload.to_string()).unwrap().unwrap();
        self.machine.report(report.with_process(Some(process))).unwrap();
    }

    /// Writes a status file whose status changed a moment from now.
    fn status(&self, session: &str, process: Process, status: &str, more: Value) {
        let at = Timestamp::now() + Duration::from_millis(5);
        let mut file = json!({
            "pid": process.pid(), "procStart": process.started().unwrap().to_string(), "sessionId": session,
            "cwd": "/shop/web", "status": status, "statusUpdatedAt": at.as_millisecond(),
        });
        file.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        let folder = self.folder.path().join(".claude/sessions");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{}.json", process.pid())), file.to_string()).unwrap();
    }

    fn rows(&self, minutes_later: u64) -> Vec<String> {
        let now = Timestamp::now() + Duration::from_secs(60 * minutes_later + 1);
        let fleet = self.machine.fleet(now, &mut Vec::new());
        let spell = |id: &str| id.split_once('~').map_or(id.to_owned(), |(id, _)| format!("{id}~"));
        fleet.agents().iter().map(|agent| format!("{} {}", spell(agent.host_id()), agent.state())).collect()
    }
}

fn dead() -> Process {
    SYSTEM.identity_of(Tree::start(&["claude"]).entries[0])
}

#[test]
fn a_file_belongs_to_the_session_of_its_own_process() {
    let (home, tree) = (Home::new(), Tree::start(&["sh", "sh"]));
    let [first, second] = [0, 1].map(|index| SYSTEM.identity_of(tree.entries[index]));
    home.hook("PermissionRequest", "s", first);
    home.status("s", second, "idle", Value::Null);
    assert_eq!(home.rows(0), ["s waiting", "s~ idle"]);
    home.status("s", first, "busy", Value::Null);
    assert_eq!(home.rows(0), ["s~ idle", "s working"]);
}

#[test]
fn a_killed_processs_file_shows_its_death_until_the_session_is_resumed() {
    let (home, tree) = (Home::new(), Tree::start(&["sh"]));
    home.status("s", dead(), "waiting", Value::Null);
    assert_eq!(home.rows(0), ["s failed"]);
    home.hook("SessionStart", "s", SYSTEM.identity_of(tree.entries[0]));
    assert_eq!(home.rows(0), ["s idle"]);
}

#[test]
fn a_file_with_another_session_replaces_the_one_that_its_process_had() {
    let (home, tree) = (Home::new(), Tree::start(&["sh"]));
    home.hook("PermissionRequest", "old", SYSTEM.identity_of(tree.entries[0]));
    home.status("new", SYSTEM.identity_of(tree.entries[0]), "idle", Value::Null);
    assert_eq!(home.rows(0), ["new idle"]);
}

#[test]
fn a_file_does_not_bring_back_a_session_that_has_ended() {
    let (home, tree) = (Home::new(), Tree::start(&["sh"]));
    home.hook("SessionEnd", "s", SYSTEM.identity_of(tree.entries[0]));
    home.status("s", SYSTEM.identity_of(tree.entries[0]), "idle", Value::Null);
    assert!(home.rows(0).is_empty());
}

#[test]
fn a_process_in_another_namespace_or_on_another_machine_is_never_dead() {
    let own_namespace = fs::read_link("/proc/self/ns/pid").unwrap().display().to_string();
    let mut domains = vec!["linux::pid:[1]".to_owned(), "darwin".to_owned()];
    if fs::metadata("/etc/machine-id").is_ok_and(|file| file.len() > 0) {
        domains.push(format!("linux:another:{own_namespace}"));
    }
    for domain in domains {
        let home = Home::new();
        home.status("s", dead(), "waiting", json!({"pidDomain": domain}));
        assert_eq!(home.rows(0), ["s waiting"], "{domain}");
    }
}

#[test]
fn an_unhooked_session_in_a_subfolder_works_while_its_transcript_grows() {
    let (home, tree) = (Home::new(), Tree::start(&["sh"]));
    home.status("s", SYSTEM.identity_of(tree.entries[0]), "busy", Value::Null);
    assert_eq!(home.rows(20), ["s stalled"]);
    let folder = home.folder.path().join(".claude/projects/-shop-web");
    fs::create_dir_all(&folder).unwrap();
    let written = std::time::SystemTime::now() + Duration::from_secs(19 * 60);
    fs::File::create(folder.join("s.jsonl")).unwrap().set_modified(written).unwrap();
    assert_eq!(home.rows(20), ["s working"]);
}

#[test]
fn an_unhooked_headless_run_never_waits_and_counts_for_the_agent_above() {
    let (home, tree) = (Home::new(), Tree::start(&["claude", "claude -p hello"]));
    home.status("outer", SYSTEM.identity_of(tree.entries[0]), "idle", Value::Null);
    home.status("inner", SYSTEM.identity_of(tree.entries[1]), "busy", json!({"entrypoint": "sdk-cli"}));
    assert_eq!(home.rows(0), ["outer working"]);
    home.status("inner", SYSTEM.identity_of(tree.entries[1]), "waiting", json!({"entrypoint": "sdk-cli"}));
    assert_eq!(home.rows(0), ["outer idle"]);
}
