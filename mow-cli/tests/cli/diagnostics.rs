//! `MOW_LOG` says what the libraries do, and why.

use crate::{
    agents::payload,
    sandbox::{Sandbox, finish},
};

#[test]
fn a_hook_tells_what_it_heard_with_secrets_masked_and_nothing_on_standard_output() {
    let sandbox = Sandbox::bare();
    let asks = payload("PermissionRequest", "s", "deploy --token qzxwvutsrq \u{1b}[2J").to_string();
    let ran = finish(sandbox.command("hook").env("MOW_LOG", "debug"), &asks);
    assert_eq!((ran.code, &*ran.out), (Some(0), ""));
    assert!(ran.err.contains("claude:s reports Asked") && ran.err.contains("--token ***"), "{ran:?}");
    assert!(!ran.err.contains("qzxwvutsrq") && !ran.err.contains('\u{1b}'), "{ran:?}");

    finish(sandbox.command("hook").env("MOW_LOG", "debug").env("MOW_LOG_FILE", "said"), &asks).ok();
    assert!(sandbox.read("said").contains("claude:s reports Asked"));
}

#[test]
fn a_list_names_the_rule_that_decided_each_row_and_each_machine_that_it_asks() {
    let sandbox = Sandbox::bare();
    for state in ["waiting", "failed", "working"] {
        sandbox.run(&format!("agents report --id {state} --state {state}")).ok();
    }
    sandbox.run("agents report --id dead --state working --pid 4194999").ok();
    sandbox.write(
        "../.config/mow/config.json",
        r#"{"machines": {"box": {"command": ["env", "API_TOKEN=qzxwvutsrq", "false"]}}}"#,
    );
    let said = finish(sandbox.command("agents").env("MOW_LOG", "debug"), "").err;
    for line in [
        "custom:waiting is waiting, by the rule a_request_is_open.",
        "custom:failed is failed, by the rule a_failure_or_a_stall_was_reported.",
        "custom:working is working, by the rule work_goes_on.",
        "custom:dead is failed, by the rule the_process_has_died.",
        "Running mow agents --json --local on box",
    ] {
        assert!(said.contains(line), "{said} lacks {line}");
    }
    assert!(!said.contains("qzxwvutsrq"), "{said}");
}
