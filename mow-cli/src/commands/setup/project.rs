//! A host's hooks for one project, in a file of its checkout.

use std::{
    fs,
    path::{Path, PathBuf},
};

use mow_core::{fleet::Host, setup::Hooks};
use mow_store::{Machine, Project, replace::replace_private};

use super::{SettingsFile, exclude, folders, install};
use crate::failure::Outcome;

/// The file in a checkout that hooks `host` for that project alone, if it has one.
pub(crate) fn file_of(host: Host) -> Option<&'static str> {
    host.setup()?.project_file
}

fn top(project: &Project) -> &Path {
    project.main_checkout().unwrap_or(project.root())
}

fn path(project: &Project, host: Host) -> PathBuf {
    top(project).join(file_of(host).unwrap_or_default())
}

pub(crate) fn local_settings(project: &Project, host: Host) -> Outcome<SettingsFile> {
    SettingsFile::read(path(project, host))
}

/// The file that holds the path of a project which has mow's hooks, so that `mow uninstall` finds it.
fn receipt(project: &Project) -> PathBuf {
    folders::receipt(top(project), "project")
}

/// Returns each project that [`write()`] has hooked.
pub(crate) fn hooked() -> Vec<PathBuf> {
    let files = fs::read_dir(folders::receipts()).into_iter().flatten().flatten().map(|file| file.path());
    let receipts = files.filter(|file| file.extension().is_some_and(|ending| ending == "project"));
    receipts.filter_map(|file| fs::read_to_string(file).ok()).map(PathBuf::from).collect()
}

/// Says whether anything was added, and returns the notes.
pub(super) fn write(project: &Project, host: Host, hooks: Hooks) -> Outcome<(bool, Vec<String>)> {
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
    replace_private(&receipt(project), &top(project).to_string_lossy())?;
    let changed = install::add(local, hooks.with_status_line(other_line.is_none()))?;
    let mut notes = vec![format!("{} {}", if changed { "Added mow to" } else { "mow is already in" }, path.display())];
    notes.extend(other_line.map(|path| {
        format!("Kept the status line in {}; call `mow statusline` from its command to see both", path.display())
    }));
    match project.git_folder() {
        Some(git) => notes.extend(
            exclude::set(git, true)?.map(|path| format!("Kept the dashboard's files out of git in {}", path.display())),
        ),
        // Outside a repository, only this folder tells the commands that they are in a project.
        None => fs::create_dir_all(project.planning())?,
    }
    let tracked = exclude::tracked(project);
    notes.extend(
        (!tracked.is_empty())
            .then(|| format!("Git already tracks the dashboard's files; run: git rm --cached {}", tracked.join(" "))),
    );
    Ok((changed, notes))
}

pub(crate) fn undo(project: &Project, host: Host) -> Outcome<Vec<String>> {
    let local = local_settings(project, host)?;
    let changed = install::remove(local, Hooks::new(host))?.then(|| path(project, host));
    let excluded = project.git_folder().map(|git| exclude::set(git, false)).transpose()?.flatten();
    let _ = fs::remove_file(receipt(project));
    // Only empty folders go.
    let _ = changed.as_ref().and_then(|path| path.parent()).map(fs::remove_dir);
    if project.git_folder().is_none() {
        let _ = fs::remove_dir(project.planning());
    }
    Ok(changed.into_iter().chain(excluded).map(|path| format!("Removed mow from {}", path.display())).collect())
}
