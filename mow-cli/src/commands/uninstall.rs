//! `mow uninstall`: takes out all that set-up has put in, and with `--purge` every file of mow's own.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use clap::Args;
use mow_core::{
    Timestamp,
    fleet::Host,
    setup::{Hooks, LINK_FOLDER},
};
use mow_store::{Machine, Project, background::Background, file, routes::SavedRoutes};

use super::setup::{
    checks, folders, project,
    user::{self, Changes},
};
use crate::{
    Context,
    context::runtime_folder,
    failure::{Failure, Outcome},
};

/// The file beside the program by which the shell installer says that no package manager owns it.
const INSTALLER_MARK: &str = ".mow-installed";

#[derive(Args)]
#[command(after_help = "\
A project's own records, such as its dashboard, chat logs and reviews, are never removed.

Examples:
  mow uninstall
  mow uninstall --purge")]
pub(crate) struct Uninstall {
    /// Also remove mow's settings, routes and history, and the program if the shell installer put it there
    #[arg(long)]
    purge: bool,
}

impl Uninstall {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let mut changes = user::unhook(Host::HOOKABLE, &machine, context)?;
        unhook_projects(&mut changes, &machine, context)?;
        let ended = changes.or_complain(end_processes(&machine), context)?;
        changes.notes.extend(ended);
        checks::unlink_program();
        // What is kept of a host's settings is needed for a second try.
        if changes.has_failed {
            let advice = "Nothing else was removed; mend that, and run this again".to_owned();
            return changes.print(&[advice], &machine, context);
        }
        // Asking which hosts run writes to the state folder, so that comes before the purge.
        changes.print(&[], &machine, context)?;
        folders::remove_own();
        let notes = if self.purge { purge(&machine)? } else { what_is_kept(&machine) };
        context.print_notes(&notes)
    }
}

/// Returns the projects that set-up has noted. An early release noted none, so all that mow has seen an agent in are added.
fn known_projects(machine: &Machine, context: &Context) -> BTreeSet<PathBuf> {
    let fleet = machine.clone().local().fleet(Timestamp::now(), &mut Vec::new());
    let with_agents = fleet.agents().iter().map(|agent| agent.place().folder().to_owned());
    let seen = machine.remembered_repositories().into_iter().chain(with_agents).chain([context.cwd.clone()]);
    project::hooked().into_iter().chain(seen).filter(|folder| folder.is_absolute() && folder.is_dir()).collect()
}

fn unhook_projects(changes: &mut Changes, machine: &Machine, context: &Context) -> Outcome {
    for folder in known_projects(machine, context) {
        let found = Project::find(&folder);
        for host in Host::HOOKABLE.iter().copied().filter(|host| project::file_of(*host).is_some()) {
            if project::local_settings(&found, host).is_ok_and(|file| Hooks::new(host).are_in(&file.text)) {
                let notes = changes.or_complain(project::undo(&found, host), context)?;
                changes.notes.extend(notes);
                changes.hosts.extend(Some(host).filter(|host| !changes.hosts.contains(host)));
            }
        }
    }
    Ok(())
}

fn end_processes(machine: &Machine) -> Outcome<Vec<String>> {
    let (background, mut notes) = (Background::of(machine), Vec::new());
    let was_running = background.is_running();
    // A host that still has the hooks in its memory would start alerts that are on.
    let turned_off = if background.is_on() { background.set_on(false) } else { Ok(()) };
    if was_running && !background.stop()? {
        return Err(Failure::new("the background process does not answer; it will end as soon as it goes on"));
    }
    turned_off?;
    notes.extend(was_running.then(|| "Ended the background process".to_owned()));
    #[cfg(all(unix, feature = "server"))]
    notes.extend(super::serve::daemon::stop()?.then(|| "Ended the server".to_owned()));
    Ok(notes)
}

fn settings_folder(machine: &Machine) -> PathBuf {
    machine.config_file().parent().map(Path::to_owned).unwrap_or_default()
}

/// Returns the program, if the shell installer has put it where it is.
fn installed_program() -> Option<PathBuf> {
    std::env::current_exe().ok().filter(|program| program.with_file_name(INSTALLER_MARK).exists())
}

/// Says how to remove a program that is some package manager's.
fn program_note() -> String {
    let program = std::env::current_exe().and_then(fs::canonicalize).unwrap_or_default();
    let is_in = |folder: &str| program.iter().any(|part| part == folder);
    let commands = [
        ("Cellar", "brew uninstall mow"),
        ("node_modules", "npm uninstall -g mow-cli"),
        (".cargo", "cargo uninstall mow-cli"),
    ];
    let way = commands.iter().find(|(folder, _)| is_in(folder)).map(|(_, command)| format!("; `{command}` removes it"));
    format!("Kept the program, {}{}", program.display(), way.unwrap_or_default())
}

fn what_is_kept(machine: &Machine) -> Vec<String> {
    let (settings, state) = (settings_folder(machine), machine.state_folder());
    let routes = SavedRoutes::of(machine).in_force().unwrap_or_default();
    let names: Vec<_> = routes.iter().map(|route| &*route.name).collect();
    let mut notes = Vec::from_iter(settings.exists().then(|| format!("Kept your settings in {}", settings.display())));
    if !names.is_empty() {
        notes.push(format!("Kept your routes there too, with their secret URLs: {}", names.join(", ")));
    }
    notes.extend(state.exists().then(|| format!("Kept the log and the rest of the history in {}", state.display())));
    notes.push(program_note());
    let with_program = if installed_program().is_some() { ", and the program" } else { "" };
    notes.push(format!("`mow uninstall --purge` removes mow's own files{with_program}"));
    notes
}

fn purge(machine: &Machine) -> Outcome<Vec<String>> {
    let of_the_link = std::env::home_dir().and_then(|home| Some(home.join(LINK_FOLDER).parent()?.to_owned()));
    let own =
        [Some(settings_folder(machine)), Some(machine.state_folder().to_owned()), runtime_folder().ok(), of_the_link];
    let mut notes = Vec::new();
    let removed = |path: &Path| format!("Removed {}", path.display());
    for folder in own.iter().flatten() {
        if file::remove_folder(folder)? {
            notes.push(removed(folder));
        }
    }
    match installed_program() {
        Some(program) => {
            file::remove(&program)?;
            file::remove(&program.with_file_name(INSTALLER_MARK))?;
            notes.push(removed(&program));
        }
        None => notes.push(program_note()),
    }
    Ok(notes)
}
