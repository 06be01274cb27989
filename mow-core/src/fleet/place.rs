//! The checkout that an agent works in.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The checkout that a session started in.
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
    /// A folder of the project with this name.
    pub fn new(project: &str, folder: &Path) -> Self {
        Self { project: project.to_owned(), folder: lossy(folder), ..Self::default() }
    }

    /// Says that the folder is a linked worktree with this name.
    #[must_use]
    pub fn with_worktree(self, name: Option<&str>) -> Self {
        Self { worktree: name.map(str::to_owned), ..self }
    }

    /// Names the folder that has, or would have, the project's `.planning/`.
    #[must_use]
    pub fn with_root(self, root: &Path) -> Self {
        Self { root: Some(lossy(root)).filter(|root| *root != self.folder), ..self }
    }

    /// Names git's `HEAD` file, which tells the branch.
    #[must_use]
    pub fn with_head(self, head: Option<&Path>) -> Self {
        Self { head: head.map(lossy), ..self }
    }

    /// The repository's name, which is the same for all its worktrees.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// The checkout; outside any repository, the folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The name of the linked worktree.
    pub fn worktree(&self) -> Option<&str> {
        self.worktree.as_deref()
    }

    /// The folder that has, or would have, the project's `.planning/`.
    pub fn root(&self) -> &Path {
        self.root.as_deref().unwrap_or(&self.folder)
    }

    /// Git's `HEAD` file.
    pub fn head(&self) -> Option<&Path> {
        self.head.as_deref()
    }
}
