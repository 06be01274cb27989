//! The checkout that an agent works in.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The checkout that a session started in.
///
/// ```
/// use std::path::Path;
/// use mow_core::{Fleet, Timestamp, fleet::{Host, Place}};
///
/// // An agent in a worktree is named after that, and belongs to the main checkout's project.
/// let place = Place::new("shop", Path::new("/src/fix-login")).with_worktree(Some("fix-login")).with_root(Path::new("/src/shop"));
/// let report = Host::Claude.report(r#"{"hook_event_name": "SessionStart", "session_id": "s1"}"#)?.unwrap().with_place(place);
/// let fleet = Fleet::from_reports([(&report, Timestamp::UNIX_EPOCH)], Timestamp::UNIX_EPOCH);
/// assert_eq!(fleet.find("fix-login")?.place().project(), "shop");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    project: String,
    folder: PathBuf,
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<PathBuf>,
}

/// A path as JSON can hold it.
fn lossy(path: &Path) -> PathBuf {
    path.to_string_lossy().into_owned().into()
}

impl Place {
    /// Returns a folder of the project with this name.
    pub fn new(project: &str, folder: &Path) -> Self {
        Self { project: project.to_owned(), folder: lossy(folder), ..Self::default() }
    }

    /// Says that the folder is a linked worktree with this name.
    #[must_use]
    #[doc(hidden)]
    pub fn with_worktree(self, name: Option<&str>) -> Self {
        Self { worktree: name.map(str::to_owned), ..self }
    }

    /// Names the folder that has, or would have, the project's `.planning/`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_root(self, root: &Path) -> Self {
        Self { root: Some(lossy(root)).filter(|root| *root != self.folder), ..self }
    }

    /// Names git's `HEAD` file, which tells the branch.
    #[must_use]
    #[doc(hidden)]
    pub fn with_head(self, head: Option<&Path>) -> Self {
        Self { head: head.map(lossy), ..self }
    }

    /// Returns the repository's name, which is the same for all its worktrees.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// Returns the checkout; outside any repository, the folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the name of the linked worktree.
    #[doc(hidden)]
    pub fn worktree(&self) -> Option<&str> {
        self.worktree.as_deref()
    }

    /// Returns the folder that has, or would have, the project's `.planning/`.
    #[doc(hidden)]
    pub fn root(&self) -> &Path {
        self.root.as_deref().unwrap_or(&self.folder)
    }

    /// Git's `HEAD` file.
    #[doc(hidden)]
    pub fn head(&self) -> Option<&Path> {
        self.head.as_deref()
    }
}
