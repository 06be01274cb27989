//! How each report changes a session: a fold.
//!
//! A report is applied in three steps. Each part of the session takes the facts that come with it, such as its process.
//! Then `turn` or `subagent` changes the state, and both leave calls and requests to `tools`. Last, each request that ended
//! becomes a wait, and `entries` says what goes into the log.

mod end;
mod entries;
mod fold;
mod sighting;
mod subagent;
mod tools;
mod turn;
