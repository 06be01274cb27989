//! The terminals that cannot run here, through stand-ins that note how they were called; and other systems' status files.
#![cfg(target_os = "linux")]

use std::{fs, os::unix::fs::PermissionsExt, process::Command, time::Duration};

use mow_core::Timestamp;
use serde_json::json;

use crate::{
    agents::listed,
    real_day::client,
    sandbox::{MOW, Sandbox, eventually, finish},
    terminal::Terminal,
};

/// Starts a waiting agent in a terminal with these variables, jumps to it, and gives what mow said and what `program` got.
fn jump(variables: &[(&str, &str)], program: &str, code: u8) -> (String, String) {
    let sandbox = Sandbox::bare();
    sandbox.write(&format!("bin/{program}"), format!("#!/bin/sh\nprintf '%s|' \"$@\" >> calls; exit {code}\n"));
    fs::set_permissions(sandbox.path(&format!("bin/{program}")), fs::Permissions::from_mode(0o755)).unwrap();
    let mut agent = sandbox.program("/bin/sh");
    agent.args(["-c", &format!("{MOW} agents report --id a --state waiting --pid $$; echo ready; exec sleep 600")]);
    let terminal = Terminal::start(agent.envs(variables.iter().copied()), 80, 24);
    terminal.shows("ready");
    let path = format!("{}:/usr/bin:/bin", sandbox.path("bin").display());
    (finish(sandbox.command("jump a").env("PATH", path), "").ok(), sandbox.read("calls"))
}

#[test]
fn each_terminal_is_called_with_its_pane_or_device_and_a_failure_says_where_the_agent_is() {
    let zellij = [("ZELLIJ_PANE_ID", "3"), ("ZELLIJ_SESSION_NAME", "-my work"), ("WEZTERM_PANE", "9")];
    assert_eq!(jump(&zellij, "zellij", 0).1, "--session=-my work|action|focus-pane-id|terminal_3|");
    let wezterm = [("WEZTERM_PANE", "9"), ("TERM_PROGRAM", "WezTerm")];
    assert_eq!(
        jump(&wezterm, "wezterm", 0),
        (String::new(), "cli|--no-auto-start|activate-pane|--pane-id|9|".to_owned())
    );
    for (program, name) in [("iTerm.app", "\"iTerm2\""), ("Apple_Terminal", "\"Terminal\"")] {
        let (said, calls) = jump(&[("TERM_PROGRAM", program)], "osascript", 0);
        let [_, script, device, _] = calls.split('|').collect::<Vec<_>>()[..] else { panic!("{calls}") };
        assert!(
            said.is_empty() && script.contains(name) && !script.contains("/dev") && device.starts_with("/dev/pts/")
        );
    }
    for (variables, program) in
        [(&zellij[..], "zellij"), (&wezterm, "wezterm"), (&[("TERM_PROGRAM", "iTerm.app")], "osascript")]
    {
        assert!(jump(variables, program, 1).0.starts_with("a is in /"), "{program}");
    }
}

#[test]
#[ignore = "it needs Zellij 0.44.1 or later on PATH"]
fn a_real_zellij_is_peeked_into_and_jumped_in() {
    let sandbox = Sandbox::bare();
    sandbox.write("../.config/zellij/config.kdl", "show_startup_tips false\nshow_release_notes false\n");
    let zellij = |words: &[&str]| -> Command {
        let mut command = sandbox.program("zellij");
        command.env("ZELLIJ_SOCKET_DIR", sandbox.home.join("sockets")).args(["--session", "own"]).args(words);
        command
    };
    let mut client = Terminal::start(&zellij(&[]), 120, 40);
    client.shows("own");
    // Zellij moves the client that last pressed a key, and none if none has.
    client.press("typed").shows("typed");
    let agent = format!("echo the question; {MOW} agents report --id a --state waiting; sleep 600");
    finish(&mut zellij(&["run", "--", "sh", "-c", &agent]), "");
    eventually(|| Some(()).filter(|()| listed(&sandbox, "id").len() == 1).ok_or_else(String::new));
    finish(&mut zellij(&["action", "new-tab"]), "");
    client.hides("the question");
    let mow =
        |line: &str| finish(sandbox.command(line).env("ZELLIJ_SOCKET_DIR", sandbox.home.join("sockets")), "").ok();
    assert!(mow("agents act custom:a \"peek\"").contains("the question"));
    mow("jump a");
    client.shows("the question");
    finish(&mut zellij(&["kill-session", "own"]), "");
}

#[test]
fn a_status_file_of_a_mac_or_of_windows_lives_with_its_process_and_not_with_a_reused_id() {
    let claude = client();
    let as_on_a_mac = |time: Timestamp| time.strftime("%a %b %e %H:%M:%S %Y").to_string();
    let as_on_windows = |time: Timestamp| ((time.as_millisecond() + 11_644_473_600_000) * 10_000).to_string();
    let now = Timestamp::now();
    for (start, is_alive) in [(now, true), (now - Duration::from_secs(3600), false)] {
        for form in [as_on_a_mac(start), as_on_windows(start)] {
            let sandbox = Sandbox::bare();
            let file = json!({"pid": claude.0.id(), "sessionId": "s", "procStart": form, "status": "waiting", "statusUpdatedAt": now.as_millisecond()});
            sandbox.write(&format!("../.claude/sessions/{}.json", claude.0.id()), file.to_string());
            assert_eq!(listed(&sandbox, "state") == ["waiting"], is_alive, "{form}");
        }
    }
}
