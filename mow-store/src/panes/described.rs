//! The terminals that the user's own settings describe, under `terminals`.

use std::{collections::BTreeMap, path::Path, process::Command};

use mow_core::system::System;
use serde::Deserialize;

use crate::{file, program::output};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Description {
    /// The variable that names a pane.
    pane: String,
    /// Further variables of the agent that the commands get, such as the one that names the terminal's socket.
    #[serde(default)]
    variables: Vec<String>,
    focus: Vec<String>,
    print: Option<Vec<String>>,
}

/// Each description by its name, or why it cannot be used.
pub(super) fn read(settings: &Path) -> BTreeMap<String, Result<Description, String>> {
    // Whatever reads the other settings warns of a file that cannot be read.
    let text = file::read(settings).ok().flatten().unwrap_or_default();
    let Some(terminals) = mow_core::setup::read_settings(&text).ok().and_then(|all| all.get("terminals").cloned())
    else {
        return BTreeMap::new();
    };
    let wrong = |key: &str, cause: &str| format!("{key} in {} cannot be used: {cause}", settings.display());
    let Ok(all) = serde_json::from_str::<BTreeMap<String, serde_json::Value>>(&file::json(&terminals)) else {
        return BTreeMap::from([(String::new(), Err(wrong("terminals", "it must be an object")))]);
    };
    let describe = |(name, value): (String, serde_json::Value)| {
        let read = Description::deserialize(value).map_err(|it| wrong(&format!("terminals.{name}"), &it.to_string()));
        (name, read)
    };
    all.into_iter().map(describe).collect()
}

/// A pane of a described terminal.
pub(super) struct DescribedPane {
    name: String,
    description: Description,
    /// The pane's own variable comes first.
    values: Vec<(String, String)>,
}

impl DescribedPane {
    /// Returns the pane that the process `pid` runs in.
    pub(super) fn of(system: &'static dyn System, settings: &Path, pid: u32) -> Option<Self> {
        read(settings).into_iter().find_map(|(name, description)| {
            let description = description.ok().filter(|it| is_set_by_its_terminal(system, pid, &it.pane))?;
            let names = std::iter::once(&description.pane).chain(&description.variables);
            let values = names.filter_map(|name| Some((name.clone(), system.variable(pid, name)?))).collect();
            Some(Self { name, description, values })
        })
    }

    pub(super) fn focus(&self, activation_token: Option<&str>) -> Result<(), String> {
        self.run(&self.description.focus, activation_token).map(drop)
    }

    /// Its text, if the description has a command for that.
    pub(super) fn print(&self) -> Option<Result<String, String>> {
        self.description.print.as_ref().map(|words| self.run(words, None))
    }

    fn run(&self, words: &[String], activation_token: Option<&str>) -> Result<String, String> {
        let run = || {
            let (program, arguments) = words.split_first().ok_or("its command is an empty list")?;
            let arguments: Vec<_> = arguments.iter().map(|word| self.fill(word)).collect::<Result<_, _>>()?;
            let mut command = Command::new(program);
            // The caller's own values would lead to the caller's own server.
            for name in &self.description.variables {
                command.env_remove(name);
            }
            command.envs(activation_token.map(|token| ("XDG_ACTIVATION_TOKEN", token)));
            output(command.envs(self.values.iter().cloned()).args(arguments))
        };
        run().map_err(|cause| format!("its pane in {} cannot be reached ({cause})", self.name))
    }

    /// Puts the values in place of `{pane}` and `{VARIABLE}`. A value is never searched for further names.
    fn fill(&self, word: &str) -> Result<String, String> {
        let mut parts = word.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let Description { pane, variables, .. } = &self.description;
            let (name, rest) = match part.split_once('}') {
                Some(("pane", rest)) => (pane.as_str(), rest),
                Some((name, rest)) if name == pane || variables.iter().any(|it| it == name) => (name, rest),
                _ => {
                    filled.extend(["{", part]);
                    continue;
                }
            };
            let (_, value) = self.values.iter().find(|(it, _)| it == name).ok_or(format!("the agent has no {name}"))?;
            if filled.is_empty() && value.starts_with('-') {
                return Err(format!("its {name} would be read as an option"));
            }
            filled.extend([value, rest]);
        }
        Ok(filled)
    }
}

/// A terminal that was started in another passes that one's variables on, and they then name the wrong pane.
fn is_set_by_its_terminal(system: &'static dyn System, pid: u32, name: &str) -> bool {
    let Some(value) = system.variable(pid, name).filter(|value| !value.is_empty()) else { return false };
    let device = system.terminal(pid);
    let terminal = system.ancestors(pid).find(|above| system.terminal(above.pid) != device);
    terminal.is_none_or(|terminal| system.variable(terminal.pid, name) != Some(value))
}
