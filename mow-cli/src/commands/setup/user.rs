//! Hooks in the user's own settings, which serve every repository.

use std::path::Path;

use mow_core::{fleet::Host, hosts::Hooks};
use mow_store::Machine;

use super::{SettingsFile, Setup, checks, install, or_nothing};
use crate::{
    Context,
    failure::{Failure, Outcome},
};

impl Setup {
    /// One host's file that cannot be changed does not stop the others.
    pub(super) fn for_user(&self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let (mut notes, mut outcome, mut absent) = (Vec::new(), Ok(()), Vec::new());
        for host in self.host.as_ref().map_or(Host::HOOKABLE, std::slice::from_ref) {
            let folder = machine
                .settings_folder(*host)
                .ok_or_else(|| Failure::new("a custom agent needs no set-up; see `mow agents report`"))?;
            if self.host.is_none() && *host != Host::DEFAULT && !folder.is_dir() {
                absent.push(host.title());
                continue;
            }
            let done = if self.undo { undo(self.hooks(*host), &folder) } else { self.write(*host, &folder, context) };
            match done {
                Ok(done) => notes.extend(done.into_iter().map(|note| format!("{}: {note}", host.title()))),
                Err(Failure::Message(cause)) => {
                    context.complain("Error", &cause);
                    outcome = Err(Failure::Exit(1));
                }
                Err(other) => return Err(other),
            }
        }
        if self.undo && outcome.is_ok() {
            notes = or_nothing(notes);
            if self.host.is_none() {
                checks::unlink_program();
            }
        } else if !notes.is_empty() && !self.undo {
            checks::link_program()?;
            if !absent.is_empty() {
                notes.push(format!("Skipped, with no settings folder: {}", absent.join(", ")));
            }
            notes.push("Then run `mow watch --all` in a spare terminal".to_owned());
        }
        context.print_notes(&notes).and(outcome)
    }

    fn write(&self, host: Host, folder: &Path, context: &Context) -> Outcome<Vec<String>> {
        let hooks = self.hooks(host);
        let path = folder.join(hooks.file());
        let done =
            if install::add(SettingsFile::read(path.clone())?, hooks)? { "added mow to" } else { "mow is already in" };
        let mut notes = vec![format!("{done} {}. {}", path.display(), hooks.next_step())];
        let text = SettingsFile::read(path.clone())?.text;
        if Hooks::has_other_status_line(&text) == Ok(true) && !text.contains("mow statusline") {
            notes.push("kept your status line; add --wrap-statusline for context use and cost".to_owned());
        }
        notes.extend(super::warn_of_obstacles(host, &path, context));
        Ok(notes)
    }
}

fn undo(hooks: Hooks, folder: &Path) -> Outcome<Vec<String>> {
    let path = folder.join(hooks.file());
    if !install::remove(SettingsFile::read(path.clone())?, hooks)? {
        return Ok(Vec::new());
    }
    // Only an empty folder goes, and never the host's own.
    let _ = path.parent().filter(|parent| *parent != folder).map(std::fs::remove_dir);
    Ok(vec![format!("removed mow from {}", path.display())])
}
