//! All that the core asks of the files in which a writer keeps sessions.

use jiff::Timestamp;

use crate::agents::{
    hosts::adapter::StoredSessions,
    list::EndedAgent,
    log::Entry,
    reports::Host,
    sessions::{Session, Wait},
    system::Process,
};

/// A session's file, which no other writer can change until this is used up or dropped.
pub trait SessionLock {
    /// Why the file cannot be changed.
    type Error;

    /// What the file holds. It is `None` if the file is new or damaged.
    fn session(&self) -> Option<&Session>;
    /// Replaces what it holds.
    fn save(self, session: &Session) -> Result<(), Self::Error>;
    /// Removes the file.
    fn remove(self) -> Result<(), Self::Error>;
}

/// The sessions and the records of one user. It only keeps them, and the core decides what goes in.
pub trait Store: StoredSessions {
    /// Why a file cannot be changed.
    type Error;
    /// A locked session's file.
    type Lock: SessionLock<Error = Self::Error>;

    /// Locks the file of the agent with this id, which is made if it is missing.
    fn lock(&self, id: &str) -> Result<Self::Lock, Self::Error>;
    /// Keeps a text beside the session with this id, in place of any of that name. It goes when the session's file does.
    fn keep(&self, id: &str, name: &str, text: &str) -> Result<(), Self::Error>;

    /// The text that is kept under that name.
    fn kept(&self, id: &str, name: &str) -> Option<String>;

    /// Removes that text, as far as it can be removed.
    fn discard(&self, id: &str, name: &str);

    /// When the session with this id ended, if that was lately.
    fn ended(&self, id: &str) -> Option<Timestamp>;
    /// Notes that a session has ended.
    fn note_end(&self, host: Host, id: &str, now: Timestamp) -> Result<(), Self::Error>;
    /// The number that a session holds among the agents called `name`: that of its process, else its own, else one that is free.
    fn claim_number(
        &self,
        name: &str,
        process: Option<Process>,
        id: &str,
        now: Timestamp,
    ) -> Result<usize, Self::Error>;
    /// Gives `new` the mute, the name and the texts of `old`, and the number that `old` held of a name.
    fn pass_on(&self, old: &Session, new: &Session, number: Option<(&str, usize)>) -> Result<(), Self::Error>;

    /// Adds to the record of waits.
    fn record_waits(&self, waits: &[Wait], now: Timestamp) -> Result<(), Self::Error>;
    /// Adds to the record of sessions that can be resumed.
    fn record_end(&self, end: &EndedAgent, now: Timestamp) -> Result<(), Self::Error>;

    /// Adds to the log.
    fn add_to_log(&self, entries: &[Entry], now: Timestamp) -> Result<(), Self::Error>;
    /// Does the housekeeping that comes once for each session, after its first hook.
    fn note_first_report(&self, session: &Session, now: Timestamp) -> Result<(), Self::Error>;
}
