//! The real clock, processes, files and projects.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
    time::Duration,
};

use mow_core::{
    PhaseId, TimeZone, Timestamp,
    fleet::{Pane, Place},
    planning::Planning,
    system::{Domain, ProcessInfo, System},
};

use super::table;
use crate::{
    Error, Project, file,
    machine::{Machine, Projects, UserSettings},
    zone::system_zone,
};

#[derive(Debug)]
pub(super) struct Local;

impl Machine {
    /// This user's: by `XDG_STATE_HOME`, `XDG_CONFIG_HOME` and each host's own variable, else under the home folder.
    ///
    /// Its lists and watchers also find this user's running clients that no hook has told of, unless `MOW_DISCOVER` is `0`.
    pub fn from_env() -> Self {
        Self::new(
            UserSettings { home: std::env::home_dir().unwrap_or_default(), variable: |name| std::env::var_os(name) },
            &Local,
            &Local,
        )
        .discovering(
            Local.own_variable("MOW_DISCOVER").and_then(|value| mow_core::text::switch(value.to_lowercase().trim()))
                != Some(false),
        )
    }

    /// Returns the one whose files are all in their usual places under `home`.
    pub fn in_home(home: &Path) -> Self {
        Self::new(UserSettings { home: home.to_owned(), variable: |_| None }, &Local, &Local)
    }
}

impl System for Local {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn sleep(&self, length: Duration) {
        std::thread::sleep(length);
    }

    fn zone(&self) -> TimeZone {
        system_zone()
    }

    fn own_pid(&self) -> u32 {
        std::process::id()
    }

    fn own_variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.trim().is_empty())
    }

    fn domain(&self) -> Option<Domain> {
        static OWN: LazyLock<Option<Domain>> = LazyLock::new(table::own_domain);
        *OWN
    }

    fn process(&self, pid: u32) -> Option<ProcessInfo> {
        table::look(pid)
    }

    fn is_hidden(&self, pid: u32) -> bool {
        table::is_hidden(pid)
    }

    fn children(&self, pid: u32) -> Vec<ProcessInfo> {
        table::children(pid)
    }

    fn all_named(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
        table::all_named(is_wanted)
    }

    fn own_named(&self, is_due: &mut dyn FnMut(u32) -> bool, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ProcessInfo> {
        table::own_named(is_due, is_wanted)
    }

    fn started_at(&self, process: ProcessInfo) -> Option<Timestamp> {
        table::started_at(process)
    }

    fn arguments(&self, pid: u32) -> Vec<String> {
        table::arguments(pid)
    }

    fn variable(&self, pid: u32, name: &str) -> Option<String> {
        table::variable(pid, name)
    }

    fn folder(&self, pid: u32) -> Option<PathBuf> {
        table::folder(pid)
    }

    fn has_terminal(&self, process: ProcessInfo) -> bool {
        table::has_terminal(process)
    }

    fn terminal(&self, pid: u32) -> Option<PathBuf> {
        table::terminal(pid)
    }

    fn is_piped(&self, pid: u32) -> bool {
        table::is_piped(pid)
    }

    fn last_input(&self, pid: u32) -> Option<Timestamp> {
        table::terminal(pid)?.metadata().ok()?.accessed().ok()?.try_into().ok()
    }

    fn last_output(&self, pid: u32) -> Option<Timestamp> {
        table::last_output(pid)
    }

    fn place(&self, folder: &Path) -> Place {
        Project::find(folder).place()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn size_and_time(&self, path: &Path) -> Option<(u64, Option<Timestamp>)> {
        let metadata = path.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok().and_then(|time| time.try_into().ok())))
    }

    fn read_end(&self, path: &Path, bytes: u64) -> Option<String> {
        file::read_end(path, bytes)
    }

    fn first_line(&self, path: &Path) -> Option<String> {
        file::first_line(path)
    }

    fn pane_title(&self, pane: &Pane) -> Option<String> {
        crate::panes::tmux::title(pane)
    }

    fn last_line_with(&self, path: &Path, mark: &str) -> Option<String> {
        file::last_line_with(path, mark)
    }
}

impl Projects for Local {
    fn planning(&self, root: &Path) -> Planning {
        Project::find(root).read_planning(&mut Vec::new())
    }

    fn planning_with_worktrees(&self, root: &Path, agents: &[(&Place, Option<&PhaseId>)]) -> Planning {
        Project::planning_for(root, agents)
    }

    fn hand_over(&self, root: &Path, session: &str) -> Result<(), Error> {
        Project::find(root).hand_over(session)
    }
}
