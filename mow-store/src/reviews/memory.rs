//! Remembers which repository each checkout belongs to, in one small file for each path.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use log::debug;
use mow_core::{
    Timestamp,
    reviews::{Memory, PathHistory, Repository, upwards},
    text::stable_hash,
};

use crate::{Machine, git, machine::Record};

/// A checkout that stands on the disk now.
struct Sight {
    top: PathBuf,
    repository: Repository,
    made: Option<Timestamp>,
}

/// Returns the checkout that `folder` is in. One that is the whole home folder holds no projects together.
fn look(folder: &Path) -> Option<Sight> {
    let real = fs::canonicalize(Some(folder).filter(|folder| folder.is_absolute())?).ok()?;
    let found = git::Repository::around(&real)?;
    if std::env::home_dir().is_some_and(|home| home == found.checkout) && found.checkout != folder {
        return None;
    }
    let home = found.home().to_string_lossy();
    let repository = match found.remotes() {
        (Some(origin), Some(upstream)) => Repository::with_upstream(&home, &origin, &upstream),
        (origin, upstream) => Repository::new(&home, upstream.or(origin).as_deref()),
    };
    // A record names its folder as its writer did, which may be through a link.
    let depth = real.strip_prefix(&found.checkout).map_or(0, |inside| inside.iter().count());
    let is_the_top = |top: &&Path| fs::canonicalize(top).is_ok_and(|real| real == found.checkout);
    let top = folder.ancestors().nth(depth).filter(is_the_top).unwrap_or(folder).to_owned();
    Some(Sight { top, repository: repository.with_mark(found.mark()), made: found.made() })
}

/// Returns the repository that a folder is in, if the folder exists.
#[doc(hidden)]
pub fn repository_of(folder: &Path) -> Option<Repository> {
    Some(look(folder)?.repository)
}

fn record_of(state: &Path, path: &str) -> Record {
    Record::new(state.join("checkouts").join(format!("{:016x}", stable_hash(path.as_bytes()))))
}

fn save(state: &Path, sight: &Sight, now: Timestamp) {
    let see = |history: &mut PathHistory| {
        history.see(sight.repository.clone(), sight.made, now);
    };
    if let Err(error) = record_of(state, &sight.top.to_string_lossy()).change_json(see) {
        debug!("A checkout is not remembered: {error}.");
    }
}

impl Machine {
    /// Returns the main checkout of each repository that is remembered.
    #[doc(hidden)]
    pub fn remembered_repositories(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.state_folder().join("checkouts")).into_iter().flatten().flatten();
        let histories = files.filter_map(|file| Record::new(file.path()).json::<PathHistory>());
        histories.flat_map(|history| Vec::from_iter(history.homes().map(PathBuf::from))).collect()
    }

    /// Remembers which repository `folder` belongs to now, so that its reviews stay with that when the folder has gone.
    #[doc(hidden)]
    pub fn remember_checkout(&self, folder: &Path) {
        if let Some(sight) = look(folder) {
            save(self.state_folder(), &sight, Timestamp::now());
        }
    }
}

/// Gathers what is known of some folders, and remembers what is new.
struct Recall<'a> {
    /// The state folder. With none, nothing is remembered.
    state: Option<&'a Path>,
    /// The history of each path that has been asked about, and whether its last checkout stands there now.
    histories: BTreeMap<String, (PathHistory, bool)>,
}

impl Recall<'_> {
    fn history(&mut self, path: &str) -> &mut (PathHistory, bool) {
        let read = || (self.state.and_then(|state| record_of(state, path).json()).unwrap_or_default(), false);
        self.histories.entry(path.to_owned()).or_insert_with(read)
    }

    /// Looks at the checkout around `folder`, and says whether there is one. A sight is saved if it is new, or covers a further record.
    fn look_at(&mut self, folder: &str, last_record: Option<Timestamp>) -> bool {
        let Some(sight) = upwards(folder).map(Path::new).find(|path| path.exists()).and_then(look) else {
            return false;
        };
        let (state, now) = (self.state, Timestamp::now());
        let (history, is_present) = self.history(&sight.top.to_string_lossy());
        let covers_a_record = last_record.is_some_and(|at| at <= now && Some(at) > history.last_seen());
        let is_new = covers_a_record || history.clone().see(sight.repository.clone(), sight.made, now);
        if is_new {
            history.see(sight.repository.clone(), sight.made, now);
            state.inspect(|state| save(state, &sight, now));
        }
        *is_present = true;
        true
    }
}

/// Returns what is known of these folders, each of which comes with the time of its latest record.
pub(super) fn recall<'a>(state: Option<&Path>, folders: impl Iterator<Item = (&'a str, Option<Timestamp>)>) -> Memory {
    let (mut recall, mut memory) = (Recall { state, histories: BTreeMap::new() }, Memory::default());
    for (folder, last_record) in folders {
        if !recall.look_at(folder, last_record) && Path::new(folder).exists() {
            memory.add_plain_folder(folder);
        }
        upwards(folder).find(|path| recall.history(path).0.last_seen().is_some());
    }
    // A worktree that has gone follows its repository to a new remote.
    let homes: std::collections::BTreeSet<_> =
        recall.histories.values().flat_map(|(history, _)| history.homes()).map(str::to_owned).collect();
    for home in homes {
        if !recall.history(&home).1 && Path::new(&home).exists() {
            recall.look_at(&home, None);
        }
    }
    for (path, (history, is_present)) in recall.histories {
        memory.add(&path, history, is_present);
    }
    memory
}
