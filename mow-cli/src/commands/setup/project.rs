//! Claude Code's hooks for one project, in its `.claude/settings.local.json`.

use std::{fs, path::PathBuf};

use mow_core::{fleet::Host, hosts::Hooks};
use mow_store::Project;

use super::{SettingsFile, exclude};
use crate::failure::Outcome;

fn folder(project: &Project) -> PathBuf {
    project.main_checkout().unwrap_or(project.root()).join(".claude")
}

pub(crate) fn local_settings(project: &Project) -> Outcome<SettingsFile> {
    SettingsFile::read(folder(project).join("settings.local.json"))
}

pub(super) fn write(project: &Project, hooks: Hooks) -> Outcome<Vec<String>> {
    let local = local_settings(project)?;
    let overridden = [folder(project), mow_store::claude_folder()].into_iter();
    let overridden =
        overridden.map(|folder| SettingsFile::read(folder.join("settings.json"))).collect::<Outcome<Vec<_>>>()?;
    let mut other_line = None;
    for file in [&local].into_iter().chain(&overridden) {
        let has_one = Hooks::has_other_status_line(&file.text).map_err(|problem| file.malformed(&problem))?;
        other_line = other_line.or(has_one.then_some(&file.path));
    }

    let changed = local.change(|text| hooks.with_status_line(other_line.is_none()).add_to(text))?;
    let mut notes =
        vec![format!("{} {}", if changed { "Added mow to" } else { "mow is already in" }, local.path.display())];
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

pub(super) fn undo(project: &Project) -> Outcome<Vec<String>> {
    let local = local_settings(project)?;
    let changed = local.change(|text| Hooks::new(Host::Claude).remove_from(text))?.then_some(local.path);
    let excluded = project.git_folder().map(|git| exclude::set(git, false)).transpose()?.flatten();
    // Only empty folders go.
    let _ = changed.as_ref().map(|_| fs::remove_dir(folder(project)));
    if project.git_folder().is_none() {
        let _ = fs::remove_dir(project.planning());
    }
    Ok(changed.into_iter().chain(excluded).map(|path| format!("Removed mow from {}", path.display())).collect())
}
