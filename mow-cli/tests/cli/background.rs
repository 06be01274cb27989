//! Alerts with no terminal open: the one process, what it holds, and what it takes up.

use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::{
    agents::payload,
    delivery::{ask, comes_to, notifier},
    processes::{processes_of, running_in},
    sandbox::{MOW, Sandbox, finish, settles_at},
};

/// It ends with the sandbox, since its lock goes with the home folder.
pub fn pid(sandbox: &Sandbox) -> Option<i32> {
    let status: serde_json::Value = serde_json::from_str(&sandbox.run("alerts --json").out).unwrap();
    status["pid"].as_i64().map(|pid| pid as i32)
}

pub fn kill(sandbox: &Sandbox) {
    kill_process(Pid::from_raw(pid(sandbox).unwrap()).unwrap(), Signal::KILL).unwrap();
    settles_at(|| pid(sandbox), None);
}

#[test]
fn alerts_are_off_until_they_are_turned_on_and_end_when_they_are_turned_off() {
    let sandbox = Sandbox::bare();
    let desktop = notifier(&sandbox);
    sandbox.write("../.config/mow/config.json", r#"{"terminal_bell": true}"#);
    ask(&sandbox, "before");
    let never = json!({"name": "desktop", "delivered": null, "failure": null});
    assert_eq!(
        sandbox.run("alerts --json").json(),
        json!({"version": 1, "on": false, "pid": null, "routes": [never], "problems": [], "paused": null})
    );
    assert!(sandbox.run("doctor").ok().contains("`mow alerts on` runs them"));

    let said = finish(sandbox.command("alerts on").envs(desktop.clone()), "").ok();
    let first = pid(&sandbox).unwrap();
    assert!(said.starts_with(&format!("Alerts are on, as process {first}\n")), "{said}");
    sandbox.run("alerts on").ok();
    sandbox.run("alerts run").fails_with(&format!("alerts run already, as process {first}"));
    ask(&sandbox, "job");
    comes_to(&sandbox, "notes", &["mow: job needs input"]);
    settles_at(|| sandbox.run("alerts").ok().contains("✓ desktop  delivered"), true);
    assert!(sandbox.run("doctor").ok().contains(&format!("run in the background, as process {first}")));

    assert_eq!(sandbox.run("alerts off").ok(), "Alerts are off\n");
    ask(&sandbox, "after");
    settles_at(|| processes_of(&sandbox), Vec::<String>::new());
    assert_eq!(sandbox.read("../.config/mow/config.json"), "{\n  \"terminal_bell\": true,\n  \"alerts\": false\n}\n");
}

#[test]
fn hooks_that_race_start_one_process_which_holds_nothing_of_theirs_and_sends_what_they_opened() {
    let sandbox = &Sandbox::bare();
    let desktop = &notifier(sandbox);
    sandbox.run("alerts on").ok();
    kill(sandbox);
    assert!(sandbox.run("doctor").ok().contains("Fix: Run `mow alerts on`"));
    finish(&mut sandbox.command("hook"), payload("PreToolUse", "s0", "ls").to_string()).ok();
    settles_at(|| pid(sandbox), None);

    thread::scope(|scope| {
        for session in 0..8 {
            scope.spawn(move || {
                let event = if session == 0 { "PermissionRequest" } else { "UserPromptSubmit" };
                // The shell gives the hook one more pipe, and `finish` waits until every pipe is closed.
                let mut hook = sandbox.program("sh");
                hook.args(["-c", &format!("exec {MOW} hook 7>&1")])
                    .envs(desktop.clone())
                    .env("ANTHROPIC_API_KEY", "secret");
                finish(hook.env("SSH_AUTH_SOCK", "/agent"), payload(event, &format!("s{session}"), "ls").to_string())
                    .ok();
            });
        }
    });
    settles_at(|| processes_of(sandbox).len(), 1);
    settles_at(|| fs::read_to_string(sandbox.path("notes")).unwrap_or_default().lines().count(), 1);
    let own = pid(sandbox).unwrap();
    let process = running_in(sandbox).pop().unwrap();
    let variables = process.variables;
    assert!(variables.contains("SSH_AUTH_SOCK=/agent") && !variables.contains("secret"), "{variables}");
    assert_eq!(process.folder, Some("/".into()));
    assert_eq!(rustix::process::getsid(Pid::from_raw(own)).unwrap().as_raw_pid(), own);
}

#[test]
fn the_process_takes_up_a_new_binary_outlasts_broken_settings_and_ends_when_they_say_so() {
    let sandbox = Sandbox::bare();
    let (desktop, program) = (notifier(&sandbox), sandbox.path("mow"));
    // A program that this process had open for writing could not be run by its children.
    let install = || finish(sandbox.program("install").arg(MOW).arg(&program), "").ok();
    install();
    finish(sandbox.program(&program).args(["alerts", "on"]).envs(desktop.clone()), "").ok();
    let first = pid(&sandbox);
    install();
    // Linux names a program that has been replaced "mow (deleted)". macOS does not tell.
    #[cfg(target_os = "linux")]
    crate::sandbox::reaches(|| fs::read_link(format!("/proc/{}/exe", first.unwrap())).unwrap_or_default(), program);
    settles_at(|| pid(&sandbox), first);

    sandbox.write("../.config/mow/config.json", "{broken");
    thread::sleep(std::time::Duration::from_millis(1200));
    ask(&sandbox, "job");
    comes_to(&sandbox, "notes", &["mow: The settings cannot be read", "mow: job needs input"]);
    sandbox.write("../.config/mow/config.json", r#"{"alerts": "Off"}"#);
    settles_at(|| pid(&sandbox), None);
}
