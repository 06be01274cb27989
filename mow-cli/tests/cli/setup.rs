//! `mow setup --user` and `mow doctor`, for every host.

use std::fs;

use crate::sandbox::{Sandbox, finish};

const GEMINI: &str = "../.gemini/settings.json";
const OWN: &str = "{\r\n  // mine\r\n  \"z\": 1,\r\n  \"hooks\": {\r\n    \"AfterAgent\": [{\"hooks\": [{\"command\": \"say done\"}]}]\r\n  }\r\n}\r\n";

fn files(sandbox: &Sandbox) -> Vec<String> {
    let mut files: Vec<_> =
        finish(sandbox.program("find").args(["..", "-type", "f"]), "").ok().lines().map(String::from).collect();
    files.sort();
    files
}

#[test]
fn each_host_with_a_folder_is_hooked_and_undo_takes_exactly_that_out() {
    let sandbox = Sandbox::bare();
    sandbox.write(GEMINI, OWN);
    [".codex", ".pi/agent"].iter().for_each(|folder| fs::create_dir_all(sandbox.home.join(folder)).unwrap());
    let said = sandbox.run("setup --write --user").ok();
    assert!(said.contains("trust") && said.contains("Skipped, with no settings folder: OpenCode"), "{said}");
    let wanted = ["../.claude/settings.json", "../.codex/hooks.json", GEMINI, "../.pi/agent/extensions/mow.js"];
    assert_eq!(files(&sandbox), wanted);
    let written = sandbox.read(GEMINI);
    assert!(
        ["// mine\r\n", "say done", "mow hook --host gemini", "\"timeout\": 5000"]
            .iter()
            .all(|text| written.contains(text)),
        "{written}"
    );
    sandbox.run("setup --write --user").ok();
    assert_eq!(sandbox.read(GEMINI), written);
    sandbox.run("setup --undo --user").ok();
    assert_eq!((files(&sandbox), &*sandbox.read(GEMINI)), (vec![GEMINI.to_owned()], OWN));
}

#[test]
fn a_file_that_cannot_be_read_or_is_someone_elses_is_left_alone_and_named() {
    let sandbox = Sandbox::bare();
    for (host, path, text) in
        [("gemini", GEMINI, "{\"a\": "), ("opencode", "../.config/opencode/plugins/mow.js", "// My lawn\n")]
    {
        sandbox.write(path, text);
        sandbox.run(&format!("setup --write --user --host {host}")).fails_with(&path[3..]);
        assert_eq!(sandbox.read(path), text);
    }
}

#[test]
fn the_doctor_gives_the_command_that_fixes_a_host() {
    let sandbox = Sandbox::bare();
    sandbox.write(GEMINI, "{}");
    let doctor = || finish(sandbox.command("doctor").env("PATH", ""), "").ok();
    assert!(
        doctor().contains("Fix: mow setup --write --user --host gemini")
            && doctor().matches("not installed").count() == 4
    );
    sandbox.run("setup --write --user --host gemini").ok();
    assert!(doctor().contains("hooked, has not reported yet"));
    finish(&mut sandbox.command("hook --host gemini"), r#"{"hook_event_name": "BeforeAgent", "session_id": "s"}"#).ok();
    assert!(doctor().contains("hooked, last reported") && !doctor().contains("--host gemini"));
}
