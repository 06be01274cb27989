//! A repository, as git or a record tells of it.

use crate::text::stable_hash;

/// A repository, which is the same for all its worktrees and their subfolders.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Repository {
    path: String,
    remote: Option<String>,
}

impl Repository {
    /// Returns the one whose main checkout, or bare folder, is at `path`. `url` is that of its remote, of which only a hash is kept.
    pub fn new(path: &str, url: Option<&str>) -> Self {
        // Every spelling of one remote: with any scheme and user, or as `user@host:path`.
        let plain = |url: &str| {
            let address = url.trim().split_once("://").map_or(url.trim(), |(_, rest)| rest);
            let address = address.rsplit_once('@').map_or(address, |(_, rest)| rest);
            let (host, path) = address.split_once('/').unwrap_or((address, ""));
            let has_port = |(_, port): &(&str, &str)| url.contains("://") && port.parse::<u16>().is_ok();
            let host = host.split_once(':').filter(has_port).map_or(host, |(name, _)| name);
            let address = format!("{host}/{path}").replace(':', "/").to_lowercase();
            format!("{:016x}", stable_hash(address.trim_end_matches('/').trim_end_matches(".git").as_bytes()))
        };
        Self::noted(path, url.map(plain).as_deref())
    }

    pub(in crate::reviews) fn noted(path: &str, remote: Option<&str>) -> Self {
        Self { path: path.to_owned(), remote: remote.map(str::to_owned) }
    }

    pub(in crate::reviews) fn path(&self) -> &str {
        &self.path
    }

    pub(in crate::reviews) fn remote(&self) -> Option<&str> {
        self.remote.as_deref()
    }
}
