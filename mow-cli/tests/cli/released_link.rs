//! A released mow works at either end of a link. `scripts/test-releases` builds it, and names it in `MOW_RELEASE`.

use std::fs;

use serde_json::json;

use crate::{
    sandbox::{MOW, Sandbox, finish, settles_at, words},
    terminal::Terminal,
};

/// A home, and the mow that runs in it.
struct End {
    sandbox: Sandbox,
    mow: String,
}

impl End {
    fn new(mow: &str) -> Self {
        Self { sandbox: Sandbox::bare(), mow: mow.to_owned() }
    }

    fn command(&self, line: &str) -> std::process::Command {
        let mut command = self.sandbox.program(&self.mow);
        command.args(words(line));
        command
    }

    fn run(&self, line: &str) -> String {
        finish(&mut self.command(line), "").ok()
    }

    fn rows(&self) -> Vec<String> {
        let list: serde_json::Value = serde_json::from_str(&self.run("agents --json")).unwrap();
        let row = |agent: &serde_json::Value| {
            format!("{} {} {}", agent["id"], agent["state"], agent["muted"]).replace('"', "")
        };
        list["agents"].as_array().unwrap().iter().map(row).collect()
    }
}

fn lists_alerts_and_acts(near: &End, far: &End) {
    near.run(&format!("machines add box --mow {} -- env HOME={}", far.mow, far.sandbox.home.display()));
    let mut board =
        Terminal::start(&near.command("watch --all --exec echo~$MOW_AGENT_ID~$MOW_AGENT_STATE>>alerts"), 100, 30);
    board.shows("q quit");
    let alerts = || fs::read_to_string(near.sandbox.path("alerts")).unwrap_or_default();
    let comes = |wanted: &str| settles_at(alerts, wanted);

    let asks = json!({"hook_event_name": "PermissionRequest", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "make all"}});
    finish(&mut far.command("hook"), asks.to_string()).ok();
    comes("box/claude:s waiting\n");
    board.press("\r").shows("asked     Bash: make all");
    far.run("agents report --id job --state failed");
    comes("box/claude:s waiting\nbox/custom:job failed\n");

    near.run("agents mute box/claude:s");
    assert_eq!(near.rows(), ["box/custom:job failed false", "box/claude:s waiting true"]);
    near.run("agents dismiss box/claude:s");
    near.run("agents unmute box/claude:s");
    assert_eq!(far.rows(), ["custom:job failed false", "claude:s idle false"]);
    comes("box/claude:s waiting\nbox/custom:job failed\n");
}

fn release() -> End {
    End::new(&std::env::var("MOW_RELEASE").expect("run this through scripts/test-releases"))
}

#[test]
#[ignore = "it needs a released binary; run scripts/test-releases"]
fn the_release_is_the_far_end() {
    lists_alerts_and_acts(&End::new(MOW), &release());
}

#[test]
#[ignore = "it needs a released binary; run scripts/test-releases"]
fn the_release_is_the_near_end() {
    lists_alerts_and_acts(&release(), &End::new(MOW));
}

#[test]
#[ignore = "it needs a released binary; run scripts/test-releases"]
fn the_release_shows_the_rest_beside_a_host_that_it_does_not_know() {
    let (near, far) = (release(), End::new(MOW));
    for host in ["grok", "kimi"] {
        let opens = json!({"hook_event_name": "SessionStart", "session_id": "s"});
        finish(&mut far.command(&format!("hook --host {host}")), opens.to_string()).ok();
    }
    finish(&mut far.command("hook --host kilo"), json!({"type": "session.created", "session_id": "s"}).to_string())
        .ok();
    far.run("agents report --id job --state failed");
    assert_eq!(far.rows().len(), 4);
    near.run(&format!("machines add box --mow {} -- env HOME={}", far.mow, far.sandbox.home.display()));
    assert_eq!(near.rows()[0], "box/custom:job failed false");

    let in_one_home = finish(far.sandbox.program(&near.mow).arg("agents"), "");
    assert!(in_one_home.code == Some(0) && in_one_home.out.contains("job"), "{in_one_home:?}");
}
