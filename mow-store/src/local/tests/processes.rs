//! The real process table.

use mow_core::{fleet::Process, system::Liveness};
use rustix::process::{Pid, Signal, kill_process};

use super::testing::*;

#[test]
fn a_process_is_running_then_stopped_then_dead() {
    let tree = Tree::start(&["claude (a) b"]);
    let process = SYSTEM.identity_of(tree.entries[0]);
    assert_eq!(SYSTEM.liveness(process), Liveness::Running);
    kill_process(Pid::from_raw(process.pid() as i32).unwrap(), Signal::STOP).unwrap();
    wait_for(|| (SYSTEM.liveness(process) == Liveness::Stopped).then_some(()));
    drop(tree);
    assert_eq!(SYSTEM.liveness(process), Liveness::Dead);
}

#[test]
fn a_reused_id_is_dead_and_one_from_another_namespace_is_unknown() {
    let own = SYSTEM.look(std::process::id()).unwrap();
    assert_eq!(SYSTEM.liveness(Process::new(own.pid, Some(own.started + 1))), Liveness::Dead);
    let foreign = serde_json::from_value(
        serde_json::json!({"pid": own.pid, "started": own.started, "domain": {"machine": null, "namespace": 1}}),
    )
    .unwrap();
    assert_eq!((SYSTEM.liveness(foreign), SYSTEM.identify(foreign)), (Liveness::Unknown, foreign));
}

#[test]
fn children_and_ancestors_are_found() {
    let tree = Tree::start(&["a", "b", "c"]);
    let pids: Vec<_> = tree.entries.iter().map(|entry| entry.pid).collect();
    assert_eq!(SYSTEM.ancestors(pids[2]).take(2).map(|entry| entry.pid).collect::<Vec<_>>(), [pids[1], pids[0]]);
    assert_eq!(SYSTEM.children(pids[0]).iter().map(|entry| SYSTEM.arguments(entry.pid)).collect::<Vec<_>>(), [["b"]]);
}
