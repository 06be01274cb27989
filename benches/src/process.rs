//! Whole processes, beside `node -e 0`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
};

use crate::{
    Result, fixtures,
    measure::{self, bare, costs, faster, median, mow, on_path, output, peak_megabytes, repository, under},
};

const ROUNDS: usize = 300;
const RENDER: &str = "dashboard render";
const FORMAT: &str = "message format plan_started --phase 7 --plan 07-03 --raw";
const ADD: &str = "dashboard event add --type input_needed --phase 7 --detail permission_prompt --raw";
const PAYLOAD: &str = r#"{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"a b"}"#;

struct Case {
    start: Vec<PathBuf>,
    line: &'static str,
    folder: PathBuf,
    samples: Vec<f64>,
}

impl Case {
    fn sample(&mut self, payload: &Path) -> Result {
        let mut command = bare(&self.start[0], &self.folder);
        command
            .args(&self.start[1..])
            .args(self.line.split_whitespace())
            .stdin(File::open(payload)?)
            .stdout(Stdio::null());
        let mut status = None;
        self.samples.push(measure::seconds(|| status = command.status().ok()));
        if status.is_some_and(|status| status.success()) { Ok(()) } else { Err(format!("{command:?} failed").into()) }
    }
}

pub fn run(folder: &Path) -> Result {
    // A script with the integration, as `mow-node install` leaves it.
    let (node, script, payload) = (on_path("node")?, folder.join("mow-tools.cjs"), folder.join("payload.json"));
    fs::write(&script, "#!/usr/bin/env node\nfunction main() { process.exit(1); }\nmain();\n")?;
    output(bare(&node, folder).arg(repository().join("mow-node/bin/mow-node.js")).arg("install").arg(&script))?;
    fs::write(&payload, PAYLOAD)?;
    let empty = folder.join("empty.cjs");
    fs::write(&empty, "")?;

    let (binary, binding) = (vec![mow()], vec![node.clone(), script]);
    let original =
        std::env::var_os("MOW_TOOLS").filter(|path| !path.is_empty()).map(|path| vec![node.clone(), path.into()]);
    let floors = [(vec![node.clone()], "-e 0"), (vec![on_path("true")?], ""), (vec![node, empty], "")];
    let hosts = ["hook", "statusline"].map(|line| (binary.clone(), line));
    let kept = [binary, binding]
        .into_iter()
        .chain(original)
        .flat_map(|start| [RENDER, FORMAT, ADD].map(|line| (start.clone(), line)));
    let lines = floors.into_iter().chain(hosts).chain(kept);
    let mut cases = Vec::new();
    for (index, (start, line)) in lines.enumerate() {
        let folder = folder.join(index.to_string());
        fixtures::project(&folder, 12, 100)?;
        cases.push(Case { start, line, folder, samples: Vec::new() });
    }
    // Each round starts one case later, so that none always follows the same one.
    for round in 0..ROUNDS {
        let count = cases.len();
        (0..count).try_for_each(|index| cases[(index + round) % count].sample(&payload))?;
    }

    let took: Vec<_> = cases.iter().map(|case| median(case.samples.iter().copied())).collect();
    let [node, nothing, empty, hook, statusline, ref kept @ ..] = took[..] else {
        return Err("a case is missing".into());
    };
    let (peer, ways) = (("`node -e 0`", node), kept.as_chunks::<3>().0);
    faster("`true`, the floor for any process", nothing, peer, 0.0);
    costs("an empty script, the floor for Node", empty, peer, 0.0);
    let works = [
        ("`dashboard render`, 12 phases and 100 events", 15.0),
        ("`message format`", 15.0),
        ("`dashboard event add` of a pin, synced", 10.0),
    ];
    for (index, (work, target)) in works.into_iter().enumerate() {
        faster(work, ways[0][index], peer, target);
        costs("the same through `require('mow-node')`", ways[1][index], peer, 1.1);
        if let Some(original) = ways.get(2) {
            faster("the same with the binary", ways[0][index], ("`mow-tools.cjs`", original[index]), 0.0);
        }
    }
    faster("`hook`, a routine tool call", hook, peer, 15.0);
    faster("`statusline`", statusline, peer, 15.0);
    for (work, line) in [("`dashboard render`", RENDER), ("`message format`", FORMAT)] {
        under(
            &format!("{work}, resident"),
            peak_megabytes(&cases[0].folder, &line.split(' ').collect::<Vec<_>>())?,
            "MB",
            6.0,
        );
    }
    Ok(())
}
