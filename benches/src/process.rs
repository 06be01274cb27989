//! The start-up table: whole processes, beside `true` and `node -e 0`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    Result, fixtures,
    measure::{Started, bare, costs, faster, in_turns, mow, on_path, output, peak_megabytes, repository, under},
    workmux::Workmux,
};

const RENDER: &str = "dashboard render";
const FORMAT: &str = "message format plan_started --phase 7 --plan 07-03 --raw";
const ADD: &str = "dashboard event add --type input_needed --phase 7 --detail permission_prompt --raw";
pub const PAYLOAD: &str = r#"{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"a b"}"#;

/// Each command line, its name in the table, and its targets for the binary and through Node.
const WORKS: [(&str, &str, f64, f64); 5] = [
    (RENDER, "`dashboard render`, 12 phases and 100 events", 1.4, 1.08),
    (FORMAT, "`message format`", 0.0, 0.0),
    (ADD, "`dashboard event add` of a pin, synced", 0.0, 0.0),
    ("statusline", "`statusline`", 1.4, 0.0),
    ("hook", "`hook`, a routine call", 1.3, 0.0),
];

pub fn run(folder: &Path) -> Result {
    let mut projects = 0;
    let mut case = |start: &[PathBuf], line: &str| -> Result<Started> {
        projects += 1;
        let root = folder.join(projects.to_string());
        fixtures::project(&root, 12, 100)?;
        Ok(Started { input: PAYLOAD, ..Started::new(start, line, &root) })
    };

    let mut cases = vec![case(&[on_path("true")?], "")?];
    for line in WORKS.map(|work| work.0).into_iter().chain(["hook --reviews"]) {
        cases.push(case(&[mow()], line)?);
    }
    let took = in_turns(1000, &cases)?;
    for ((_, work, most, _), ours) in WORKS.into_iter().zip(&took[1..]) {
        costs(work, *ours, ("`true`", took[0]), most);
    }
    costs("the same with `--reviews`", took[6], ("`true`", took[0]), 1.3);
    // In rounds of its own, since tmux is still at work when the next command starts.
    if let Some(peer) = Workmux::start()? {
        let mut pair =
            [case(&[mow()], "hook")?, case(std::slice::from_ref(&peer.program), "set-window-status working")?];
        for started in &mut pair {
            started.env = peer.environment()?;
        }
        let took = in_turns(200, &pair)?;
        peer.check_status_was_set()?;
        faster("`hook` in tmux", took[0], ("`workmux set-window-status`", took[1]), 0.0);
    }
    for (work, line) in [("`dashboard render`", RENDER), ("`message format`", FORMAT)] {
        let words: Vec<_> = line.split(' ').collect();
        under(&format!("{work}, private memory"), peak_megabytes(&cases[1].folder, &words)?, "MB", 2.0);
    }

    // A script with the integration, as `mow-node install` leaves it.
    let (node, script, empty) = (on_path("node")?, folder.join("mow-tools.cjs"), folder.join("empty.cjs"));
    fs::write(&script, "#!/usr/bin/env node\nfunction main() { process.exit(1); }\nmain();\n")?;
    fs::write(&empty, "")?;
    output(bare(&node, folder).arg(repository().join("mow-node/bin/mow-node.js")).arg("install").arg(&script))?;
    let original = std::env::var_os("MOW_TOOLS").filter(|path| !path.is_empty()).map(PathBuf::from);
    let mut cases = vec![case(std::slice::from_ref(&node), "-e 0")?, case(&[node.clone(), empty], "")?];
    for script in [script].into_iter().chain(original) {
        for line in [RENDER, FORMAT, ADD] {
            cases.push(case(&[node.clone(), script.clone()], line)?);
        }
    }
    let took = in_turns(200, &cases)?;
    let peer = ("`node -e 0`", took[0]);
    costs("an empty script, the floor for Node", took[1], peer, 0.0);
    for (index, (_, work, _, most)) in WORKS.into_iter().take(3).enumerate() {
        costs(&format!("{work}, through `mow-node`"), took[2 + index], peer, most);
        if let Some(theirs) = took.get(5 + index) {
            faster("the same", took[2 + index], ("`mow-tools.cjs`", *theirs), 0.0);
        }
    }
    Ok(())
}
