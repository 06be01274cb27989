//! A repository, as git or a record tells of it.

use serde::{Deserialize, Serialize};

use crate::{reviews::last_part, text::stable_hash};

/// A repository, which is the same for all its worktrees and their subfolders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Repository {
    path: String,
    remote: Option<String>,
    /// The hash of its `origin`, by which a clone that has no `upstream` knows it.
    pub(super) origin: Option<String>,
    /// What tells it from every other repository on its machine, and stays when it moves.
    pub(super) mark: Option<u64>,
}

/// Returns one spelling for every spelling of a remote: with any scheme and user, or as `user@host:path`.
fn plain(url: &str) -> String {
    let address = url.trim().split_once("://").map_or(url.trim(), |(_, rest)| rest);
    let address = address.rsplit_once('@').map_or(address, |(_, rest)| rest);
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let has_port = |(_, port): &(&str, &str)| url.contains("://") && port.parse::<u16>().is_ok();
    let host = host.split_once(':').filter(has_port).map_or(host, |(name, _)| name);
    let address = format!("{host}/{path}").replace(':', "/").to_lowercase();
    address.trim_end_matches('/').trim_end_matches(".git").to_owned()
}

fn hash(address: &str) -> String {
    format!("{:016x}", stable_hash(address.as_bytes()))
}

impl Repository {
    /// Returns the one whose main checkout, or bare folder, is at `path`. `url` is that of its remote, of which only a hash is kept.
    pub fn new(path: &str, url: Option<&str>) -> Self {
        Self::noted(path, url.map(|url| hash(&plain(url))).as_deref())
    }

    /// Returns one that has both remotes. A fork has its upstream's name, and is that project. A product that was made from a template has another.
    pub fn with_upstream(path: &str, origin: &str, upstream: &str) -> Self {
        let (origin, upstream) = (plain(origin), plain(upstream));
        let name = last_part(&origin);
        let remote = if name == last_part(&upstream) { hash(&upstream) } else { hash(&format!("{upstream} {name}")) };
        Self { origin: Some(hash(&origin)), ..Self::noted(path, Some(&remote)) }
    }

    /// Gives it what tells it from every other repository on this machine, wherever it moves.
    #[must_use]
    pub fn with_mark(self, mark: Option<u64>) -> Self {
        Self { mark, ..self }
    }

    pub(in crate::reviews) fn noted(path: &str, remote: Option<&str>) -> Self {
        Self { path: path.to_owned(), remote: remote.map(str::to_owned), origin: None, mark: None }
    }

    pub(in crate::reviews) fn path(&self) -> &str {
        &self.path
    }

    pub(in crate::reviews) fn remote(&self) -> Option<&str> {
        self.remote.as_deref()
    }
}
