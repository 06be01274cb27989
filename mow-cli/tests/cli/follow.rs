//! The board for other programs: the stream, and a host of one's own.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use mow_core::Fleet;

use crate::{agents::listed, sandbox::Sandbox};

#[test]
fn the_stream_starts_at_once_follows_changes_beats_and_ends_quietly_with_its_reader() {
    let sandbox = Sandbox::bare();
    let mut child =
        sandbox.command("agents --follow --json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut fleets = lines.map(|line| serde_json::from_str::<Fleet>(&line.unwrap()).unwrap());
    assert!(fleets.next().unwrap().agents().is_empty());
    sandbox.run("agents report --id deploy --state waiting").ok();
    let changed = fleets.find(|fleet| !fleet.agents().is_empty()).unwrap();
    let beat = fleets.next().unwrap();
    assert!(beat.agents() == changed.agents() && beat.now() > changed.now());
    drop(fleets);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
    sandbox.run("agents --follow").fails_with("--json");
}

#[test]
fn a_script_brings_a_host_of_its_own() {
    let sandbox = Sandbox::bare();
    let report = |flags: &str| sandbox.run(&format!("agents report --host bot --id 7 {flags}"));
    report("--prompt Release~it").ok();
    report("--request a --kind permission --detail Bash:~make").ok();
    report("--request b --kind question --detail Which?").ok();
    report("--request a --answer yes").ok();
    assert_eq!(listed(&sandbox, "id host task detail"), ["bot:7 bot Release it Which?"]);
    report("--request b --answer no").ok();
    report("--reply Done.").ok();
    sandbox.run("agents dismiss bot:7").ok();
    assert_eq!(listed(&sandbox, "id state unread"), ["bot:7 idle false"]);
    assert_eq!(sandbox.run("waits --json").json()["count"], 2);
    assert!(sandbox.run("log --agent bot:7").ok().contains("refused: Which?"));
    // A request right after the end is no late news, since a program's own reports are in order.
    report("--state gone").ok();
    report("--request c").ok();
    assert_eq!(listed(&sandbox, "state"), ["waiting"]);
    report("--request c --answer maybe").fails_with("yes or no");
    report("--state failed --reply x").fails_with("give one of");
    sandbox.run("agents report --host claude --id 7 --state idle").fails_with("another name");
}
