//! mow mends what would keep it from the person, and tells of what it cannot mend.
#![cfg(target_os = "linux")]

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

use crate::{
    background::{kill, pid},
    delivery::{ask, comes_to, notifier, stand_in},
    jump::Tmux,
    sandbox::{MOW, Sandbox, eventually, finish, settles_at},
    terminal::Terminal,
    web_routes::Server,
};

const SETTINGS: &str = "../.config/mow/config.json";

fn problems(sandbox: &Sandbox) -> Vec<String> {
    let list: serde_json::Value = serde_json::from_str(&sandbox.run("agents --json").out).unwrap();
    list["problems"].as_array().unwrap().iter().map(|problem| problem["id"].as_str().unwrap().to_owned()).collect()
}

fn headlines(server: &Server) -> Vec<String> {
    let mut headlines: Vec<_> =
        server.bodies().iter().map(|body| body["headline"].as_str().unwrap().to_owned()).collect();
    headlines.sort();
    headlines
}

#[test]
fn settings_with_a_comment_and_a_trailing_comma_are_read() {
    let sandbox = Sandbox::bare();
    sandbox.write(SETTINGS, "{\n  // mine\n  \"alerts\": true,\n}\n");
    finish(sandbox.command("agents report --id job --state waiting").envs(notifier(&sandbox)), "").ok();
    comes_to(&sandbox, "notes", &["mow: job needs input"]);
    assert!(problems(&sandbox).is_empty());
    sandbox.run("alerts off").ok();
    assert_eq!(sandbox.read(SETTINGS), "{\n  // mine\n  \"alerts\": false,\n}\n");
}

#[test]
fn spoilt_settings_and_routes_leave_the_last_good_ones_in_force_and_show_in_each_view() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    server.add(&sandbox, "webhook", "--after 0s", "");
    sandbox.run("alerts on").ok();
    kill(&sandbox);
    let routes = sandbox.read("../.config/mow/routes.json");
    sandbox.write(SETTINGS, "{\"alerts\": tr");
    sandbox.write("../.config/mow/routes.json", &routes[..routes.len() / 2]);
    assert_eq!(sandbox.run("agents report --id job --state waiting").code, Some(0));
    settles_at(|| headlines(&server), ["The routes cannot be read", "The settings cannot be read", "job needs input"]);

    assert_eq!(problems(&sandbox), ["settings", "routes"]);
    assert!(sandbox.run("agents").out.starts_with("⚠ The settings cannot be read"));
    assert!(sandbox.run("statusline --all").out.contains("⚠ 2 problems"));
    assert!(sandbox.run("doctor").out.contains("The routes cannot be read"));
    let board = Terminal::start(&sandbox.command("watch --all"), 120, 24);
    board.shows("The routes cannot be read");
    sandbox.write(SETTINGS, "{\"alerts\": true}");
    sandbox.write("../.config/mow/routes.json", routes);
    board.hides("cannot be read");
    assert!(problems(&sandbox).is_empty());
}

#[test]
fn settings_that_a_failed_save_has_emptied_turn_nothing_off() {
    let sandbox = Sandbox::bare();
    sandbox.run("alerts on").ok();
    sandbox.write(SETTINGS, "");
    // A file that has only just become empty is still being saved, so this one is dated back.
    let emptied = std::time::SystemTime::now() - std::time::Duration::from_secs(5);
    std::fs::File::options().write(true).open(sandbox.path(SETTINGS)).unwrap().set_modified(emptied).unwrap();
    assert_eq!(
        (problems(&sandbox), sandbox.run("alerts --json").json()["on"].as_bool()),
        (vec!["settings".to_owned()], Some(true))
    );
}

#[test]
fn a_process_that_is_gone_or_suspended_is_a_problem_until_alerts_are_turned_on_again() {
    let sandbox = Sandbox::bare();
    sandbox.run("alerts on").ok();
    kill(&sandbox);
    assert_eq!(problems(&sandbox), ["process"]);
    sandbox.run("alerts on").ok();
    let suspended = Pid::from_raw(pid(&sandbox).unwrap()).unwrap();
    kill_process(suspended, Signal::STOP).unwrap();
    settles_at(|| problems(&sandbox), ["process"]);
    sandbox.run("alerts on").ok();
    kill_process(suspended, Signal::KILL).unwrap();
    assert!(problems(&sandbox).is_empty());
}

#[test]
fn a_process_with_no_desktop_fails_the_trial_and_gets_the_desktop_of_the_next_report() {
    let sandbox = Sandbox::bare();
    let [path, display] = notifier(&sandbox);
    finish(sandbox.command("alerts on").envs([path.clone()]), "").ok();
    let desktop = [path, display];
    let trial = || finish(sandbox.command("alerts test").envs(desktop.clone()), "").out;
    assert_eq!(trial(), "✗ desktop  there is no desktop to notify here\n");
    finish(sandbox.command("agents report --id job --state waiting").envs(desktop.clone()), "").ok();
    comes_to(&sandbox, "notes", &["mow: job needs input"]);
    assert_eq!(trial(), "✓ desktop  sent\n");
}

#[test]
fn routes_work_after_the_temporary_folder_is_removed() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    server.add(&sandbox, "webhook", "--after 0s", "");
    fs::create_dir(sandbox.path("tmp")).unwrap();
    finish(sandbox.command("alerts on").env("TMPDIR", sandbox.path("tmp")), "").ok();
    fs::remove_dir(sandbox.path("tmp")).unwrap();
    ask(&sandbox, "job");
    settles_at(|| headlines(&server), ["job needs input"]);
}

#[test]
fn a_command_that_fails_is_a_problem_which_names_the_alert_and_goes_by_the_other_routes() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    server.add(&sandbox, "webhook", "--after 0s", "");
    sandbox.run("alerts on").ok();
    let board = Terminal::start(&sandbox.command("watch --all --exec test~-e~online"), 160, 24);
    board.shows("q quit");
    ask(&sandbox, "job");
    board.shows("\"job needs input\" may not have arrived");
    settles_at(|| headlines(&server), ["The route --exec fails", "job needs input"]);
    sandbox.write("online", "");
    ask(&sandbox, "next");
    settles_at(|| problems(&sandbox).len(), 0);
}

#[test]
fn a_pause_shows_and_holds_alerts_back_and_what_is_still_open_alerts_after_it() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    server.add(&sandbox, "webhook", "--after 0s", "");
    sandbox.run("alerts on").ok();
    sandbox.run("alerts pause").ok();
    let board = Terminal::start(&sandbox.command("watch --all"), 120, 24);
    board.shows("Alerts are paused");
    assert!(sandbox.run("statusline --all").ok().contains("alerts paused"));
    ask(&sandbox, "open");
    ask(&sandbox, "answered");
    board.shows("answered");
    settles_at(|| server.heard().len(), 0);
    sandbox.run("agents report --id answered --state working").ok();
    sandbox.run("alerts resume").ok();
    settles_at(|| headlines(&server), ["open needs input"]);

    sandbox.run("alerts pause --for 2s").ok();
    ask(&sandbox, "later");
    settles_at(|| headlines(&server), ["later needs input", "open needs input"]);
    assert!(sandbox.run("agents --json").json()["paused"].is_null());
}

#[test]
fn osascript_is_never_reported_as_delivered() {
    let sandbox = Sandbox::bare();
    stand_in(&sandbox, "osascript", "exit 0");
    let run = |line: &str| finish(sandbox.command(line).env("PATH", sandbox.path("bin")), "").ok();
    assert!(run("alerts test").starts_with("· desktop  handed over, but osascript may show nothing"));
    assert!(run("alerts on").contains("brew install terminal-notifier"));
    ask(&sandbox, "job");
    settles_at(|| problems(&sandbox), ["route:desktop"]);
    assert!(sandbox.run("alerts --json").json()["routes"][0]["delivered"].is_null());
}

#[test]
fn in_tmux_over_ssh_a_notification_reaches_the_clients_terminal_with_no_passthrough() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let client = tmux.attach();
    let board = format!("env SSH_TTY=/dev/null KITTY_WINDOW_ID=1 {MOW} watch --all");
    finish(tmux.command().args(["new-window", &board]), "").ok();
    client.shows("q quit");
    ask(&sandbox, "job");
    let is_notified = |bytes: &String| bytes.contains("\x1b]99;") && bytes.contains("mow: job needs input");
    eventually(|| Some(client.bytes()).filter(|bytes| !is_notified(bytes)).map_or(Ok(()), Err));
}

#[test]
fn a_jump_with_tmux_detached_leaves_the_turn_unread() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let pane = tmux.agent("job");
    finish(&mut tmux.mow(&pane, "agents report --id job --state idle"), "").ok();
    let unread = || crate::agents::listed(&sandbox, "unread");
    assert!(finish(&mut tmux.mow("%0", "jump job"), "").ok().contains("attach"));
    assert_eq!(unread(), ["true"]);
    sandbox.run("agents read job").ok();
    assert_eq!(unread(), ["false"]);
}
