//! Hooks in the user's own settings, which serve every repository.

use std::path::Path;

use mow_core::{fleet::Host, setup::Hooks};
use mow_store::{Machine, program::on_path};

use super::{SettingsFile, Setup, checks, folders, install, or_nothing};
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
            let is_installed = folder.is_dir() || on_path(host.name()).is_some();
            if self.host.is_none() && *host != Host::DEFAULT && !is_installed {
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
            folders::remove_own();
        } else if !notes.is_empty() && !self.undo {
            checks::link_program()?;
            if !absent.is_empty() {
                notes.push(format!("Skipped, as not installed: {}", absent.join(", ")));
            }
            notes.push(
                "Then run `mow alerts on` to be told when an agent needs you, and `mow watch --all` to see them all"
                    .to_owned(),
            );
        }
        context.print_notes(&notes).and(outcome)
    }

    fn write(&self, host: Host, folder: &Path, context: &Context) -> Outcome<Vec<String>> {
        let hooks = self.hooks(host).for_version(&|| checks::printed_version(host));
        let path = folder.join(hooks.file());
        let file = SettingsFile::read(path.clone())?;
        if let Some(risk) = host.risk_to_other_hooks(&file.text, &|| checks::printed_version(host)) {
            return Err(file.refusal(&risk));
        }
        folders::note_before_writing(&path)?;
        let mut has_added = install::add(file, hooks)?;
        for hooks in hooks.in_each_file().skip(1) {
            has_added |= install::add(SettingsFile::read(folder.join(hooks.file()))?, hooks)?;
        }
        let done = if has_added { "added mow to" } else { "mow is already in" };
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
    let mut removed = Vec::new();
    for hooks in hooks.in_each_file() {
        let path = folder.join(hooks.file());
        if install::remove(SettingsFile::read(path.clone())?, hooks)? {
            removed.push(path);
        }
    }
    // The last file is the deepest, so its folders include those of the others.
    if let Some(path) = removed.last() {
        folders::remove_those_made_for(path);
    }
    Ok(Vec::from_iter(removed.first().map(|path| format!("removed mow from {}", path.display()))))
}
