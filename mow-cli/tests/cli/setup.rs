//! `mow setup --user` and `mow doctor`, for every host.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
};

use serde_json::{Value, json};

use crate::{
    released_board::{SETTINGS, hooked_by_version_2},
    released_records::{self, frozen, hooked_by_version_3},
    sandbox::{Sandbox, eventually, finish},
};

const CLAUDE: &str = "../.claude/settings.json";
const PLUGIN: &str = "../.pi/agent/extensions/mow.js";

const GEMINI: &str = "../.gemini/settings.json";
const OWN: &str = "{\r\n  // mine\r\n  \"z\": 1,\r\n  \"hooks\": {\r\n    \"AfterAgent\": [{\"hooks\": [{\"command\": \"say done\"}]}]\r\n  }\r\n}\r\n";

#[test]
fn each_host_with_a_folder_is_hooked_and_undo_takes_exactly_that_out() {
    let sandbox = Sandbox::bare();
    sandbox.write(GEMINI, OWN);
    [".claude", ".codex", ".pi/agent"].iter().for_each(|folder| fs::create_dir_all(sandbox.home.join(folder)).unwrap());
    let said = finish(sandbox.command("setup --write --user").env("PATH", ""), "").ok();
    assert!(said.contains("trust") && !said.contains("OpenCode"), "{said}");
    let wanted = ["../.claude/settings.json", "../.codex/hooks.json", GEMINI, "../.pi/agent/extensions/mow.js"];
    let is_mows_own = |file: &str| file.contains("/state/mow/setup/") || file.ends_with("/state/mow/bin/mow");
    assert_eq!(Vec::from_iter(sandbox.files().into_iter().filter(|file| !is_mows_own(file))), wanted);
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
    assert_eq!((sandbox.files(), &*sandbox.read(GEMINI)), (vec![GEMINI.to_owned()], OWN));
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
    assert!(doctor().contains("Fix: mow setup --write --user --host gemini") && !doctor().contains("Codex"));
    sandbox.run("setup --write --user --host gemini").ok();
    assert!(doctor().contains("hooked, has not reported yet"));
    finish(&mut sandbox.command("hook --host gemini"), r#"{"hook_event_name": "BeforeAgent", "session_id": "s"}"#).ok();
    assert!(doctor().contains("hooked, last reported") && !doctor().contains("--host gemini"));
}

#[test]
fn undo_leaves_the_bytes_as_they_were() {
    for own in [
        "{}",
        "",
        "{ }\n",
        "\u{feff}{\r\n\t\"a\": 1\r\n}\n",
        r#"{"hooks": {}, "statusLine": null}"#,
        r#"{"hooks":{"Stop":[]},"env":{"A":"b"}}"#,
        r#"{"statusLine": {"type": "command", "command": "mow statusline", "refreshInterval": 5}}"#,
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "mow hook", "timeout": 5}]}]}}"#,
        r#"{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "mow hook"}]}]}}"#,
        r#"{"statusLine": {"type": "command", "command": "echo \u00e9 \/ \"$(cat)\""}}"#,
    ] {
        let sandbox = Sandbox::bare();
        sandbox.write(CLAUDE, own);
        for line in ["setup --write --user", "setup --write --user --wrap-statusline --reviews"] {
            sandbox.run(line).ok();
            let written = sandbox.read(CLAUDE);
            assert!(written.contains("SessionEnd") && written.starts_with('\u{feff}') == own.starts_with('\u{feff}'));
        }
        sandbox.run("setup --undo --user").ok();
        assert_eq!((&*sandbox.read(CLAUDE), sandbox.files()), (own, vec![CLAUDE.to_owned()]));
    }
}

#[test]
fn the_releases_hooks_are_renewed_and_none_is_doubled() {
    let (old, fresh) = (hooked_by_version_2(), hooked_by_version_2());
    let said = old.run("doctor").out;
    assert_eq!([said.matches("out of date").count(), said.matches("older than this mow").count()], [3, 2], "{said}");
    old.run("setup --write --user").ok();
    fresh.run("setup --undo --user").ok();
    for (host, ..) in SETTINGS {
        fresh.run(&format!("setup --write --user --reviews --host {host}")).ok();
    }
    for (_, _, place) in SETTINGS {
        assert_eq!(old.read(place), fresh.read(place));
    }
}

#[test]
fn a_hook_finds_mow_with_a_short_path_and_the_doctor_says_when_it_does_not() {
    let sandbox = Sandbox::bare();
    sandbox.run("setup --write --user").ok();
    assert!(
        !sandbox.read(CLAUDE).contains(sandbox.home.to_str().unwrap())
            && sandbox.run("doctor").out.contains("✓ Claude Code")
    );
    let settings: Value = serde_json::from_str(&sandbox.read(CLAUDE)).unwrap();
    let mut hook = sandbox.program("/bin/sh");
    hook.args(["-c", settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap()])
        .env("PATH", "/usr/bin:/bin");
    finish(&mut hook, r#"{"hook_event_name": "Stop", "session_id": "s"}"#).ok();
    assert_eq!(crate::agents::listed(&sandbox, "id"), ["claude:s"]);

    sandbox.write(CLAUDE, sandbox.read(CLAUDE).replacen("PATH=", "/nowhere/", 1));
    assert!(sandbox.run("doctor").out.contains("✗ Claude Code   its hook fails"));
}

#[test]
fn what_keeps_hooks_from_running_is_a_warning_and_a_cross() {
    for (host, path, text, named) in [
        ("claude", CLAUDE, r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("claude", ".claude/settings.local.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("claude", CLAUDE, r#"{"hooks": {}, "hooks": {}}"#, "second \"hooks\" key"),
        (
            "claude",
            "../etc/claude-code/managed-settings.json",
            r#"{"allowManagedHooksOnly": true}"#,
            "allowManagedHooksOnly",
        ),
        ("grok", "../.grok/config.toml", "[sandbox]\nprofile = \"workspace\"\n", "sandbox.profile"),
        ("gemini", GEMINI, "{/* off */ \"hooksConfig\": {\"enabled\": false}}", "hooksConfig.enabled"),
        ("gemini", GEMINI, r#"{"tools": {"sandbox": "docker"}}"#, "tools.sandbox"),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"tools": {"sandbox": {"enabled": true, "command": "podman"}}}"#,
            "tools.sandbox",
        ),
        ("copilot", ".github/copilot/settings.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("copilot", ".github/copilot/settings.local.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        ("codex", "../.codex/config.toml", "[features]\nhooks = false\n", "features.hooks"),
        ("claude", "../bin/claude", "#!/bin/sh\necho '2.1.99 (Claude Code)'", "2.1.99 is too old"),
    ] {
        let sandbox = Sandbox::bare();
        sandbox.write(path, text);
        fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(0o755)).unwrap();
        let run = |line: &str| finish(sandbox.command(line).env("PATH", sandbox.home.join("bin")), "");
        let setup = run(&format!("setup --write --user --host {host}"));
        assert!(setup.code == Some(0) && setup.err.starts_with("Warning") && setup.err.contains(named), "{setup:?}");
        let said = run("doctor").ok();
        assert!(
            said.lines().any(|line| line.starts_with('✗') && line.contains(named)) && !said.contains(" hooked, "),
            "{said}"
        );
    }
}

#[test]
fn the_doctor_tells_of_geminis_folder_trust_while_it_is_on() {
    let sandbox = Sandbox::bare();
    for (settings, is_told) in [("{}", true), (r#"{"security": {"folderTrust": {"enabled": false}}}"#, false)] {
        sandbox.write(GEMINI, settings);
        assert_eq!(sandbox.run("doctor").out.contains("untrusted folder"), is_told);
    }
}

#[test]
fn links_stay_links() {
    let sandbox = Sandbox::bare();
    for (link, target) in [(CLAUDE, "settings.json"), (PLUGIN, "mow.js")] {
        fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
        symlink(sandbox.path(target), sandbox.path(link)).unwrap();
    }
    sandbox.run("setup --write --user --host claude").fails_with("link to a file that does not exist");
    sandbox.write("settings.json", "{}");
    sandbox.write("mow.js", "");
    sandbox.run("setup --write --user").ok();
    let plugin = sandbox.read("mow.js");
    sandbox.run("setup --write --user --host claude").ok();
    fs::remove_dir_all(sandbox.home.join(".local")).unwrap();
    let undone = sandbox.run("setup --undo --user");
    assert!(undone.err.contains("mow.js: it is a link"), "{undone:?}");
    assert_eq!([sandbox.read("settings.json"), sandbox.read("mow.js")], ["{}\n", &plugin]);
    assert!(sandbox.path(CLAUDE).is_symlink() && sandbox.path(PLUGIN).is_symlink());
}

#[test]
fn a_file_keeps_its_owner_and_its_mode() {
    let sandbox = Sandbox::bare();
    sandbox.write(CLAUDE, "{}");
    fs::set_permissions(sandbox.path(CLAUDE), fs::Permissions::from_mode(0o640)).unwrap();
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(sandbox.path(CLAUDE), Some(1234), Some(1234)).unwrap();
    }
    let identity = || fs::metadata(sandbox.path(CLAUDE)).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = identity();
    sandbox.run("setup --write --user").ok();
    assert_eq!(identity(), before);
}

#[test]
fn a_wrapped_status_line_prints_as_before_whatever_mow_does() {
    let sandbox = Sandbox::bare();
    sandbox.write(
        CLAUDE,
        json!({"statusLine": {"type": "command", "command": "printf '[%s]' \"$(wc -c)\"; exit 3 # mine"}}).to_string(),
    );
    sandbox.run("setup --write --user --wrap-statusline").ok();
    let settings: Value = serde_json::from_str(&sandbox.read(CLAUDE)).unwrap();
    let input = "{\"session_id\": \"s\", \"cost\": {\"total_cost_usd\": 2.5}}\n";
    let prints_as_before = || {
        let mut line = sandbox.program("/bin/sh");
        line.args(["-c", settings["statusLine"]["command"].as_str().unwrap()])
            .env("PATH", format!("{}:/usr/bin:/bin", sandbox.root.display()));
        let ran = finish(&mut line, input);
        assert_eq!((ran.code, ran.out.replace(' ', ""), &*ran.err), (Some(3), format!("[{}]", input.len()), ""));
    };
    finish(&mut sandbox.command("hook"), r#"{"hook_event_name": "Stop", "session_id": "s"}"#).ok();
    prints_as_before();
    eventually(|| {
        Some(crate::agents::listed(&sandbox, "cost_usd"))
            .filter(|cost| cost != &["2.5"])
            .map_or(Ok(()), |cost| Err(format!("{cost:?}")))
    });
    sandbox.write("mow", "#!/bin/sh\necho noise; echo noise >&2; exit 1");
    fs::set_permissions(sandbox.path("mow"), fs::Permissions::from_mode(0o755)).unwrap();
    prints_as_before();
}

#[test]
fn a_hook_takes_its_payload_and_succeeds_in_silence_whatever_has_become_of_mow() {
    let sandbox = Sandbox::bare();
    let payload = json!({"hook_event_name": "Stop", "padding": "x".repeat(1 << 20)}).to_string();
    for (host, _, place) in &released_records::SETTINGS[..5] {
        sandbox.run(&format!("setup --write --user --reviews --host {host}")).ok();
        let hooks = serde_json::from_str::<Value>(&sandbox.read(place)).unwrap()["hooks"].take();
        let groups = hooks.as_object().unwrap().values().map(|groups| &groups[0]);
        let commands: std::collections::BTreeSet<_> =
            groups.map(|group| group["bash"].as_str().or(group["hooks"][0]["command"].as_str()).unwrap()).collect();
        for stand_in in ["", "#!/bin/sh\necho noise; echo noise >&2; exit 2", "#!/bin/sh\nkill -9 $$"] {
            let _ = fs::remove_dir_all(sandbox.home.join(".local"));
            sandbox.write("bin/mow", stand_in);
            let mode = if stand_in.is_empty() { 0o644 } else { 0o755 };
            fs::set_permissions(sandbox.path("bin/mow"), fs::Permissions::from_mode(mode)).unwrap();
            for command in &commands {
                // The first process tells on standard error if the hook has left its payload unread.
                let script = format!("{{ cat || echo unread >&2; }} | {{ {command}; }}");
                let mut shell = sandbox.program("/bin/sh");
                shell.args(["-c", &script]).env("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
                let ran = finish(&mut shell, &payload);
                // A shell announces a killed command by itself.
                let complaint = ran.err.lines().find(|line| !line.contains("Killed"));
                assert_eq!((ran.code, &*ran.out, complaint), (Some(0), "", None), "{host}: {stand_in}");
            }
        }
    }
    let copilot: Value = serde_json::from_str(&sandbox.read("../.copilot/hooks/mow.json")).unwrap();
    assert_eq!(
        copilot["hooks"]["preToolUse"][0]["powershell"],
        "try { mow hook --host copilot 2>$null } catch {}; exit 0"
    );
}

#[test]
fn the_doctor_tells_of_hooks_that_fail_without_mow_and_write_renews_them() {
    let sandbox = hooked_by_version_3().in_git();
    sandbox.write(".claude/settings.local.json", frozen("settings/project.json"));
    let out_of_date = || sandbox.run("doctor").out.matches("may disturb an agent wherever mow is missing").count();
    assert_eq!(out_of_date(), 6);
    sandbox.run("setup --write --user").ok();
    assert_eq!(out_of_date(), 1);
    assert!(sandbox.run("doctor").out.contains("Fix: mow setup --write\n"));
    sandbox.run("setup --write").ok();
    assert_eq!(out_of_date(), 0);
    assert_eq!(sandbox.read(CLAUDE).matches("mow hook --reviews >/dev/null").count(), 1);
}

#[test]
fn hooks_that_an_earlier_release_added_beside_todays_become_one() {
    let sandbox = Sandbox::bare();
    sandbox.run("setup --write --user --host codex").ok();
    let read = || serde_json::from_str::<Value>(&sandbox.read("../.codex/hooks.json")).unwrap();
    let (todays, mut both) = (read(), read());
    let earlier: Value = serde_json::from_str(&frozen("settings/codex.json")).unwrap();
    for (event, groups) in both["hooks"].as_object_mut().unwrap() {
        groups.as_array_mut().unwrap().push(earlier["hooks"][event][0].clone());
    }
    sandbox.write("../.codex/hooks.json", both.to_string());
    sandbox.run("setup --write --user --host codex").ok();
    assert_eq!(read(), todays);
}

#[test]
fn a_host_that_has_never_run_is_hooked_and_undo_leaves_the_home_folder_as_it_was() {
    for own_folders in [&[][..], &[".claude", ".config", ".copilot/hooks"]] {
        let sandbox = Sandbox::bare();
        own_folders.iter().for_each(|folder| fs::create_dir_all(sandbox.home.join(folder)).unwrap());
        for host in ["claude", "codex", "gemini", "opencode", "pi", "copilot", "qwen"] {
            sandbox.write(&format!("bin/{host}"), "#!/bin/sh\necho 0.0.0\n");
            fs::set_permissions(sandbox.path(&format!("bin/{host}")), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let run = |line: &str| finish(sandbox.command(line).env("PATH", sandbox.path("bin")), "").ok();
        let everything = || finish(sandbox.program("sh").args(["-c", "find .. | sort"]), "").ok();
        let before = everything();
        assert_eq!(run("setup --write --user").matches("added mow to").count(), 7);
        assert!(!run("doctor").contains("not hooked"));
        run("setup --undo --user");
        assert_eq!(everything(), before);
    }
}

#[test]
fn the_doctor_warns_of_a_major_version_that_mow_has_not_met_and_of_a_missing_file() {
    let sandbox = Sandbox::bare();
    let install = |version: &str| {
        sandbox.write("bin/opencode", format!("#!/bin/sh\necho opencode v{version}\n"));
        fs::set_permissions(sandbox.path("bin/opencode"), fs::Permissions::from_mode(0o755)).unwrap();
    };
    let run = |line: &str| finish(sandbox.command(line).env("PATH", sandbox.path("bin")), "").out;
    let has_default_export = || sandbox.read("../.config/opencode/plugins/mow.js").contains("export default");
    // An early version 1 exits if it finds that export, and version 2 shows an error if it does not.
    for (version, wanted) in [("1.1.65", false), ("1.19.5", true), ("2.2.5", true)] {
        install(version);
        run("setup --write --user --host opencode");
        assert_eq!(has_default_export(), wanted, "{version}");
        assert!(run("doctor").contains("installed, hooked"));
    }
    install("3.0.0");
    assert!(run("doctor").contains("mow has not met version 3.0.0") && !run("doctor").contains("installed, hooked"));
    fs::remove_file(sandbox.home.join(".config/opencode/plugins/mow/tui.js")).unwrap();
    assert!(run("doctor").contains("plugins/mow/tui.js is missing"));
}
