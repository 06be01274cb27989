//! Runs each `console` example of the manual, and compares what it prints.
//!
//! Numbers may differ, and so may the amount of space. `…` stands for the rest of a line, or alone for any lines.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    agents::hook,
    delivery::{notifier, stand_in},
    sandbox::{MOW, Sandbox, finish},
};

struct Example {
    command: String,
    output: Vec<String>,
}

fn examples_in(page: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push(Example { command: command.to_owned(), output: Vec::new() }),
                None => examples.last_mut().unwrap().output.push(line.to_owned()),
            }
        }
    }
    examples
}

/// Makes each number a `0`, each age a number of seconds, and each run of spaces or of a rule one character.
fn outline(line: &str) -> String {
    let mut kept: Vec<char> = line.trim().chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    kept.dedup_by(|next, last| next == last && "0 ─".contains(*next));
    kept.into_iter().collect::<String>().replace("0m", "0s")
}

fn fits(wanted: &[String], printed: &[&str]) -> bool {
    let Some((first, rest)) = wanted.split_first() else { return printed.is_empty() };
    if first == "…" {
        return (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]));
    }
    let Some(line) = printed.first().map(|line| outline(line)) else { return false };
    let is_same = match first.strip_suffix('…') {
        Some(start) => line.starts_with(&outline(start)),
        None => line == outline(first),
    };
    is_same && fits(rest, &printed[1..])
}

/// The three agents that the guide to the board follows.
fn start_a_day(sandbox: &Sandbox) {
    sandbox.write("src/cart.ts", "export const total = 0;\n");
    for line in ["init -q -b main", "add -A", "-c user.name=test -c user.email=test@example.invalid commit -qm start"] {
        sandbox.git(line);
    }
    sandbox.git("worktree add -q ../fix-login");
    sandbox.git("init -q -b main ../blog");
    let tell = |folder: &str, event: &str, mut fields: Value| {
        (fields["session_id"], fields["hook_event_name"]) = (json!(folder.trim_start_matches("../")), json!(event));
        hook(sandbox, folder, fields);
    };
    tell("../blog", "UserPromptSubmit", json!({"prompt": "Publish the guide"}));
    tell("../blog", "Stop", json!({"last_assistant_message": "The guide is published."}));
    tell("../fix-login", "UserPromptSubmit", json!({"prompt": "Fix the login redirect"}));
    let test = json!({"command": "npm test", "description": "Run the tests"});
    tell("../fix-login", "PermissionRequest", json!({"tool_name": "Bash", "tool_input": test}));
    tell("../shop", "UserPromptSubmit", json!({"prompt": "Migrate the orders"}));
    tell("../shop", "PreToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "make migrate"}}));
}

/// The examples of a page run in order, in one home folder. Returns how many there are, and those that differ.
fn try_page(path: &Path) -> (usize, Vec<String>) {
    let examples = examples_in(&fs::read_to_string(path).unwrap());
    let sandbox = Sandbox::new();
    if path.ends_with("watch.md") {
        start_a_day(&sandbox);
    }
    let desktop = notifier(&sandbox);
    stand_in(&sandbox, "claude", "echo 2.1.358");
    // No example reaches a real server.
    let programs = stand_in(&sandbox, "curl", "cat >/dev/null; printf '\\n200'");
    std::os::unix::fs::symlink(MOW, sandbox.path("bin/mow")).unwrap();
    let mut different = Vec::new();
    for Example { command, output } in &examples {
        let mut shell = sandbox.program("sh");
        let ran = finish(shell.args(["-c", command]).envs(desktop.clone()).env("PATH", &programs), "");
        let printed = (ran.out + &ran.err).replace(sandbox.home.to_str().unwrap(), "~");
        if !fits(output, &printed.lines().collect::<Vec<_>>()) {
            different.push(format!("{}: $ {command}\n{printed}", path.display()));
        }
    }
    (examples.len(), different)
}

#[test]
fn each_console_example_prints_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|page| page.unwrap().path());
    let pages =
        pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")).chain([root.join("README.md")]);
    let (counts, different): (Vec<_>, Vec<_>) = pages.map(|page| try_page(&page)).unzip();
    assert!(counts.iter().sum::<usize>() >= 10, "the examples are not found");
    assert!(different.concat().is_empty(), "{}", different.concat().join("\n"));
}

#[test]
fn an_example_fits_only_its_own_words() {
    let wanted = ["● 1 waiting  4m", "…", "Topic: mow-…"].map(String::from);
    assert!(fits(&wanted, &["● 12 waiting 30m", "any", "Topic: mow-abc"]));
    assert!(!fits(&wanted, &["● 1 failed  4m", "Topic: mow-abc"]));
    assert!(!fits(&wanted, &["● 1 waiting  4m", "Topic: mow-abc", "more"]));
}
