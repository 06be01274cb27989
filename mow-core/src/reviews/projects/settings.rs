//! `same_projects` and `separate_projects`.

use crate::json::Json;

/// What the person has said about which projects are one.
///
/// ```
/// use mow_core::{json::Json, reviews::ProjectSettings};
///
/// let at_the_top = ProjectSettings::of(&Json::parse(r#"{"same_projects": [["shop", "fork"]]}"#)?);
/// let below = ProjectSettings::of(&Json::parse(r#"{"feedback": {"same_projects": [["shop", "fork"]]}}"#)?);
/// assert!(at_the_top == below && below != ProjectSettings::default());
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct ProjectSettings {
    pub(super) same: Vec<Vec<String>>,
    separate: Vec<String>,
}

impl ProjectSettings {
    /// Reads `same_projects` and `separate_projects` in the user's own settings, at the top or under `feedback`.
    pub fn of(settings: &Json) -> Self {
        let items = |key| {
            let lists = [Some(settings), settings.get("feedback")].into_iter().filter_map(move |it| it?.get(key));
            lists.flat_map(Json::items)
        };
        let word = |item: &Json| item.to_text().trim().to_owned();
        let mut same: Vec<Vec<_>> =
            items("same_projects").map(|group| group.items().iter().map(word).collect()).collect();
        // One group may be written without the list around it.
        same.push(items("same_projects").filter(|item| item.as_str().is_some()).map(word).collect());
        same.retain(|group| !group.is_empty());
        Self { same, separate: items("separate_projects").map(word).collect() }
    }

    /// Returns whether `separate_projects` lists this name or folder.
    pub(super) fn parts(&self, word: &str) -> bool {
        self.separate.iter().any(|listed| listed.eq_ignore_ascii_case(word))
    }

    /// Returns whether `same_projects` lists this folder.
    pub(super) fn joins(&self, folder: &str) -> bool {
        self.same.iter().any(|group| group.iter().skip(1).any(|listed| listed == folder))
    }

    /// Returns each name that makes a group by itself. Such a group confirms what was shown under that name when it was written.
    pub fn confirmed_names(&self) -> Vec<String> {
        self.same.iter().filter(|group| group.len() == 1).flatten().cloned().collect()
    }

    /// Gives each group of one name the folders that `folders_of` says it covers, and drops it if there are none.
    #[must_use]
    pub fn with_confirmed_folders(mut self, folders_of: impl Fn(&str) -> Vec<String>) -> Self {
        for group in self.same.iter_mut().filter(|group| group.len() == 1) {
            group.extend(folders_of(&group[0]));
        }
        self.same.retain(|group| group.len() > 1);
        self
    }
}
