//! A terminal that the user's settings describe. A real tmux stands for it, under variables that mow does not know.

use serde_json::{Value, json};

use crate::{
    jump::Tmux,
    sandbox::{MOW, Sandbox, settles_at},
    terminal::Terminal,
};

/// Starts an agent that waits in a new pane, with these variables in place of tmux's own.
fn agent(sandbox: &Sandbox, tmux: &Tmux, name: &str, variables: &str) -> String {
    let wait = format!("{MOW} agents report --id {name} --state waiting --pid \\$\\$; echo screen of {name}; exec cat");
    sandbox.write(name, format!("exec env -u TMUX -u TMUX_PANE {variables} sh -c \"{wait}\""));
    let pane = tmux.run(&format!("new-window -d -P -F #{{pane_id}} sh {}", sandbox.path(name).display()));
    settles_at(|| tmux.run(&format!("capture-pane -p -t {pane}")), format!("screen of {name}"));
    pane
}

fn describe(sandbox: &Sandbox, terminal: Value) {
    sandbox.write("../.config/mow/config.json", json!({"terminals": {"other": terminal}}).to_string());
}

#[test]
fn a_described_terminal_is_focused_and_printed_and_its_values_stay_arguments() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let active = || tmux.run("display-message -p #{pane_id}");
    let own = |action: &str| json!(["tmux", "-S", "{OWN_SOCKET}", action, "-t", "{pane}"]);
    let print = json!(["tmux", "-S", "{OWN_SOCKET}", "capture-pane", "-p", "-t", "{pane}"]);
    describe(
        &sandbox,
        json!({"pane": "OWN_PANE", "variables": ["OWN_SOCKET"], "focus": own("select-window"), "print": print}),
    );
    let pane = agent(&sandbox, &tmux, "good", "OWN_PANE=$TMUX_PANE OWN_SOCKET=${TMUX%%,*}");
    assert_eq!((sandbox.run("jump good").ok(), active()), (String::new(), pane.clone()));
    let mut board = Terminal::start(&sandbox.command("watch --all"), 80, 30);
    board.shows("good");
    board.press("\r").shows("screen of good");

    agent(&sandbox, &tmux, "shell", "'OWN_PANE=%0; touch ran $(touch ran) {OWN_SOCKET}' OWN_SOCKET=${TMUX%%,*}");
    sandbox.run("jump shell").fails_with("%0; touch ran $(touch ran) {OWN_SOCKET}");
    agent(&sandbox, &tmux, "option", "OWN_PANE=-l OWN_SOCKET=${TMUX%%,*}");
    sandbox.run("jump option").fails_with("its OWN_PANE would be read as an option");
    agent(&sandbox, &tmux, "half", "OWN_PANE=%0");
    sandbox.run("jump half").fails_with("the agent has no OWN_SOCKET");
    assert_eq!((sandbox.path("ran").exists(), active()), (false, pane));

    describe(&sandbox, json!({"pane": "OWN_PANE", "focus": "tmux select-window"}));
    for line in ["jump good", "doctor"] {
        assert!(sandbox.run(line).out.contains("terminals.other in "), "{line}");
    }
}

#[test]
fn a_variable_that_a_terminal_has_only_passed_on_names_no_pane() {
    let sandbox = Sandbox::bare();
    describe(&sandbox, json!({"pane": "OWN_PANE", "focus": ["touch", "wrong"]}));
    sandbox
        .program("tmux")
        .env("OWN_PANE", "7")
        .arg("-S")
        .arg(sandbox.home.join("one"))
        .args(["new", "-d", "cat"])
        .status()
        .unwrap();
    let tmux = Tmux::start(&sandbox, "one");
    agent(&sandbox, &tmux, "inner", "");
    assert!(sandbox.run("jump inner").ok().starts_with("inner is in "));
    assert!(!sandbox.path("wrong").exists());
}
