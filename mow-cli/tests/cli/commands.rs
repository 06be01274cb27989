//! The command line, `format`, `message` and `chat-log`.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::sandbox::{EVENTS, Sandbox, finish};

#[test]
fn bad_input_gets_one_line_that_names_it_and_changes_nothing() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("format banner --width -4", "--width"),
        ("format banner --width 0", "--width"),
        ("format banner --width 10001", "10000"),
        ("format banner --bg 256", "--bg"),
        ("format banner --colour 3", "--colour"),
        ("format banner --text", "--text"),
        ("format progress --percent NaN", "--percent"),
        ("format prompt --phase 7", "--text"),
        ("format nap", "nap"),
        ("dashboard", "render"),
        ("dashboard event", "add"),
        ("dashboard event prune --keep x", "--keep"),
        ("dashboard event add --type=", "--type"),
        ("dashboard ingest {oops", "Invalid JSON"),
        ("chat-log read --from a", "--to"),
        ("message format error --phase 8 --note x", "plan, error (add --plan --error)"),
        ("message format ack --ref-type", "--ref-type"),
        ("message format ack stray", "stray"),
        ("message format \x1b[2Jnap", "Unknown event type: nap"),
    ] {
        sandbox.run(line).fails_with(cause);
    }
    assert_eq!(fs::read_dir(sandbox.path(".planning")).unwrap().count(), 0);
}

#[test]
fn options_take_each_form() {
    let sandbox = Sandbox::new();
    let event =
        sandbox.run("--raw dashboard event --raw add --type=note --phase=7 --detail --type --activity -x").json();
    assert_eq!([&event["phase"], &event["detail"], &event["activity"]], ["7", "--type", "-x"]);
    let message = sandbox.run("message format --summary ack --ref-type=a=b --ref-plan --summary --raw").json();
    assert_eq!(message["summary"], "Ack: a=b --summary");
    assert_eq!(finish(sandbox.command("format banner --text x").env("COLUMNS", "5"), "").ok(), " x   \n");
}

#[test]
fn help_version_and_completions() {
    let sandbox = Sandbox::bare();
    assert_eq!(sandbox.run("--version").ok(), format!("mow {}\n", env!("CARGO_PKG_VERSION")));
    for line in ["message format --help", "message format error --phase 7 --help"] {
        assert!(sandbox.run(line).ok().contains("--phase --plan --commit --duration-min"));
    }
    assert!(sandbox.run("dashboard event add --help").ok().contains("mow dashboard event add --type input_needed"));
    sandbox.write("mow.bash", sandbox.run("completions bash").ok());
    let complete =
        "source mow.bash; COMP_WORDS=(mow dashboard di); COMP_CWORD=2; _mow mow di dashboard; echo ${COMPREPLY[@]}";
    assert_eq!(finish(sandbox.program("bash").args(["-c", complete]), "").ok(), "dismiss\n");
}

#[test]
fn the_workers_lines() {
    let sandbox = Sandbox::bare();
    assert_eq!(
        sandbox.run("format waiting --phase 7 --plan 07-03 --task 2 --question Which~port?").ok(),
        "▶ Orchestrator notified — waiting for input\n━━━ Context ━━━\nPhase 7, Plan 07-03, Task 2\nWhich port?\n"
    );
    assert_eq!(
        sandbox.run("format prompt --phase 7 --task 2 --text Bash:~npm~test --raw").json()["rendered"],
        "[Phase 7, Task 2] Bash: npm test"
    );
    assert!(
        sandbox
            .run("format event --type commit_made --phase 7 --detail a1b2c3d")
            .ok()
            .ends_with(" [Phase 7]  ✓ Committed (a1b2c3d)\n")
    );
}

#[test]
fn options_cannot_overwrite_the_envelope() {
    let ran = Sandbox::bare().run("message format ack --ref-type a --ref-plan b --type error --v 9 --raw");
    assert!(ran.out.starts_with(r#"{"v":2,"type":"ack","ts":"2"#) && ran.err.contains("--type is ignored"), "{ran:?}");
}

#[test]
fn lenient_messages_warn_in_format_and_parse_alike() {
    let sandbox = Sandbox::new();
    sandbox.write(".planning/config.json", r#"{"feedback":{"lenient_messages":true}}"#);
    let made = sandbox.run("message format error --phase 8 --note x --raw");
    assert_eq!((made.code, &*made.err), (Some(0), "Warning: Missing required fields for error: plan, error\n"));
    let parsed = sandbox.run(&format!("message parse {}", made.out)).json();
    assert_eq!(
        (&parsed["valid"], &parsed["warnings"]),
        (&json!(true), &json!(["Missing required fields for error: plan, error"]))
    );
}

#[test]
fn json_output_holds_no_character_that_a_terminal_acts_on() {
    let out = Sandbox::new().run("dashboard event add --type note --detail a\x7f\u{9b}\u{202e}検 --raw").ok();
    assert!(out.contains(r#""a\u007f\u009b\u202e検""#), "{out}");
}

#[test]
fn a_closed_pipe_is_quiet_and_a_failed_write_is_an_error() {
    let sandbox = Sandbox::new();
    let to = |stdout: Stdio| sandbox.command("format banner").stdout(stdout).output().unwrap();
    let closed = to(std::io::pipe().unwrap().1.into());
    assert_eq!((closed.status.code(), &*closed.stderr), (Some(0), &b""[..]));
    if let Ok(full) = fs::File::options().write(true).open("/dev/full") {
        let failed = to(full.into());
        assert_eq!(failed.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&failed.stderr).contains("No space left"));
    }
}

#[test]
fn any_name_gets_a_chat_log_inside_the_folder_and_reads_its_own_lines() {
    let sandbox = Sandbox::new();
    let long = "検".repeat(200);
    let pairs = [("feat/x", "../../y"), ("feat%2Fx", "..%2F..%2Fy"), ("a-to-b", "c"), ("a", "b-to-c"), (&long, "z")];
    for (from, to) in pairs.iter().chain(&pairs) {
        let path = sandbox.run(&format!("chat-log append --from {from} --to {to} --msg {from}")).json()["path"].take();
        assert_eq!(std::path::Path::new(path.as_str().unwrap()).parent().unwrap(), sandbox.path(".planning/chat-logs"));
    }
    assert_eq!(
        sandbox.run("chat-log prune --from a --to b-to-c --keep 0").json(),
        json!({"pruned": true, "before": 2, "after": 0})
    );
    for (from, to) in pairs {
        let read = sandbox.run(&format!("chat-log read --from {to} --to {from}")).json();
        let messages: Vec<_> = read.as_array().unwrap().iter().map(|entry| &entry["msg"]).collect();
        assert_eq!(messages, vec![from; if from == "a" { 0 } else { 2 }]);
    }
}

#[test]
fn ingest_logs_a_message_and_never_refuses_an_alert() {
    let sandbox = Sandbox::new();
    let lines = [
        r#"{"v":2,"type":"plan_started","phase":7,"plan":"07-03"}"#,
        "",
        r#"{"v":2,"type":"plan_started","phase":7}"#,
        &"x".repeat(300_000),
        r#"{"v":2,"type":"error","phase":"8","detail":"Build failed"}"#,
    ];
    let ran = finish(&mut sandbox.command("dashboard ingest -"), lines.join("\r\n"));
    let errors = "Error: line 3: Missing required fields for plan_started: plan\nError: line 4: it is over the limit of 262144 bytes\n";
    assert_eq!(
        (ran.code, ran.err),
        (
            Some(1),
            format!(
                "{errors}Warning: line 5: Missing required fields for error: plan\nWarning: line 5: Missing required fields for error: error\n"
            )
        )
    );
    assert_eq!(ran.out, sandbox.read(EVENTS));
    let first: Value = serde_json::from_str(ran.out.lines().next().unwrap()).unwrap();
    assert_eq!([&first["detail"], &first["activity"]], ["07-03", "Executing 07-03"]);
    assert_eq!(sandbox.pins(), ["Build failed"]);
}

#[test]
fn each_message_of_mowisms_worker_prompt_is_made_is_valid_and_is_logged() {
    let sandbox = Sandbox::new();
    for (call, missing, summary) in [
        (
            "plan_complete --phase 4 --plan 04-02 --activity Plan~complete",
            "commit duration_min",
            "Phase 4: plan complete (Plan complete)",
        ),
        (
            "phase_complete --phase 4 --activity Done",
            "plans_completed total_duration_min",
            "Phase 4: phase complete (Done)",
        ),
        ("ack --ref-type cancel", "ref_plan", "Ack: cancel"),
        ("error --phase 4 --detail It~broke --activity Error~in~plan~2", "plan error", "Phase 4: error (It broke)"),
        (
            "blocker --phase 4 --detail Needs~your~input --activity Waiting",
            "plan blocker action",
            "Phase 4: blocker (Needs your input)",
        ),
        ("error --phase 5 --activity Tests~fail", "plan error", "Phase 5: error (Tests fail)"),
    ] {
        let made = sandbox.run(&format!("message format {call} --summary --raw"));
        let warned: Vec<_> = made.err.lines().map(|line| line.rsplit(' ').next().unwrap()).collect();
        assert_eq!((made.code, warned.join(" ")), (Some(0), missing.to_owned()), "{call}");
        let parsed = finish(sandbox.command("message parse").arg(&made.out), "").json();
        assert_eq!((parsed["valid"].as_bool(), parsed["summary"].as_str()), (Some(true), Some(summary)));
        let logged = finish(sandbox.command("dashboard ingest").arg(&made.out), "");
        assert_eq!((logged.code, logged.err), (Some(0), made.err));
    }
    assert_eq!(sandbox.pins(), ["It broke", "Needs your input", "Tests fail"]);

    for call in [
        "plan_complete --phase 7",
        "error --detail It~broke",
        "error --phase 4 --detail ~",
        "ack --ref-type plan_complete",
    ] {
        sandbox.run(&format!("message format {call}")).fails_with("Missing required fields");
    }
}
