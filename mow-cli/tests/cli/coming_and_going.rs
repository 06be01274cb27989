//! The first `mow` on a terminal, and `mow uninstall`.

use std::fs;

use crate::{
    background::pid,
    delivery::{ask, notifier},
    processes::processes_of,
    sandbox::{MOW, Sandbox, finish, settles_at},
    terminal::Terminal,
};

const CLAUDE: &str = "../.claude/settings.json";
const OWN: &str = "{\"model\": \"opus\"}\n";

#[test]
fn the_first_run_asks_before_each_step_and_only_once() {
    let sandbox = Sandbox::bare();
    sandbox.write(CLAUDE, OWN);
    let mut command = sandbox.program(MOW);
    command.envs(notifier(&sandbox)).env("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
    assert!(finish(&mut sandbox.program(MOW), "").ok().contains("Usage:"));

    let mut terminal = Terminal::start(&command, 120, 40);
    terminal.shows("Add mow's hooks to the settings of Claude Code? [Y/n]");
    assert_eq!(sandbox.read(CLAUDE), OWN);
    terminal.press("\r").shows("Turn alerts on");
    assert!(sandbox.read(CLAUDE).contains("mow hook") && pid(&sandbox).is_none());
    terminal.press("y\r").shows("Send a trial alert?");
    terminal.press("\r").shows("Press Enter to open the board");
    assert!(sandbox.read("notes").contains("trial") && pid(&sandbox).is_some());
    terminal.press("\r").hides("Press Enter");
    terminal.press("q");
    terminal.exits();
}

#[test]
fn a_no_changes_nothing_and_is_remembered() {
    let sandbox = Sandbox::bare();
    sandbox.write(CLAUDE, OWN);
    ask(&sandbox, "job");
    let mut terminal = Terminal::start(&sandbox.program(MOW), 120, 40);
    terminal.shows("Add mow's hooks");
    terminal.press("n\r").shows("Turn alerts on");
    terminal.press("No\r").shows("Press Enter");
    assert_eq!((&*sandbox.read(CLAUDE), pid(&sandbox)), (OWN, None));
    Terminal::start(&sandbox.program(MOW), 120, 40).shows("job");
}

#[test]
fn set_up_asks_for_a_restart_only_after_a_change_and_names_no_host_that_is_missing() {
    let sandbox = Sandbox::bare();
    [".codex", ".gemini"].iter().for_each(|folder| fs::create_dir(sandbox.home.join(folder)).unwrap());
    let run = |line| finish(sandbox.command(line).env("PATH", ""), "").ok();
    let said = run("setup --write --user");
    assert_eq!([said.matches("Restart").count(), said.matches("trust the hooks").count()], [1, 1], "{said}");
    assert!(!said.contains("Claude") && !run("doctor").contains("Claude"), "{said}");
    assert!(!run("setup --write --user").contains("Restart"));
}

#[test]
fn uninstall_takes_out_every_hook_and_process_and_purge_leaves_only_the_projects_records() {
    let sandbox = Sandbox::new().in_git();
    sandbox.write(CLAUDE, OWN);
    sandbox.add("task_claimed", "7", "A record of the project");
    let desktop = notifier(&sandbox);
    let before = sandbox.files();
    let program = sandbox.home.join("mow");
    finish(sandbox.program("install").arg(MOW).arg(&program), "").ok();
    sandbox.write("../.mow-installed", "");

    for line in
        ["setup --write", "setup --write --user", "setup --write --user --host opencode", "serve --daemon --port 0"]
    {
        sandbox.run(line).ok();
    }
    finish(sandbox.command("alerts on").envs(desktop), "").ok();
    ask(&sandbox, "job");
    settles_at(|| fs::read_to_string(sandbox.path("notes")).is_ok_and(|notes| notes.contains("job needs input")), true);
    let route = r#"{"version": 1, "routes": [{"name": "phone", "service": "ntfy", "url": "http://phone.invalid/secret",
        "token": null, "on": ["waiting"], "after_ms": 3600000, "brief": true}]}"#;
    sandbox.write("../.config/mow/routes.json", route);
    fs::remove_file(sandbox.path("notes")).unwrap();

    // It runs outside the project, so only set-up's note leads there.
    let uninstall = |words: &[&str]| finish(sandbox.program(&program).args(words).current_dir("/"), "").ok();
    let said = uninstall(&["uninstall"]);
    for wanted in ["OpenCode: removed", "settings.local.json", "Ended the server", "secret URLs: phone", "--purge"] {
        assert!(said.contains(wanted), "{wanted} is not in {said}");
    }
    settles_at(|| processes_of(&sandbox), Vec::<String>::new());
    assert_eq!(sandbox.read(CLAUDE), OWN);
    assert!(!sandbox.path(".claude").exists() && !sandbox.home.join(".local/state/mow/bin/mow").is_symlink());

    uninstall(&["uninstall", "--purge"]);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_project_that_an_earlier_release_hooked_is_found_by_its_agents_and_a_broken_file_stops_the_purge() {
    let sandbox = Sandbox::new().in_git();
    sandbox.run("setup --write").ok();
    fs::remove_dir_all(sandbox.home.join(".local/state/mow/setup")).unwrap();
    ask(&sandbox, "job");
    sandbox.write(CLAUDE, "{\"hooks\": ");
    let ran = finish(sandbox.command("uninstall --purge").current_dir("/"), "");
    assert!(
        ran.err.contains("settings.json") && ran.out.contains("Nothing else was removed"),
        "{}{}",
        ran.out,
        ran.err
    );
    assert!(!sandbox.path(".claude").exists() && sandbox.run("agents").ok().contains("job"));
}
