//! What keeps a host from running hooks that are installed.

use std::path::{Path, PathBuf};

use super::{adapter::Hookup, document};
use crate::{fleet::Host, json::Json};

/// Something in a host's settings that keeps mow's hooks from running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// What is wrong, with the key and the file.
    pub problem: String,
    /// What the person can do about it. With none, it is only a caution, which does not hold everywhere.
    pub fix: Option<String>,
    /// It is so after every set-up, until the person has taken the next step that set-up names.
    pub is_next_step: bool,
}

impl Obstacle {
    pub(super) fn new(problem: String, fix: &str) -> Self {
        Self { problem, fix: Some(fix.to_owned()), is_next_step: false }
    }

    pub(super) fn caution(problem: &str) -> Self {
        Self { problem: problem.to_owned(), fix: None, is_next_step: false }
    }

    /// A switch that turns hooks off.
    pub(super) fn setting(key: &str, value: &str, file: &Path) -> Self {
        Self::new(
            format!("{key} is {value} in {}, so no hook runs", file.display()),
            &format!("remove {key} from that file"),
        )
    }
}

/// A way to read a host's settings.
pub struct Settings<'a> {
    /// The host's settings folder.
    pub folder: &'a Path,
    /// The checkout that the person is in.
    pub project: Option<&'a Path>,
    /// Gives a file's text, which is empty if there is none.
    pub read: &'a dyn Fn(&Path) -> String,
}

impl std::fmt::Debug for Settings<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings").field("folder", &self.folder).field("project", &self.project).finish_non_exhaustive()
    }
}

impl Settings<'_> {
    pub(super) fn in_folder(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(super) fn in_project(&self, name: &str) -> Option<PathBuf> {
        self.project.map(|project| project.join(name))
    }

    pub(super) fn text(&self, path: &Path) -> String {
        (self.read)(path)
    }

    pub(super) fn json(&self, path: &Path) -> Json {
        document::value(&self.text(path))
    }

    /// All that keeps `host` from running the hooks in the file at `hooked`.
    pub fn obstacles(&self, host: Host, hooked: &Path) -> Vec<Obstacle> {
        let Some(setup) = host.adapter().map(|adapter| &adapter.setup) else { return Vec::new() };
        let mut obstacles = (setup.obstacles)(self);
        if matches!(setup.hookup, Hookup::Hooks { .. }) && has_two_hooks_keys(&self.text(hooked)) {
            let problem = format!("{} has a second \"hooks\" key, and the host reads only one", hooked.display());
            obstacles.insert(0, Obstacle::new(problem, "merge the two into one"));
        }
        obstacles
    }
}

fn has_two_hooks_keys(text: &str) -> bool {
    let Ok((_root, settings)) = document::parse(text, true) else { return false };
    let names = settings.properties().into_iter().filter_map(|property| property.name()?.decoded_value().ok());
    names.filter(|name| name == "hooks").count() > 1
}

impl Host {
    /// The obstacle of a host that is too old, from what its `--version` printed.
    #[doc(hidden)]
    pub fn version_obstacle(self, printed: &str) -> Option<Obstacle> {
        let numbers =
            |version: &str| version.split('.').map(|number| number.parse().ok()).collect::<Option<Vec<u64>>>();
        let oldest = self.adapter()?.setup.oldest_version;
        let mut candidates =
            printed.split(|c: char| !c.is_ascii_digit() && c != '.').map(|word| word.trim_matches('.'));
        let version = candidates.find(|word| numbers(word).is_some_and(|numbers| numbers.len() == 3))?;
        // A build from source calls itself 0.0.0.
        let is_too_old = version != "0.0.0" && numbers(version) < numbers(oldest);
        let problem = || format!("version {version} is too old for mow's hooks, which need {oldest} or later");
        is_too_old.then(|| Obstacle::new(problem(), &format!("update {}", self.title())))
    }
}
