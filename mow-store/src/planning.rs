//! Gathers the planning files, from the main checkout and the workers' worktrees.

use std::path::{Path, PathBuf};

use mow_core::{
    Config, Dashboard, PhaseId, Problem, Timestamp,
    agents::Roster,
    dashboard::Sources,
    planning::{PhaseFolder, Planning},
};

use crate::{Project, Warning, error::or_warn, file};

/// How much of a plan or summary is read for its front matter.
const FRONT_MATTER_BYTES: u64 = 32 * 1024;

/// A folder whose files are found in any letter case.
struct Folder {
    path: PathBuf,
    names: Vec<String>,
}

impl Folder {
    fn open(path: PathBuf, warnings: &mut Vec<Warning>) -> Self {
        Self { names: or_warn(file::list(&path), warnings), path }
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        let any_case = || self.names.iter().find(|other| other.eq_ignore_ascii_case(name));
        self.names.iter().find(|other| *other == name).or_else(any_case).map(|name| self.path.join(name))
    }

    fn child(&self, name: &str, warnings: &mut Vec<Warning>) -> Option<Self> {
        Some(Self::open(self.find(name)?, warnings))
    }

    fn read(&self, name: &str, warnings: &mut Vec<Warning>) -> Option<(PathBuf, String)> {
        let path = self.find(name)?;
        or_warn(file::read_checked(&path, warnings), warnings).map(|text| (path, text))
    }

    /// The active workstream's folder, which is read in place of this one.
    fn workstream(&self, warnings: &mut Vec<Warning>) -> Option<Self> {
        let (path, name) = self.read("active-workstream", warnings).filter(|(_, name)| !name.trim().is_empty())?;
        // Only a name that the folder lists is followed, so the file cannot point elsewhere.
        let found = self.child("workstreams", warnings).and_then(|all| all.child(name.trim(), warnings));
        if found.is_none() {
            warnings.push(Warning::new(&path, Problem::at(1, "it names no folder in workstreams/")));
        }
        found
    }

    fn config(&self, warnings: &mut Vec<Warning>) -> Option<Config> {
        let (path, text) = self.read("config.json", warnings)?;
        let (config, problems) = Config::parse(&text);
        warnings.extend(Warning::all(&path, problems));
        Some(config)
    }

    /// Scans the folders in `phases/` whose phase is `wanted`.
    fn phases(&self, wanted: impl Fn(&PhaseId) -> bool, warnings: &mut Vec<Warning>) -> Vec<PhaseFolder> {
        let Some(phases) = self.child("phases", warnings) else { return Vec::new() };
        let names = phases.names.iter().filter(|name| PhaseFolder::phase_of(name).is_some_and(|phase| wanted(&phase)));
        names.filter_map(|name| scan(&phases.path.join(name), name, warnings)).collect()
    }
}

fn scan(path: &Path, name: &str, warnings: &mut Vec<Warning>) -> Option<PhaseFolder> {
    // A status file that lists plans settles it, and asking for one by name costs less than listing the folder.
    let usual = [format!("{}-STATUS.md", PhaseFolder::phase_of(name)?)];
    let settled = PhaseFolder::scan(name, &usual, |file| {
        file::read_start(&path.join(file), u64::MAX)
            .ok()?
            .filter(|(_, problem)| problem.is_none())
            .map(|(text, _)| text)
    });
    let folder = settled.filter(|folder| !folder.plans().is_empty()).or_else(|| {
        PhaseFolder::scan(name, &or_warn(file::list(path), warnings), |file| {
            let most = if file.to_ascii_lowercase().ends_with("status.md") { u64::MAX } else { FRONT_MATTER_BYTES };
            or_warn(file::read_start_checked(&path.join(file), most, warnings), warnings)
        })
    })?;
    warnings.extend(folder.problems().iter().map(|(file, problem)| Warning::new(&path.join(file), problem.clone())));
    Some(folder)
}

impl Project {
    /// The folder with the planning files, and the settings: a workstream's own, else the project's.
    fn active_folder(&self, warnings: &mut Vec<Warning>) -> (Folder, Config) {
        let root = Folder::open(self.planning().to_owned(), warnings);
        let stream = root.workstream(warnings);
        let config = stream.as_ref().and_then(|stream| stream.config(warnings)).or_else(|| root.config(warnings));
        (stream.unwrap_or(root), config.unwrap_or_default())
    }

    /// The project's settings.
    pub fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        self.active_folder(warnings).1
    }

    /// Reads everything that the dashboard shows at `now`.
    pub fn dashboard(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Dashboard {
        let (board, events) = self.board(warnings);
        let roster = self.roster(now);
        let (folder, config) = self.active_folder(warnings);
        let planning = self.read_planning(&folder, &roster, warnings);
        Dashboard::new(Sources::new(board, events).with_planning(planning).with_roster(roster).with_config(config), now)
    }

    fn read_planning(&self, folder: &Folder, roster: &Roster, warnings: &mut Vec<Warning>) -> Planning {
        let mut planning = Planning::new();
        if let Some((path, text)) = folder.read("STATE.md", warnings) {
            warnings.extend(Warning::all(&path, planning.read_state(&text)));
        }
        if let Some((path, text)) = folder.read("ROADMAP.md", warnings) {
            warnings.extend(Warning::all(&path, planning.read_roadmap(&text)));
        }
        folder.phases(|phase| !phase.is_backlog(), warnings).into_iter().for_each(|phase| planning.add_folder(phase));
        if let Some(milestones) = folder.child("milestones", warnings) {
            for name in milestones.names.iter().filter(|name| name.ends_with("-phases")) {
                let archived = or_warn(file::list(&milestones.path.join(name)), warnings);
                archived
                    .iter()
                    .filter_map(|name| PhaseFolder::phase_of(name))
                    .for_each(|phase| planning.add_archived(phase));
            }
        }

        let stream = folder.path.strip_prefix(self.planning()).unwrap_or(Path::new(""));
        for (name, copy) in self.worktrees() {
            // A worktree speaks only for its own phase; its copies of the others are stale.
            let posted = roster
                .iter()
                .filter(|(_, agent)| agent.worktree() == Some(&name))
                .map(|(_, agent)| agent.phase().clone());
            let own: Vec<_> = name.parse().into_iter().chain(posted).filter(PhaseId::is_numbered).collect();
            if !own.is_empty() {
                let live = Folder::open(copy.join(stream), warnings).phases(|phase| own.contains(phase), warnings);
                live.into_iter().for_each(|phase| planning.add_worktree_folder(phase));
            }
        }
        planning
    }
}
