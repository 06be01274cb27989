//! A host's hooks for one project, in a file of its checkout.

use std::{fs, path::PathBuf};

use mow_core::{fleet::Host, setup::Hooks};
use mow_store::{Machine, Project};

use super::{SettingsFile, exclude, install};
use crate::failure::Outcome;

/// The file in a checkout that hooks `host` for that project alone, if it has one.
pub(super) fn file_of(host: Host) -> Option<&'static str> {
    host.setup()?.project_file
}

fn path(project: &Project, host: Host) -> PathBuf {
    project.main_checkout().unwrap_or(project.root()).join(file_of(host).unwrap_or_default())
}

pub(crate) fn local_settings(project: &Project, host: Host) -> Outcome<SettingsFile> {
    SettingsFile::read(path(project, host))
}

pub(super) fn write(project: &Project, host: Host, hooks: Hooks) -> Outcome<Vec<String>> {
    let local = local_settings(project, host)?;
    // The project's shared settings and the user's own may have a status line, which the local file would override.
    let users = Machine::from_env().settings_folder(host).unwrap_or_default().join(hooks.file());
    let overridden = [SettingsFile::read(local.path.with_file_name(hooks.file()))?, SettingsFile::read(users)?];
    let mut other_line = None;
    for file in [&local].into_iter().chain(&overridden) {
        let has_one = Hooks::has_other_status_line(&file.text).map_err(|problem| file.refusal(&problem))?;
        other_line = other_line.or(has_one.then(|| file.path.clone()));
    }

    let path = local.path.clone();
    let changed = install::add(local, hooks.with_status_line(other_line.is_none()))?;
    let mut notes = vec![format!("{} {}", if changed { "Added mow to" } else { "mow is already in" }, path.display())];
    notes.extend(other_line.map(|path| {
        format!("Kept the status line in {}; call `mow statusline` from its command to see both", path.display())
    }));
    match project.git_folder() {
        Some(git) => notes.extend(
            exclude::set(git, true)?.map(|path| format!("Kept the board's files out of git in {}", path.display())),
        ),
        // Outside a repository, only this folder tells the commands that they are in a project.
        None => fs::create_dir_all(project.planning())?,
    }
    let tracked = exclude::tracked(project);
    notes.extend(
        (!tracked.is_empty())
            .then(|| format!("Git already tracks the board; run: git rm --cached {}", tracked.join(" "))),
    );
    Ok(notes)
}

pub(super) fn undo(project: &Project, host: Host) -> Outcome<Vec<String>> {
    let local = local_settings(project, host)?;
    let changed = install::remove(local, Hooks::new(host))?.then(|| path(project, host));
    let excluded = project.git_folder().map(|git| exclude::set(git, false)).transpose()?.flatten();
    // Only empty folders go.
    let _ = changed.as_ref().and_then(|path| path.parent()).map(fs::remove_dir);
    if project.git_folder().is_none() {
        let _ = fs::remove_dir(project.planning());
    }
    Ok(changed.into_iter().chain(excluded).map(|path| format!("Removed mow from {}", path.display())).collect())
}
