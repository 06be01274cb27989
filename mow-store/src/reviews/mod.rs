//! Finding and following the review records of every project on the machine.

mod confirmations;
mod drift;
mod memory;
mod root;
mod source;
mod write;

use std::{
    collections::{BTreeMap, HashMap},
    env, fs,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

pub use drift::{agents_folder, read_drift};
pub use memory::repository_of;
use mow_core::{
    Problem,
    reviews::{Calendar, Drift, Memory, ProjectReport, ProjectSettings, RecordsFile, Report, projects},
};
use root::Root;
pub use write::{append_last_words, append_review};

use crate::{Warning, growing::Stamp};

/// Claude Code's own folder: `CLAUDE_CONFIG_DIR`, else `~/.claude`.
#[doc(hidden)]
pub fn claude_folder() -> PathBuf {
    let told = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    told.map_or_else(|| env::home_dir().unwrap_or_default().join(".claude"), PathBuf::from)
}

fn default_root() -> PathBuf {
    claude_folder().join("projects")
}

/// The review records under some roots. After the first, a [refresh](Self::refresh) reads only what was added.
///
/// ```
/// use mow_core::{TimeZone, Timestamp, reviews::Calendar};
///
/// # let folder = tempfile::tempdir()?;
/// # let root = folder.path().to_owned();
/// let report = mow_store::Reviews::new([root]).refresh(&Calendar::new(Timestamp::now(), TimeZone::UTC));
/// assert_eq!(report.overall().window(Some(30)).unwrap().answer(), "No verdicts in the last 30 days");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Reviews {
    roots: Vec<Root>,
    /// The machine whose settings join and part projects, and which remembers their checkouts.
    machine: Option<crate::Machine>,
    settings: ProjectSettings,
    /// Why the settings cannot be read. The last ones that could be read then stay in force.
    settings_error: Option<String>,
    memory: Memory,
    agents: Option<PathBuf>,
    agent_files: Vec<(PathBuf, Stamp)>,
    drift: Option<Drift>,
    drift_error: Option<String>,
    calendar: Option<Calendar>,
    /// How often a file has been read, which numbers each state of each.
    reads: usize,
    /// For everyone, and for each member that has been asked about.
    views: BTreeMap<Option<String>, View>,
}

#[derive(Debug, Default)]
struct View {
    /// None when it must be made again.
    report: Option<Arc<Report>>,
    /// The report of each project, by its fingerprint.
    projects: HashMap<String, Arc<ProjectReport>>,
}

/// Does `work` on each of `items`, on several cores if there are several items.
fn in_parallel<T: Send>(items: Vec<T>, work: impl Fn(T) + Sync) {
    let helpers = if items.len() > 1 { thread::available_parallelism().map_or(1, usize::from).min(8) - 1 } else { 0 };
    let queue = Mutex::new(items.into_iter());
    let drain = || std::iter::from_fn(|| queue.lock().ok()?.next()).for_each(&work);
    thread::scope(|scope| {
        // A helper that cannot start leaves its share to the others.
        (0..helpers).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, drain)));
        drain();
    });
}

impl Reviews {
    /// Follows these projects folders; with none, `projects` under [`claude_folder`].
    pub fn new(roots: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut reviews = Self {
            roots: Vec::new(),
            machine: None,
            settings: ProjectSettings::default(),
            settings_error: None,
            memory: Memory::default(),
            agents: None,
            agent_files: Vec::new(),
            drift: None,
            drift_error: None,
            calendar: None,
            reads: 0,
            views: BTreeMap::new(),
        };
        roots.into_iter().for_each(|path| reviews.add(path, None, true));
        if reviews.roots.is_empty() {
            reviews.add(default_root(), None, false);
        }
        reviews
    }

    /// Also follows the projects folder of a team's member, and then no longer the default one.
    #[must_use]
    #[doc(hidden)]
    pub fn with_member(mut self, name: &str, root: PathBuf) -> Self {
        self.roots.retain(|root| root.expected);
        self.add(root, Some(name.to_owned()), true);
        self
    }

    /// Also follows the drift of the squad in this [folder](agents_folder), while that has a `_shared`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_agents(self, folder: PathBuf) -> Self {
        Self { agents: Some(folder), ..self }
    }

    /// Joins and parts projects as `same_projects` and `separate_projects` in the user's own settings say at each refresh.
    #[must_use]
    #[doc(hidden)]
    pub fn with_settings_of(self, machine: &crate::Machine) -> Self {
        Self { machine: Some(machine.clone()), ..self }
    }

    fn add(&mut self, path: PathBuf, member: Option<String>, expected: bool) {
        let path = fs::canonicalize(&path).unwrap_or(path);
        let name = if self.roots.is_empty() { String::new() } else { path.to_string_lossy().into_owned() };
        match self.roots.iter_mut().find(|root| root.path == path) {
            Some(known) => known.member = known.member.take().or(member),
            None => self.roots.push(Root { path, name, member, expected, failure: None, sources: BTreeMap::new() }),
        }
    }

    /// Returns the report for `calendar`'s day. While nothing has changed, it is the same `Arc`.
    pub fn refresh(&mut self, calendar: &Calendar) -> Arc<Report> {
        self.report(None, calendar)
    }

    /// Works like [`refresh`](Self::refresh), but for one member's records alone. `None` if there is no such member.
    #[doc(hidden)]
    pub fn refresh_member(&mut self, member: &str, calendar: &Calendar) -> Option<Arc<Report>> {
        self.roots
            .iter()
            .any(|root| root.member.as_deref() == Some(member))
            .then(|| self.report(Some(member), calendar))
    }

    /// Returns the first few problems of each file and root at the last refresh, with their paths, which a report never holds.
    #[doc(hidden)]
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.roots.iter().flat_map(|root| {
            let of_files = root.sources.iter().flat_map(|(folder, source)| {
                source
                    .tally
                    .problems()
                    .0
                    .iter()
                    .map(|problem| Warning::new(&source::records_file(&root.path, folder), problem.clone()))
            });
            failure(root).map(|problem| Warning::new(&root.path, problem)).into_iter().chain(of_files)
        })
    }

    fn read_stale_files(&mut self, calendar: &Calendar) {
        let mut stale = Vec::new();
        for Root { path, sources, .. } in &mut self.roots {
            for (folder, source) in sources.iter_mut().filter(|(_, source)| source.is_stale) {
                self.reads += 1;
                source.read = self.reads;
                stale.push((&**path, folder, source));
            }
        }
        in_parallel(stale, |(root, folder, source)| source.catch_up(root, folder, calendar));
    }

    /// Reads the person's settings again, and says whether they or their fault have changed.
    fn read_settings(&mut self) -> bool {
        let Some(machine) = &self.machine else { return false };
        let (in_force, error) = match machine.all_settings_as_they_are() {
            Ok(settings) => (Some(settings), None),
            // The cause alone, since a reply must hold no path.
            Err(error) => (machine.all_settings().ok(), Some(error.cause.to_string())),
        };
        let settings = match in_force {
            Some(all) => self.with_confirmed_folders(machine, ProjectSettings::of(&all)),
            None => self.settings.clone(),
        };
        let changed = settings != self.settings || error != self.settings_error;
        (self.settings, self.settings_error) = (settings, error);
        changed
    }

    /// Gives each confirmation in `settings` the folders that it covers.
    fn with_confirmed_folders(&self, machine: &crate::Machine, settings: ProjectSettings) -> ProjectSettings {
        let shown = |name: &str| {
            let all =
                projects(files_of(&self.roots), &self.memory, &settings.clone().with_confirmed_folders(|_| Vec::new()));
            all.iter().flat_map(|project| project.folders_if_called(name)).collect()
        };
        let roots: Vec<_> = self.roots.iter().map(|root| root.path.to_string_lossy()).collect();
        confirmations::pin(machine.state_folder(), &roots.join("\n"), settings.clone(), shown)
    }

    /// Reads what has changed, and drops the reports that this outdates.
    fn catch_up(&mut self, calendar: &Calendar) {
        if let Some(earlier) = self.calendar.replace(calendar.clone()).filter(|earlier| earlier != calendar) {
            self.views.clear();
            // A record that was from the future may no longer be.
            self.roots.iter_mut().for_each(|root| {
                root.sources.retain(|_, source| calendar.follows(&earlier) && source.tally.problems().1 == 0)
            });
        }
        let mut changed = self.roots.iter_mut().fold(false, |changed, root| root.scan(calendar) | changed);
        self.read_stale_files(calendar);
        let folders =
            self.roots.iter().flat_map(|root| root.sources.values()).flat_map(|source| source.tally.folders());
        let memory = memory::recall(self.machine.as_ref().map(crate::Machine::state_folder), folders);
        if changed || memory != self.memory {
            self.roots.iter_mut().flat_map(|root| root.sources.values_mut()).for_each(|source| source.follow(&memory));
            self.read_stale_files(calendar);
            (self.memory, changed) = (memory, true);
        }
        changed |= self.read_settings();
        if let Some((folder, files)) = self
            .agents
            .as_ref()
            .map(|folder| (folder, drift::stamps(folder)))
            .filter(|(_, files)| *files != self.agent_files)
        {
            let drift = read_drift(folder, Drift::THRESHOLD, &mut Vec::new());
            self.drift_error = drift.as_ref().err().and_then(|error| drift::cause(folder, error));
            (self.drift, self.agent_files, changed) = (drift.ok(), files, true);
        }
        self.views.values_mut().filter(|_| changed).for_each(|view| view.report = None);
    }

    fn report(&mut self, member: Option<&str>, calendar: &Calendar) -> Arc<Report> {
        self.catch_up(calendar);
        let view = self.views.entry(member.map(str::to_owned)).or_default();
        if let Some(report) = &view.report {
            return report.clone();
        }
        let projects = projects(files_of(&self.roots), &self.memory, &self.settings).into_iter().filter_map(
            |project| match member {
                Some(member) => project.of_member(member),
                None => Some(project),
            },
        );
        let mut made: Vec<_> =
            projects.map(|project| (view.projects.remove(&project.fingerprint()), project)).collect();
        let stale = made.iter_mut().filter(|(report, _)| report.is_none()).collect();
        in_parallel(stale, |(report, project)| *report = Some(Arc::new(ProjectReport::of(project, calendar))));
        let reports = made.iter().filter_map(|(report, _)| report.clone());
        view.projects =
            made.iter().filter_map(|(report, project)| Some((project.fingerprint(), report.clone()?))).collect();

        let roots = (1..).zip(&self.roots).filter(|(_, root)| member.is_none() || root.member.as_deref() == member);
        let failures = roots.filter_map(|(number, root)| {
            let name = root.member.as_ref().map_or(format!("(root {number})"), |member| format!("({member}'s root)"));
            Some(Arc::new(ProjectReport::unreadable(&name, failure(root)?, calendar)))
        });
        let members: std::collections::BTreeSet<_> = self.roots.iter().filter_map(|root| root.member.clone()).collect();
        let report = Report::new(failures.chain(reports).collect(), calendar)
            .with_drift_error(self.drift_error.clone())
            .with_settings_error(self.settings_error.clone())
            .with_settings_file(self.machine.as_ref().map(settings_file_name));
        view.report
            .insert(Arc::new(report.with_members(members.into_iter().collect(), member).with_drift(self.drift.clone())))
            .clone()
    }
}

fn files_of(roots: &[Root]) -> impl Iterator<Item = RecordsFile<'_>> {
    roots.iter().flat_map(|root| {
        root.sources.iter().map(|(folder, source)| {
            RecordsFile::new(folder, &source.tally)
                .with_root(&root.name, root.member.as_deref())
                .with_number(source.read)
        })
    })
}

/// The user's settings, named without a whole path.
fn settings_file_name(machine: &crate::Machine) -> String {
    match machine.config_file().strip_prefix(env::home_dir().unwrap_or_default()) {
        Ok(in_home) if in_home.is_relative() => format!("~/{}", in_home.display()),
        _ => "$XDG_CONFIG_HOME/mow/config.json".to_owned(),
    }
}

fn failure(root: &Root) -> Option<Problem> {
    root.failure.map(|kind| Problem::new(format!("the folder cannot be read: {kind}")))
}
