//! Hooks in the user's own settings, which serve every repository.

use std::{
    cell::LazyCell,
    path::{Path, PathBuf},
};

use mow_core::{fleet::Host, setup::Hooks};
use mow_store::{Machine, background::Background};

use super::{SettingsFile, Setup, checks, folders, hosts, install, or_nothing};
use crate::{
    Context,
    failure::{Failure, Outcome},
};

/// What a change of the hosts' settings has done.
#[derive(Default)]
pub(crate) struct Changes {
    pub(crate) notes: Vec<String>,
    /// The hosts whose settings are different now.
    pub(crate) hosts: Vec<Host>,
    /// Whether some file could not be changed. Its error has been printed.
    pub(crate) has_failed: bool,
}

impl Changes {
    /// Prints the notes, with the restart that they call for, and then `last`.
    pub(crate) fn print(mut self, last: &[String], machine: &Machine, context: &mut Context) -> Outcome {
        self.notes.extend(hosts::restart_note(&self.hosts, machine));
        context.print_notes(&[&self.notes, last].concat())?;
        if self.has_failed { Err(Failure::Exit(1)) } else { Ok(()) }
    }

    /// One file that cannot be changed does not stop the others.
    pub(crate) fn or_complain<T: Default>(&mut self, outcome: Outcome<T>, context: &Context) -> Outcome<T> {
        if let Err(Failure::Message(cause)) = &outcome {
            context.complain("Error", cause);
            self.has_failed = true;
            return Ok(T::default());
        }
        outcome
    }
}

fn folder_of(host: Host, machine: &Machine) -> Outcome<PathBuf> {
    machine.settings_folder(host).ok_or_else(|| Failure::new("a custom agent needs no set-up; see `mow agents report`"))
}

/// Takes mow out of the person's own settings for each of `hosts`.
pub(crate) fn unhook(hosts: &[Host], machine: &Machine, context: &Context) -> Outcome<Changes> {
    let mut changes = Changes::default();
    for host in hosts {
        let removed = undo(Hooks::new(*host), &folder_of(*host, machine)?);
        if let Some(path) = changes.or_complain(removed, context)? {
            changes.notes.push(format!("{}: removed mow from {}", host.title(), path.display()));
            changes.hosts.push(*host);
        }
    }
    Ok(changes)
}

impl Setup {
    /// Hooks each of `hosts` in the person's own settings.
    pub(crate) fn hook(&self, hosts: &[Host], machine: &Machine, context: &Context) -> Outcome<Changes> {
        let mut changes = Changes::default();
        for host in hosts {
            let written = self.write(*host, &folder_of(*host, machine)?, context);
            let (has_added, notes) = changes.or_complain(written, context)?;
            changes.notes.extend(notes.into_iter().map(|note| format!("{}: {note}", host.title())));
            changes.hosts.extend(has_added.then_some(*host));
        }
        if !changes.notes.is_empty() {
            checks::link_program()?;
        }
        Ok(changes)
    }

    pub(super) fn write_for_user(&self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let mut hosts = self.host.map_or_else(|| hosts::installed(&machine), |host| vec![host]);
        // An image or a set of dotfiles may be set up before its first host is installed.
        if hosts.is_empty() {
            hosts.push(Host::DEFAULT);
        }
        let changes = self.hook(&hosts, &machine, context)?;
        let lacks_alerts = !changes.notes.is_empty() && !Background::of(&machine).is_on();
        let advice = "Run `mow alerts on` to be told when an agent needs you, and `mow` to see them all";
        changes.print(lacks_alerts.then(|| advice.to_owned()).as_slice(), &machine, context)
    }

    pub(super) fn undo_for_user(&self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let changes = unhook(self.host.as_ref().map_or(Host::HOOKABLE, std::slice::from_ref), &machine, context)?;
        if changes.has_failed {
            return context.print_notes(&changes.notes).and(Err(Failure::Exit(1)));
        }
        if self.host.is_none() {
            checks::unlink_program();
        }
        folders::remove_own();
        context.print_notes(&or_nothing(changes.notes))
    }

    /// Says whether anything was added, and returns the notes.
    fn write(&self, host: Host, folder: &Path, context: &Context) -> Outcome<(bool, Vec<String>)> {
        // A host that is asked for its version may make its folders, so it is asked once, and as late as can be.
        let version = LazyCell::new(|| checks::printed_version(host));
        let hooks = self.hooks(host).for_version(&|| version.clone());
        let path = folder.join(hooks.file());
        let file = SettingsFile::read(path.clone())?;
        if let Some(risk) = host.risk_to_other_hooks(&file.text, &|| version.clone()) {
            return Err(file.refusal(&risk));
        }
        folders::note_before_writing(&path)?;
        let mut has_added = install::add(file, hooks)?;
        for hooks in hooks.in_each_file().skip(1) {
            has_added |= install::add(SettingsFile::read(folder.join(hooks.file()))?, hooks)?;
        }
        let done = if has_added { "added mow to" } else { "mow is already in" };
        let mut notes = vec![format!("{done} {}", path.display())];
        let text = SettingsFile::read(path.clone())?.text;
        if Hooks::has_other_status_line(&text) == Ok(true) && !text.contains("mow statusline") {
            notes.push("kept your status line; add --wrap-statusline for context use and cost".to_owned());
        }
        notes.extend(super::warn_of_obstacles(host, &version, &path, context));
        Ok((has_added, notes))
    }
}

/// Returns the first file that it has changed.
fn undo(hooks: Hooks, folder: &Path) -> Outcome<Option<PathBuf>> {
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
    Ok(removed.into_iter().next())
}
