//! Each released Rust program runs, and prints what it did in its release.
#![allow(clippy::unwrap_used)]

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use mow_core::fleet::{Report, State};
use mow_store::Machine;

fn command(program: &str, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("MOW_DISCOVER", "0").env("HOME", home).env("PATH", "/nowhere").stdin(Stdio::null());
    command
}

fn output(program: &str, arguments: &[&str], home: &Path) -> String {
    let output = command(program, home).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A program that runs until the test ends.
struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn lines(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stdout.take().unwrap()).lines().map(Result::unwrap)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn ask(home: &Path) {
    Machine::in_home(home).report(Report::custom("deploy", State::Waiting).with_detail("Promote?")).unwrap();
}

#[test]
fn the_library_prints_the_same_bytes() {
    let home = tempfile::tempdir().unwrap();
    let wanted = include_str!("library.txt");
    assert_eq!(output(env!("CARGO_BIN_EXE_released_library"), &[], home.path()), wanted);
}

#[test]
fn each_program_that_ends_prints_what_it_did() {
    for (program, arguments, wanted) in [
        (env!("CARGO_BIN_EXE_released_core_only"), &[][..], "plan, commit_hash\nWaiting: Bash: npm test\n"),
        (env!("CARGO_BIN_EXE_released_discussion"), &["--fast"], r#""call":"markFinished""#),
        (env!("CARGO_BIN_EXE_released_fleet"), &[], "deploy is waiting: Promote?\n"),
        (env!("CARGO_BIN_EXE_released_own_host"), &[], "Roll out to all? [y/N]\n"),
        (env!("CARGO_BIN_EXE_released_schema"), &[], "mow message, schema v2"),
        (env!("CARGO_BIN_EXE_released_workers"), &[], "[Phase 10] INPUT NEEDED: Bash: npm test"),
    ] {
        let home = tempfile::tempdir().unwrap();
        ask(home.path());
        let printed = output(program, arguments, home.path());
        assert!(printed.contains(wanted), "{program} printed {printed}");
    }
}

#[test]
fn the_notifier_tells_of_a_request() {
    let home = tempfile::tempdir().unwrap();
    let mut notifier = Running::start(&mut command(env!("CARGO_BIN_EXE_released_notifier"), home.path()));
    let mut lines = notifier.lines();
    assert_eq!(lines.next().unwrap(), "Watching 0 agents");
    ask(home.path());
    assert_eq!(lines.next().unwrap(), "deploy needs input: Promote?");
}

#[test]
fn the_pager_prints_what_it_has_missed() {
    let home = tempfile::tempdir().unwrap();
    Machine::in_home(home.path()).route("example pager").unwrap();
    ask(home.path());
    let mut pager = Running::start(&mut command(env!("CARGO_BIN_EXE_released_pager"), home.path()));
    assert_eq!(pager.lines().next().unwrap(), "deploy needs input: Promote?");
}

#[test]
fn the_reviews_are_served() {
    let home = tempfile::tempdir().unwrap();
    let mut server = Running::start(&mut command(env!("CARGO_BIN_EXE_released_reviews"), home.path()));
    assert!(server.lines().any(|line| line.starts_with("Serving review trends at http://127.0.0.1:")));
}
