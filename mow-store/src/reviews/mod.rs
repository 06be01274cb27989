//! Finding and following the review records of every project on the machine.

mod source;

use std::{
    collections::BTreeMap,
    env, fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread,
};

use mow_core::{
    Problem,
    json::Json,
    reviews::{Calendar, ProjectReport, Report, project_folder},
    text::stable_hash,
};

use crate::{Error, file};
use source::Source;

/// Claude Code's own folder: `CLAUDE_CONFIG_DIR`, else `~/.claude`.
pub fn claude_folder() -> PathBuf {
    let told = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty());
    told.map_or_else(|| env::home_dir().unwrap_or_default().join(".claude"), PathBuf::from)
}

fn default_root() -> PathBuf {
    claude_folder().join("projects")
}

/// A path as a folder's name, in the spelling of the writers that change the most.
fn hyphenated(path: &str) -> String {
    path.replace(['/', '\\', ':', '.', '_'], "-")
}

/// Appends a [record](mow_core::reviews::new_record) to its folder's file under `root`, or under the default root.
/// Returns the file once the line is on the disk.
///
/// # Errors
///
/// When the file cannot be changed, or a limit is passed.
pub fn append_review(root: Option<&Path>, record: &Json) -> Result<PathBuf, Error> {
    let root = root.map_or_else(default_root, Path::to_owned);
    let cwd = record.text("cwd").unwrap_or_default();
    // Writers spell the folder in two ways, and one that exists is used.
    let plain = if cfg!(windows) { hyphenated(&cwd) } else { cwd.replace('/', "-") };
    let folder =
        [plain.clone(), hyphenated(&cwd)].into_iter().find(|folder| root.join(folder).is_dir()).unwrap_or(plain);
    let path = source::records_file(&root, &folder);
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::to("write", &path))?;
    file::append_line(&path, &record.to_string(), source::MAX_BYTES, file::Access::Shared)?;
    Ok(path)
}

/// The review records under some roots. After the first, a [refresh](Self::refresh) reads only what was added.
#[derive(Debug)]
pub struct Reviews {
    roots: Vec<Root>,
    last: Option<(Calendar, Arc<Report>)>,
}

#[derive(Debug)]
struct Root {
    path: PathBuf,
    /// It was named, so its absence is worth a warning.
    expected: bool,
    failure: Option<ErrorKind>,
    /// By project, then by folder.
    groups: BTreeMap<String, Group>,
}

/// The folders that spell one path: a project's, in either spelling, and its worktrees'.
#[derive(Debug, Default)]
struct Group {
    sources: BTreeMap<String, Source>,
    /// Empty when it must be made again.
    reports: Vec<Arc<ProjectReport>>,
}

impl Reviews {
    /// Follows these projects folders; with none, `projects` under [`claude_folder`].
    pub fn new(roots: impl IntoIterator<Item = PathBuf>) -> Self {
        let root = |path, expected| Root { path, expected, failure: None, groups: BTreeMap::new() };
        let mut unique: Vec<Root> = Vec::new();
        for path in roots.into_iter().map(|path| fs::canonicalize(&path).unwrap_or(path)) {
            if unique.iter().all(|root| root.path != path) {
                unique.push(root(path, true));
            }
        }
        unique.extend(unique.is_empty().then(|| root(default_root(), false)));
        Self { roots: unique, last: None }
    }

    /// The report for `calendar`'s day. While nothing has changed, it is the same `Arc`.
    pub fn refresh(&mut self, calendar: &Calendar) -> Arc<Report> {
        let last = self.last.take();
        if last.as_ref().is_some_and(|(earlier, _)| !calendar.follows(earlier)) {
            self.roots.iter_mut().for_each(|root| root.groups.clear());
        }
        let mut unchanged = last.filter(|(earlier, _)| earlier == calendar);
        let is_new_day = unchanged.is_none();
        for root in &mut self.roots {
            if root.scan(calendar) {
                unchanged = None;
            }
        }
        let report = unchanged.map(|(_, report)| report).unwrap_or_else(|| Arc::new(self.report(calendar, is_new_day)));
        self.last = Some((calendar.clone(), report.clone()));
        report
    }

    fn report(&mut self, calendar: &Calendar, is_new_day: bool) -> Report {
        let groups = self
            .roots
            .iter_mut()
            .flat_map(|Root { path, groups, .. }| groups.iter_mut().map(|(key, group)| (&**path, key, group)));
        let stale: Vec<_> = groups.filter(|(.., group)| is_new_day || group.reports.is_empty()).collect();
        let helpers =
            if stale.len() > 1 { thread::available_parallelism().map_or(1, usize::from).min(8) - 1 } else { 0 };
        let queue = Mutex::new(stale.into_iter());
        let next = || queue.lock().ok()?.next();
        let work = || std::iter::from_fn(next).for_each(|(root, key, group)| group.update(root, key, calendar));
        thread::scope(|scope| {
            // A helper that cannot start leaves its share to the others.
            (0..helpers).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });

        let failures = (1..).zip(&self.roots).filter_map(|(number, root)| {
            let problem = Problem::new(format!("the folder cannot be read: {}", root.failure?));
            Some(Arc::new(ProjectReport::unreadable(&format!("(root {number})"), problem, calendar)))
        });
        let projects =
            self.roots.iter().flat_map(|root| root.groups.values()).flat_map(|group| group.reports.iter().cloned());
        Report::new(failures.chain(projects).collect(), calendar)
    }
}

impl Root {
    /// Notes which files are new, changed or gone, and says whether any is.
    fn scan(&mut self, calendar: &Calendar) -> bool {
        let listed = file::list(&self.path).map_err(|error| error.kind());
        let absent = (self.expected && !self.path.is_dir()).then_some(ErrorKind::NotFound);
        let failure = listed.as_ref().err().copied().or(absent);
        let mut changed = std::mem::replace(&mut self.failure, failure) != failure;

        let folders = listed.unwrap_or_default().into_iter();
        let mut looks: BTreeMap<_, _> = folders
            .filter_map(|folder| source::look(&source::records_file(&self.path, &folder)).map(|look| (folder, look)))
            .collect();
        self.groups.retain(|_, Group { sources, reports }| {
            sources.retain(|folder, source| {
                let look = looks.remove(folder);
                if look != Some(source.look) {
                    (source.look, source.is_stale, changed) = (look.unwrap_or(source.look), true, true);
                    reports.clear();
                }
                look.is_some()
            });
            !sources.is_empty()
        });
        for (folder, look) in looks {
            let group = self.groups.entry(hyphenated(project_folder(&folder))).or_default();
            group.sources.insert(folder, Source::new(look, calendar));
            group.reports.clear();
            changed = true;
        }
        changed
    }
}

impl Group {
    fn update(&mut self, root: &Path, key: &str, calendar: &Calendar) {
        for (folder, source) in &mut self.sources {
            if std::mem::take(&mut source.is_stale) {
                source.catch_up(root, folder, calendar);
            }
        }
        // `my_app` and `my-app` spell one key. They stay two projects when their records show two paths.
        let mut sources: Vec<_> = self.sources.iter().collect();
        sources.sort_by_key(|(folder, _)| project_folder(folder).len() < folder.len());
        let mut projects: Vec<(Option<&str>, Vec<_>)> = Vec::new();
        for (_, Source { tally, .. }) in sources {
            let path = tally.project_path().get(..key.len()).filter(|path| hyphenated(path) == key);
            match projects.iter_mut().find(|(known, _)| known.is_none() || path.is_none() || *known == path) {
                Some((_, tallies)) => tallies.push(tally),
                None => projects.push((path, vec![tally])),
            }
        }
        let report = |(index, (_, tallies)): (usize, (_, Vec<_>))| {
            let id = stable_hash(format!("{}\0{key}\0{index}", root.display()).as_bytes());
            Arc::new(ProjectReport::new(&format!("{id:016x}"), tallies, calendar))
        };
        self.reports = projects.into_iter().enumerate().map(report).collect();
    }
}
