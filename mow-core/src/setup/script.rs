//! A script of mow's own, for a host that loads plugins.

use std::cmp::Ordering;

use super::command::usual_folders;
use crate::{Problem, agents::reports::Host};

/// The start of each script that mow writes.
const MARK: &str = "// Written by `mow setup`";
/// What follows this line in a script would break an early version of its host.
const LATER_MARK: &str = "\n// Only for later versions:";
const SHELL_MARK: &str = "#!/bin/sh\n# Written by `mow setup`";
const SENDER: &str = include_str!("../../integrations/send.js");

/// How an installed script compares with the one that this release writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptAge {
    /// An earlier release wrote it.
    Older,
    /// It is of this release's revision.
    Current,
    /// A later release wrote it.
    Newer,
}

pub(super) fn is_own(text: &str) -> bool {
    text.starts_with(MARK) || text.starts_with(SHELL_MARK)
}

pub(super) fn check_own(text: &str) -> Result<(), Problem> {
    if text.trim().is_empty() || is_own(text) { Ok(()) } else { Err(Problem::new("mow did not write this file")) }
}

/// The second line of a script gives its revision. The first release's had none.
fn revision(text: &str) -> u32 {
    let line = text.lines().nth(1).unwrap_or_default();
    line.strip_prefix("// Revision ").and_then(|rest| rest.trim_end_matches('.').parse().ok()).unwrap_or(1)
}

pub(super) fn age(text: &str) -> ScriptAge {
    match revision(text).cmp(&revision(SENDER)) {
        Ordering::Less => ScriptAge::Older,
        Ordering::Equal => ScriptAge::Current,
        Ordering::Greater => ScriptAge::Newer,
    }
}

/// Returns a script with the module that it imports, as one file. A host would take a second export for a second plugin.
pub(super) fn bundle(script: &str, host: Host, is_for_a_later_version: bool) -> String {
    let script = script.split_once(LATER_MARK).filter(|_| !is_for_a_later_version).map_or(script, |(start, _)| start);
    let sender = SENDER
        .replace("export function", "function")
        .replace("HOST = ''", &format!("HOST = '{host}'"))
        .replace("FOLDERS = ''", &format!("FOLDERS = '{}'", usual_folders()));
    sender + &script.replace("import { sender } from './send.js';\n", "")
}

/// Returns a shell script that only runs `command`.
pub(super) fn of_shell(command: &str) -> String {
    format!("{SHELL_MARK}, which also replaces and removes it.\n{command}\n")
}
