//! Gathers the planning files, from the main checkout and the workers' worktrees.

use std::{
    cell::{OnceCell, RefCell},
    fs,
    path::{Path, PathBuf},
};

use mow_core::{
    Config, Dashboard, PhaseId, Problem, Timestamp,
    dashboard::Sources,
    fleet::{Agent, Place},
    planning::{PhaseFolder, Planning},
};

use crate::{Project, Warning, error::or_warn, file, git::CLAUDE_WORKTREES};

/// How much of a plan or summary is read for its front matter.
const FRONT_MATTER_BYTES: u64 = 32 * 1024;

/// What a project's own files say, and where they were found.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct ProjectFiles {
    sources: Sources,
    config: Config,
    folders: Vec<PathBuf>,
}

impl ProjectFiles {
    /// Returns the dashboard at `now`, with the project's own agents and those at work elsewhere.
    pub fn dashboard(self, own: Vec<Agent>, elsewhere: Vec<Agent>, now: Timestamp) -> Dashboard {
        Dashboard::new(self.sources.with_agents(own, elsewhere), now)
    }

    /// Returns the project's settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Returns the folders in which a change could change the dashboard. Some may not exist.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }
}

/// A folder whose files are found in any letter case.
struct Folder<'a> {
    path: PathBuf,
    names: Vec<String>,
    /// Every folder that has been opened.
    visited: &'a RefCell<Vec<PathBuf>>,
}

impl<'a> Folder<'a> {
    fn open(path: PathBuf, visited: &'a RefCell<Vec<PathBuf>>, warnings: &mut Vec<Warning>) -> Self {
        visited.borrow_mut().push(path.clone());
        Self { names: or_warn(file::list(&path), warnings), path, visited }
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        let any_case = || self.names.iter().find(|other| other.eq_ignore_ascii_case(name));
        self.names.iter().find(|other| *other == name).or_else(any_case).map(|name| self.path.join(name))
    }

    fn child(&self, name: &str, warnings: &mut Vec<Warning>) -> Option<Self> {
        Some(Self::open(self.find(name)?, self.visited, warnings))
    }

    fn read(&self, name: &str, warnings: &mut Vec<Warning>) -> Option<(PathBuf, String)> {
        let path = self.find(name)?;
        or_warn(file::read_checked(&path, warnings), warnings).map(|text| (path, text))
    }

    /// The chosen workstream's folder, which is read in place of this one.
    fn workstream(&self, warnings: &mut Vec<Warning>) -> Option<Self> {
        // Only a name that the folder lists is followed, so neither can point elsewhere.
        let open =
            |name: &str, warnings: &mut Vec<Warning>| self.child("workstreams", warnings)?.child(name.trim(), warnings);
        let told = std::env::var("GSD_WORKSTREAM").ok().filter(|name| !name.trim().is_empty());
        if let Some((name, all)) = told.zip(self.find("workstreams")) {
            match open(&name, warnings) {
                None => warnings.push(Warning::new(&all, Problem::new("GSD_WORKSTREAM names no folder here"))),
                found => return found,
            }
        }
        let (path, name) = self.read("active-workstream", warnings).filter(|(_, name)| !name.trim().is_empty())?;
        let found = open(&name, warnings);
        if found.is_none() {
            warnings.push(Warning::new(&path, Problem::at(1, "it names no folder in workstreams/")));
        }
        found
    }

    /// Each folder in `workstreams/`, with its name.
    fn workstreams(&self, warnings: &mut Vec<Warning>) -> Vec<(String, Self)> {
        let Some(all) = self.child("workstreams", warnings) else { return Vec::new() };
        let names = all.names.iter().filter(|name| !name.starts_with('.') && all.path.join(name).is_dir());
        names.filter_map(|name| Some((name.clone(), all.child(name, warnings)?))).collect()
    }

    fn config(&self, warnings: &mut Vec<Warning>) -> Option<Config> {
        let (path, text) = self.read("config.json", warnings)?;
        let (config, problems) = Config::parse(&text);
        warnings.extend(Warning::all(&path, problems));
        Some(config)
    }

    /// `STATE.md` and `ROADMAP.md`.
    fn outline(&self, warnings: &mut Vec<Warning>) -> Planning {
        let mut planning = Planning::new();
        if let Some((path, text)) = self.read("ROADMAP.md", warnings) {
            warnings.extend(Warning::all(&path, planning.read_roadmap(&text)));
        }
        if let Some((path, text)) = self.read("STATE.md", warnings) {
            warnings.extend(Warning::all(&path, planning.read_state(&text)));
        }
        planning
    }

    /// Scans each live phase's folder whose phase is `wanted`: those in `phases/`, and the current milestone's in `milestones/`.
    fn phases(
        &self,
        planning: &Planning,
        wanted: impl Fn(&PhaseId) -> bool,
        warnings: &mut Vec<Warning>,
    ) -> Vec<(PathBuf, PhaseFolder)> {
        let mut holders = Vec::from_iter(self.child("phases", warnings));
        if let Some(milestones) = self.child("milestones", warnings) {
            let live = milestones.names.iter().filter(|name| planning.is_live(name));
            holders.extend(live.filter_map(|name| milestones.child(name, warnings)));
        }
        let mut found = Vec::new();
        for holder in &holders {
            for name in holder.names.iter().filter(|name| planning.phase_of(name).is_some_and(|phase| wanted(&phase))) {
                found.extend(Self::open(holder.path.join(name), self.visited, warnings).scan(name, planning, warnings));
            }
        }
        found
    }

    /// Reads this as the folder of a phase.
    fn scan(mut self, name: &str, planning: &Planning, warnings: &mut Vec<Warning>) -> Option<(PathBuf, PhaseFolder)> {
        let mut inside = Vec::new();
        for name in
            self.names.iter().filter(|name| !name.to_ascii_lowercase().ends_with(".md") && !name.starts_with('.'))
        {
            let path = Some(self.path.join(name)).filter(|path| path.is_dir());
            let files = path.into_iter().flat_map(|path| Self::open(path, self.visited, warnings).names);
            inside.extend(files.map(|file| format!("{name}/{file}")));
        }
        self.names.append(&mut inside);
        let folder = planning.scan(name, &self.names, |file| {
            let most = if file.to_ascii_lowercase().ends_with("status.md") { u64::MAX } else { FRONT_MATTER_BYTES };
            or_warn(file::read_start_checked(&self.path.join(file), most, warnings), warnings)
        })?;
        warnings.extend(
            folder.problems().iter().map(|(file, problem)| Warning::new(&self.path.join(file), problem.clone())),
        );
        let folder = folder.dated(|file| file::modified(&self.path.join(file)));
        Some((self.path, folder))
    }

    /// All that the main checkout's files say.
    fn planning(&self, warnings: &mut Vec<Warning>) -> Planning {
        let mut planning = self.outline(warnings);
        let mut folders = self.phases(&planning, |phase| !phase.is_backlog(), warnings);
        folders.sort_by(|(_, one), (_, other)| one.phase().cmp(other.phase()));
        for pair in folders.windows(2) {
            let ((path, one), (other_path, other)) = (&pair[0], &pair[1]);
            if one.phase() == other.phase() && !one.plans().is_empty() && !other.plans().is_empty() {
                let twin = other_path.strip_prefix(&self.path).unwrap_or(other_path).display();
                let reason = format!("{twin} has plans of the same phase; only the folder with more of them counts");
                warnings.push(Warning::new(path, Problem::new(reason)));
            }
        }
        // Only a dashboard with no rows needs the names in `phases/`.
        let unread = self.find("phases").filter(|_| folders.is_empty()).and_then(|phases| file::list(&phases).ok());
        planning.note_names(&self.names, &unread.unwrap_or_default());
        folders.into_iter().for_each(|(_, folder)| planning.add_folder(folder));
        if let Some(milestones) = self.find("milestones") {
            let names = or_warn(file::list(&milestones), warnings);
            let archives: Vec<_> =
                names.iter().filter(|name| name.ends_with("-phases") && !planning.is_live(name)).collect();
            for name in archives.into_iter().flat_map(|name| or_warn(file::list(&milestones.join(name)), warnings)) {
                planning.phase_of(&name).into_iter().for_each(|phase| planning.add_archived(phase));
            }
        }
        planning
    }
}

impl Project {
    /// The folder with the planning files, and the settings: a workstream's own, else the project's.
    fn active_folder<'a>(
        &self,
        visited: &'a RefCell<Vec<PathBuf>>,
        warnings: &mut Vec<Warning>,
    ) -> (Folder<'a>, Config) {
        let root = Folder::open(self.planning().to_owned(), visited, warnings);
        let stream = root.workstream(warnings);
        let config = stream.as_ref().and_then(|stream| stream.config(warnings)).or_else(|| root.config(warnings));
        (stream.unwrap_or(root), config.unwrap_or_default())
    }

    /// Returns the project's settings.
    #[doc(hidden)]
    pub fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        self.active_folder(&RefCell::default(), warnings).1
    }

    /// Returns what the main checkout's planning files say.
    #[doc(hidden)]
    pub fn read_planning(&self, warnings: &mut Vec<Warning>) -> Planning {
        self.active_folder(&RefCell::default(), warnings).0.planning(warnings)
    }

    /// Gives a phase as the roadmap means it. The roadmap is read only if it could matter, and then once.
    pub(super) fn resolver(&self) -> impl Fn(PhaseId) -> PhaseId {
        let outline = OnceCell::new();
        let read = || self.active_folder(&RefCell::default(), &mut Vec::new()).0.outline(&mut Vec::new());
        move |phase| if phase.may_name_a_milestone() { outline.get_or_init(read).resolve(phase) } else { phase }
    }

    /// Reads everything that the dashboard shows at `now`.
    pub fn dashboard(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Dashboard {
        let agents = self.fleet(now, warnings).into_agents();
        self.files(&agents, now, warnings).dashboard(agents, Vec::new(), now)
    }

    /// Reads the project's own files. Its `agents` tell which worktree speaks for which phase.
    #[doc(hidden)]
    pub fn files(&self, agents: &[Agent], now: Timestamp, warnings: &mut Vec<Warning>) -> ProjectFiles {
        let (board, events) = self.logged_board(warnings);
        let heartbeats = self.heartbeats(now);
        let visited = RefCell::new(Vec::new());
        let (folder, config) = self.active_folder(&visited, warnings);
        let of_heartbeats = heartbeats.iter().filter_map(|it| Some((it.worktree.as_deref()?, &it.phase)));
        let places_and_phases: Vec<_> = agents
            .iter()
            .filter_map(|agent| Some((agent.place().worktree()?, agent.phase()?)))
            .chain(of_heartbeats)
            .collect();
        let planning = self.with_worktrees(&folder, &places_and_phases, warnings);
        let mut workstreams = Vec::new();
        for (name, own) in folder.workstreams(warnings) {
            workstreams.push((name, self.with_worktrees(&own, &places_and_phases, warnings)));
        }
        let lists = [
            self.git_folder().map(|git| git.join("worktrees")),
            self.main_checkout().map(|main| main.join(CLAUDE_WORKTREES)),
        ];
        let folders = visited.take().into_iter().chain(lists.into_iter().flatten()).collect();
        let sources = Sources::new(board, events)
            .with_planning(planning)
            .with_workstreams(workstreams)
            .with_heartbeats(heartbeats)
            .with_config(config.clone());
        ProjectFiles { sources, config, folders }
    }

    /// The planning files, with each worktree's own phase. `places_and_phases` are the phases that agents in worktrees report.
    fn with_worktrees(
        &self,
        folder: &Folder<'_>,
        places_and_phases: &[(&str, &PhaseId)],
        warnings: &mut Vec<Warning>,
    ) -> Planning {
        let mut planning = folder.planning(warnings);
        let stream = folder.path.strip_prefix(self.planning()).unwrap_or(Path::new(""));
        for (name, copy) in self.worktrees() {
            // A worktree speaks only for its own phase; its copies of the others are stale.
            let posted =
                places_and_phases.iter().filter(|(worktree, _)| *worktree == name).map(|(_, phase)| (*phase).clone());
            // A folder that so far only the worktree has makes `11-launch` a phase too.
            let new = || planning.phase_of(&name).filter(|_| name.starts_with(|c: char| c.is_ascii_digit()));
            let own: Vec<_> = planning
                .phase_of_worktree(&name)
                .or_else(new)
                .into_iter()
                .chain(posted)
                .filter(PhaseId::is_numbered)
                .collect();
            if !own.is_empty() {
                let live = Folder::open(copy.join(stream), folder.visited, warnings).phases(
                    &planning,
                    |phase| own.contains(phase),
                    warnings,
                );
                live.into_iter().for_each(|(_, phase)| planning.add_worktree_folder(phase));
            }
        }
        planning
    }

    /// Returns the planning files as the agents at these places, which report these phases, see them.
    pub(crate) fn planning_for(root: &Path, places_and_phases: &[(&Place, Option<&PhaseId>)]) -> Planning {
        if fs::metadata(root).is_err() {
            return Planning::new();
        }
        let places_and_phases: Vec<_> =
            places_and_phases.iter().filter_map(|(place, phase)| Some((place.worktree()?, (*phase)?))).collect();
        let (project, visited) = (Self::find(root), RefCell::default());
        project.with_worktrees(&project.active_folder(&visited, &mut Vec::new()).0, &places_and_phases, &mut Vec::new())
    }
}
