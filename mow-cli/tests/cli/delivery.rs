//! Each alert comes once by each route, whatever becomes of the watchers.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio, thread, time::Duration};

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

use crate::{
    jump::Tmux,
    sandbox::{MOW, Sandbox, eventually, finish, is_told_only, settles_at},
    server::Owned,
    terminal::Terminal,
};

const NOTE: &str = "echo~$MOW_AGENT_NAME>>alerts";

fn lines(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let mut lines: Vec<_> =
        fs::read_to_string(sandbox.path(file)).unwrap_or_default().lines().map(str::to_owned).collect();
    lines.sort();
    lines
}

#[track_caller]
pub fn comes_to(sandbox: &Sandbox, file: &str, wanted: &[&str]) {
    is_told_only(sandbox, || lines(sandbox, file), wanted);
}

pub fn ask(sandbox: &Sandbox, id: &str) {
    sandbox.run(&format!("agents report --id {id} --state waiting")).ok();
}

fn board(sandbox: &Sandbox, flags: &str) -> Terminal {
    let terminal = Terminal::start(&sandbox.command(&format!("watch --all {flags}")), 100, 24);
    terminal.shows("q quit");
    terminal
}

/// Makes a stand-in for this system's notifier that notes each title in `notes`, and gives the variables of a desktop that has it.
pub fn notifier(sandbox: &Sandbox) -> [(&'static str, String); 2] {
    let script = format!("#!/bin/sh\nprintf '%s\\n' \"$@\" | grep '^mow: ' >> {}\n", sandbox.path("notes").display());
    let program = if cfg!(target_os = "macos") { "bin/terminal-notifier" } else { "bin/notify-send" };
    sandbox.write(program, &script);
    fs::set_permissions(sandbox.path(program), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    [("PATH", path), ("WAYLAND_DISPLAY", "stand-in".to_owned())]
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_desktop_notify_send_is_never_run() {
    let sandbox = Sandbox::bare();
    let [path, display] = notifier(&sandbox);
    let dead_bus = ("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", sandbox.path("gone").display()));
    for variables in [vec![path.clone()], vec![path.clone(), dead_bus]] {
        let tried = finish(sandbox.command("alerts test").envs(variables), "");
        assert_eq!(tried.out, "✗ desktop  there is no desktop to notify here\n");
    }
    assert!(!sandbox.path("notes").exists());
    finish(sandbox.command("alerts test").envs([path, display]), "").ok();
    assert_eq!(sandbox.read("notes"), "mow: a trial alert\n");
}

#[test]
fn a_new_route_starts_from_now_and_a_restart_sends_only_what_it_missed() {
    let (sandbox, flags) = (Sandbox::bare(), format!("--exec {NOTE}"));
    ask(&sandbox, "before");
    let first = board(&sandbox, &flags);
    ask(&sandbox, "live");
    comes_to(&sandbox, "alerts", &["live"]);
    drop(first);
    for id in ["answered", "missed"] {
        ask(&sandbox, id);
    }
    sandbox.run("agents report --id answered --state working").ok();
    let _second = board(&sandbox, &flags);
    ask(&sandbox, "next");
    comes_to(&sandbox, "alerts", &["live", "missed", "next"]);
}

#[test]
fn watchers_share_the_desktop_and_a_command_and_one_with_no_desktop_takes_nothing() {
    let sandbox = Sandbox::bare();
    let desktop = notifier(&sandbox);
    let with_desktop = |exec: &str| {
        let terminal =
            Terminal::start(sandbox.command(&format!("watch --all --exec {exec}")).envs(desktop.clone()), 100, 24);
        terminal.shows("q quit");
        terminal
    };
    let blind = Terminal::start(sandbox.command("watch --all").env("PATH", "/nowhere"), 100, 24);
    blind.shows("q quit");
    let _boards = [with_desktop(NOTE), with_desktop(NOTE), with_desktop("echo~$MOW_AGENT_NAME>>other")];
    for (count, id) in [(1, "a"), (2, "b")] {
        ask(&sandbox, id);
        comes_to(&sandbox, "notes", &["mow: a needs input", "mow: b needs input"][..count]);
    }
    comes_to(&sandbox, "alerts", &["a", "b"]);
    comes_to(&sandbox, "other", &["a", "b"]);
}

#[test]
fn watchers_that_are_killed_at_random_lose_no_request_and_repeat_at_most_one_each() {
    const KILLS: usize = 12;
    let (sandbox, flags) = (Sandbox::bare(), format!("--exec {NOTE}"));
    let start = || Owned(sandbox.command(&format!("watch --all {flags}")).stdout(Stdio::null()).spawn().unwrap());
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[19; 32]);
    drop(board(&sandbox, &flags));
    let mut asked = Vec::new();
    for round in 0..KILLS {
        let watcher = start();
        for request in 0..random.next_u32() % 5 {
            asked.push(format!("r{round}-{request}"));
            ask(&sandbox, &asked[asked.len() - 1]);
        }
        thread::sleep(Duration::from_micros((random.next_u32() % 30_000).into()));
        drop(watcher);
    }
    let _last = start();
    eventually(|| {
        asked
            .iter()
            .find(|id| !lines(&sandbox, "alerts").contains(id))
            .map_or(Ok(()), |id| Err(format!("{id} is lost")))
    });
    assert!(lines(&sandbox, "alerts").len() <= asked.len() + KILLS);
}

#[test]
fn a_command_is_tried_again_after_exit_code_75_or_a_closed_terminal_and_after_nothing_else() {
    let sandbox = Sandbox::bare();
    let script = "echo $MOW_AGENT_NAME >> alerts; case $MOW_AGENT_NAME in
        busy) [ -e tried ] || { touch tried; exit 75; } ;;
        broken) exit 3 ;;
        *) while [ -e gate ]; do sleep 0.1; done; echo $MOW_AGENT_NAME >> finished ;;
    esac";
    sandbox.write("send", script);
    let first = board(&sandbox, "--exec sh~send");
    ask(&sandbox, "busy");
    settles_at(|| lines(&sandbox, "alerts"), ["busy", "busy"]);
    ask(&sandbox, "broken");
    first.shows("--exec failed: exit status: 3");

    sandbox.write("gate", "");
    ask(&sandbox, "cut");
    settles_at(|| lines(&sandbox, "alerts"), ["broken", "busy", "busy", "cut"]);
    drop(first);
    let mut second = sandbox.command("watch --all --exec sh~send");
    let second = Owned(second.stdout(Stdio::null()).spawn().unwrap());
    settles_at(|| lines(&sandbox, "alerts"), ["broken", "busy", "busy", "cut", "cut"]);

    // With no terminal, the command outlives its watcher, and the next watcher leaves the alert to it.
    drop(second);
    let _third = board(&sandbox, "--exec sh~send");
    fs::remove_file(sandbox.path("gate")).unwrap();
    settles_at(|| lines(&sandbox, "finished"), ["cut"]);
    settles_at(|| lines(&sandbox, "alerts"), ["broken", "busy", "busy", "cut", "cut"]);
}

pub fn stand_in(sandbox: &Sandbox, program: &str, script: &str) -> String {
    sandbox.write(&format!("bin/{program}"), format!("#!/bin/sh\ncd {}\n{script}\n", sandbox.root.display()));
    fs::set_permissions(sandbox.path("bin").join(program), fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:/usr/bin:/bin", sandbox.path("bin").display())
}

fn board_with(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Terminal {
    let terminal = Terminal::start(sandbox.command("watch --all").envs(variables.iter().copied()), 100, 24);
    terminal.shows("q quit");
    terminal
}

#[test]
#[cfg(target_os = "linux")]
fn a_notifier_that_fails_is_shown_and_tried_again_and_a_slow_one_is_not_doubled() {
    let sandbox = Sandbox::bare();
    let script = "[ ! -e down ] || { echo No daemon >&2; exit 1; }; sleep 3.2; echo \"$3\" >> notes";
    let path = stand_in(&sandbox, "notify-send", script);
    sandbox.write("down", "");
    let boards = [(); 2].map(|()| board_with(&sandbox, &[("PATH", &path), ("WAYLAND_DISPLAY", "stand-in")]));
    ask(&sandbox, "job");
    boards[0].shows("desktop failed: notify-send: No daemon");
    fs::remove_file(sandbox.path("down")).unwrap();
    comes_to(&sandbox, "notes", &["mow: job needs input"]);
    ask(&sandbox, "next");
    comes_to(&sandbox, "notes", &["mow: job needs input", "mow: next needs input"]);
}

#[test]
fn a_watcher_that_is_stopped_in_the_middle_of_a_delivery_does_not_keep_it_from_another() {
    let sandbox = Sandbox::bare();
    sandbox.write("send", "[ -e tried ] || { touch tried; sleep 1; exit 75; }; echo $MOW_AGENT_NAME >> alerts");
    let first = board(&sandbox, "--exec sh~send");
    ask(&sandbox, "job");
    eventually(|| fs::metadata(sandbox.path("tried")).map(drop).map_err(|error| error.to_string()));
    first.signal(rustix::process::Signal::STOP);
    let _second = board(&sandbox, "--exec sh~send");
    comes_to(&sandbox, "alerts", &["job"]);
    first.signal(rustix::process::Signal::CONT);
    first.shows("exit status: 75");
    comes_to(&sandbox, "alerts", &["job"]);
}

#[test]
fn terminal_notifier_gets_a_jump_and_a_toast_gets_text_only_in_variables_and_both_are_withdrawn() {
    let hostile = "[$(touch~hacked)';";
    for (program, script, shown) in [
        ("terminal-notifier", r#"printf '%s\n' "$*" >> notes"#, r"-message \[$(touch hacked)'; -execute /usr/bin/env "),
        ("powershell.exe", r#"printf '%s\n' "$MOW_TAG|$MOW_BODY|$WSLENV|$*" >> notes"#, "|[$(touch hacked)';|MOW_TAG:"),
    ] {
        let sandbox = Sandbox::bare();
        let path = stand_in(&sandbox, program, script);
        let _board = board_with(&sandbox, &[("PATH", &path), ("WSL_DISTRO_NAME", "Debian")]);
        sandbox.run(&format!("agents report --id job --state waiting --detail {hostile}")).ok();
        settles_at(|| lines(&sandbox, "notes").len(), 1);
        let first = sandbox.read("notes");
        assert!(first.contains(shown) && first.matches("hacked").count() == 1, "{first}");
        assert!(first.ends_with(" jump --clicked -- custom:job\n") || first.ends_with(".Show($toast)\n"), "{first}");

        sandbox.run("agents report --id job --state working").ok();
        settles_at(|| lines(&sandbox, "notes").len(), 2);
        let (tag, second) = (format!("{:016x}", mow_core::text::stable_hash(b"custom:job")), sandbox.read("notes"));
        assert!(second.matches(&tag).count() == 2 && (second.contains("-remove") || second.contains(".Remove(")));
    }
}

#[test]
fn a_sound_is_off_by_default_and_tells_needs_you_from_done() {
    let sandbox = Sandbox::bare();
    let path = stand_in(&sandbox, "afplay", "basename \"$1\" >> played");
    let board = board_with(&sandbox, &[("PATH", &path)]);
    ask(&sandbox, "unheard");
    board.shows("unheard");
    settles_at(|| lines(&sandbox, "played"), [""; 0]);
    sandbox.write("../.config/mow/config.json", r#"{"sound": true}"#);
    thread::sleep(Duration::from_millis(300));
    ask(&sandbox, "job");
    settles_at(|| lines(&sandbox, "played"), ["Ping.aiff"]);
    sandbox.run("agents report --id job --reply Done").ok();
    settles_at(|| lines(&sandbox, "played"), ["Glass.aiff", "Ping.aiff"]);
}

#[test]
fn commands_that_hang_are_at_most_64_and_the_rest_wait_their_turn() {
    let sandbox = Sandbox::bare();
    sandbox.write("hang", "echo $MOW_AGENT_NAME >> alerts; while [ -e gate ]; do sleep 1; done");
    sandbox.write("gate", "");
    let terminal = board(&sandbox, "--exec sh~hang");
    (0..70).for_each(|id| ask(&sandbox, &id.to_string()));
    let have_run = |count: usize| settles_at(|| lines(&sandbox, "alerts").len(), count);
    terminal.shows("later alerts wait");
    have_run(64);
    fs::remove_file(sandbox.path("gate")).unwrap();
    have_run(70);
}

#[test]
fn in_tmux_the_pane_in_front_is_read_only_by_a_key_and_the_others_alert_at_once() {
    let sandbox = Sandbox::bare();
    let (tmux, [(_, path), _]) = (Tmux::start(&sandbox, "one"), notifier(&sandbox));
    tmux.run("set -g focus-events on");
    let mut client = tmux.attach();
    client.press("\x1b[I");
    let board = format!(
        "env DISPLAY=:none KITTY_WINDOW_ID=1 PATH='{path}' {MOW} watch --all --exec 'echo $MOW_AGENT_NAME>>alerts'"
    );
    let pane = finish(tmux.command().args(["new-window", "-d", "-P", "-F", "#{pane_id}", &board]), "").out;
    eventually(|| {
        Some(tmux.run(&format!("capture-pane -p -t {}", pane.trim())))
            .filter(|text| !text.contains("q quit"))
            .map_or(Ok(()), Err)
    });
    let report = |id: &str, state: &str| {
        finish(&mut tmux.mow("%0", &format!("agents report --id {id} --state {state}")), "").ok()
    };
    let unread = || crate::agents::listed(&sandbox, "name unread");

    report("front", "working");
    report("front", "idle");
    comes_to(&sandbox, "alerts", &["front"]);
    settles_at(unread, ["front true"]);
    eventually(|| {
        client.press(" ");
        Some(unread()).filter(|found| found != &["front false"]).map_or(Ok(()), |found| Err(found.join("|")))
    });
    tmux.agent("behind");
    comes_to(&sandbox, "notes", &["mow: behind needs input"]);

    // The terminal loses the focus, so the same pane is no longer in front of the person.
    client.press("\x1b[O");
    eventually(|| {
        Some(tmux.run("list-clients -F #{client_flags}")).filter(|flags| flags.contains("focused")).map_or(Ok(()), Err)
    });
    report("front", "waiting");
    comes_to(&sandbox, "notes", &["mow: behind needs input", "mow: front needs input"]);
}

#[test]
fn a_projects_watcher_has_the_librarys_alerts_of_its_own_agents_and_no_others() {
    let sandbox = Sandbox::new().in_git();
    let start = |flags: &str| {
        let terminal = Terminal::start(&sandbox.command(&format!("watch {flags}")), 100, 24);
        terminal.shows("q quit");
        terminal
    };
    let watchers = [
        start("--exec echo~$MOW_AGENT_NAME~$MOW_AGENT_STATE>>usual"),
        start("--on failed --exec echo~$MOW_AGENT_NAME>>chosen"),
    ];
    watchers.iter().for_each(|watcher| watcher.signal(rustix::process::Signal::STOP));
    for state in ["failed", "waiting"] {
        sandbox.run(&format!("agents report --id own --state {state}")).ok();
        finish(sandbox.command(&format!("agents report --id other --state {state}")).current_dir(&sandbox.home), "")
            .ok();
    }
    watchers.iter().for_each(|watcher| watcher.signal(rustix::process::Signal::CONT));
    comes_to(&sandbox, "usual", &["own waiting"]);
    settles_at(|| lines(&sandbox, "chosen"), ["own"]);
}

#[test]
fn a_bell_that_is_off_writes_nothing_down() {
    let sandbox = Sandbox::bare();
    let _board = board(&sandbox, &format!("--exec {NOTE}"));
    ask(&sandbox, "job");
    comes_to(&sandbox, "alerts", &["job"]);
    let record = sandbox.read(&format!("../.local/state/mow/sent/{:016x}", mow_core::text::stable_hash(b"bell")));
    assert_eq!(record.lines().count(), 1);
}
