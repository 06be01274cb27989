mod exclude;
mod settings;

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::Args;
use mow_core::json::{Json, Object};
use mow_render::Line;
use mow_store::{Project, file};

use crate::{
    Context,
    failure::{Failure, Outcome},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow setup            Print the settings
  mow setup --write    Merge them into .claude/settings.local.json; safe to repeat
  mow setup --undo     Take them out again")]
pub(crate) struct Setup {
    /// Merge the settings into the project's own, and keep the board's files out of git
    #[arg(long)]
    write: bool,
    /// Remove what --write added
    #[arg(long)]
    undo: bool,
    /// Also hook ElicitationResult, StopFailure and Interrupt, which older Claude Code rejects
    #[arg(long)]
    all_events: bool,
}

/// A settings file, with the text that it had.
struct SettingsFile {
    path: PathBuf,
    text: String,
    settings: Object,
}

impl SettingsFile {
    fn read(path: PathBuf) -> Outcome<Self> {
        let text = file::read(&path)?.unwrap_or_default();
        match Json::parse(if text.trim().is_empty() { "{}" } else { &text }) {
            Ok(Json::Object(settings)) => Ok(Self { path, text, settings }),
            Ok(_) => Err(malformed(&path, "not a JSON object")),
            Err(problem) => Err(malformed(&path, &problem.to_string())),
        }
    }

    /// Saves `settings` with the file's own indentation, and says whether anything changed.
    fn save(&self, settings: Object) -> Outcome<bool> {
        if settings == self.settings {
            return Ok(false);
        }
        if settings.is_empty() {
            fs::remove_file(&self.path)
                .map_err(|error| Failure::new(format!("cannot remove {}: {error}", self.path.display())))?;
            let _ = self.path.parent().map(fs::remove_dir);
            return Ok(true);
        }
        let indents = self.text.lines().map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
        let indent = indents.into_iter().find(|indent| !indent.is_empty()).unwrap_or("  ");
        let reindent =
            |line: &str| indent.repeat((line.len() - line.trim_start().len()) / 2) + line.trim_start() + "\n";
        file::replace(&self.path, &format!("{:#}", Json::Object(settings)).lines().map(reindent).collect::<String>())?;
        Ok(true)
    }
}

fn malformed(path: &Path, cause: &str) -> Failure {
    Failure::new(format!("{}: {cause}; nothing was changed", path.display()))
}

impl Setup {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        if !self.write && !self.undo {
            let mut settings = Object::new();
            settings::add(&mut settings, self.all_events, true).map_err(Failure::new)?;
            return context.print_json_line(format!("{:#}", Json::Object(settings)));
        }
        let project = context.project();
        let folder = project.main_checkout().unwrap_or(project.root()).join(".claude");
        let local = SettingsFile::read(folder.join("settings.local.json"))?;
        let notes = if self.undo { undo(&project, &local)? } else { self.write(&project, &local, &folder)? };
        context.print_lines(&notes.iter().map(|note| Line::new().text(note)).collect::<Vec<_>>())
    }

    fn write(&self, project: &Project, local: &SettingsFile, folder: &Path) -> Outcome<Vec<String>> {
        let overridden = [folder.to_owned(), mow_store::claude_folder()].into_iter();
        let overridden =
            overridden.map(|folder| SettingsFile::read(folder.join("settings.json"))).collect::<Outcome<Vec<_>>>()?;
        let other_line =
            [local].into_iter().chain(&overridden).find(|file| settings::has_other_status_line(&file.settings));
        let mut merged = local.settings.clone();
        settings::add(&mut merged, self.all_events, other_line.is_none())
            .map_err(|cause| malformed(&local.path, &cause))?;

        let done = if local.save(merged)? { "Added mow to" } else { "mow is already in" };
        let mut notes = vec![format!("{done} {}", local.path.display())];
        notes.extend(other_line.map(|file| {
            format!(
                "Kept the status line in {}; call `mow statusline` from its command to see both",
                file.path.display()
            )
        }));
        match project.git_folder() {
            Some(git) => notes.extend(
                exclude::set(git, true)?.map(|path| format!("Kept the board's files out of git in {}", path.display())),
            ),
            // Outside a repository, only this folder tells the hook that it is in a project.
            None => fs::create_dir_all(project.planning())?,
        }
        let tracked = exclude::tracked(project);
        notes.extend(
            (!tracked.is_empty())
                .then(|| format!("Git already tracks the board; run: git rm --cached {}", tracked.join(" "))),
        );
        let path = std::env::var_os("PATH").unwrap_or_default();
        if !std::env::split_paths(&path)
            .any(|folder| folder.join(format!("mow{}", std::env::consts::EXE_SUFFIX)).is_file())
        {
            notes.push("`mow` is not on your PATH, and Claude Code needs it there".to_owned());
        }
        notes.push("Restart Claude Code, then run `mow watch` in a spare terminal".to_owned());
        Ok(notes)
    }
}

fn undo(project: &Project, local: &SettingsFile) -> Outcome<Vec<String>> {
    let mut rest = local.settings.clone();
    settings::remove(&mut rest);
    let changed = local.save(rest)?.then(|| local.path.clone());
    let excluded = project.git_folder().map(|git| exclude::set(git, false)).transpose()?.flatten();
    if project.git_folder().is_none() {
        // Only an empty folder goes.
        let _ = fs::remove_dir(project.planning());
    }
    let notes: Vec<_> =
        changed.into_iter().chain(excluded).map(|path| format!("Removed mow from {}", path.display())).collect();
    Ok(if notes.is_empty() { vec!["Nothing to undo".to_owned()] } else { notes })
}
