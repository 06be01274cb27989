//! The shell command that brings a session back.

use super::session::Session;
use crate::agents::system::Role;

impl Session {
    /// Returns the command that resumes it in its folder, or attaches to it if its `worker_lives` in the background.
    /// There is none where that could start a fresh session.
    pub(crate) fn resume_command(&self, worker_lives: bool) -> Option<String> {
        let adapter = self.host().adapter()?;
        let id = self.identity.native_id();
        let is_a_plain_id = id.starts_with(|c: char| c.is_ascii_alphanumeric())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        // A headless run may have been told to keep no session, and only its lead can start a teammate.
        if !self.task.has_begun()
            || !is_a_plain_id
            || self.client.role() == Role::Headless
            || self.client.lead().is_some()
        {
            return None;
        }
        let mut command = format!("cd {} ", quoted(self.identity.start_folder()?)?);
        // A host keeps a worktree of its own inside the repository, and may remove it when the session ends.
        if let Some(place) =
            self.place().filter(|place| place.worktree().is_some() && place.folder().starts_with(place.root()))
        {
            command += &format!("2>/dev/null || cd {} ", quoted(place.root().to_str()?)?);
        }
        command += "&& ";
        if let Some(account) = self.client.origin().and_then(|origin| origin.account.as_deref()) {
            command += &format!("{}={} ", adapter.folder().variable, quoted(account)?);
        }
        let attach = adapter.process().viewers.as_ref().and_then(|viewers| viewers.attach).filter(|_| worker_lives);
        let arguments = match attach.zip(self.client.address()) {
            Some((attach, address)) => attach(id, address),
            None => [adapter.process().resume, &[id]].concat(),
        };
        let arguments: Option<Vec<_>> = arguments.into_iter().map(quoted).collect();
        Some(format!("{command}{} {}", self.host().name(), arguments?.join(" ")))
    }
}

/// A command is copied from the screen, so it cannot hold a character that does not show there.
fn quoted(word: &str) -> Option<String> {
    shlex::try_quote(word).ok().filter(|word| !word.contains(char::is_control)).map(Into::into)
}
