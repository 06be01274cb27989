//! What is kept of a session between its reports, how each report changes it, and how it is stored.

mod apply;
mod client;
mod hold;
mod identity;
mod merge;
mod outcome;
mod read_marks;
mod recent;
mod requests;
mod resume;
mod session;
mod short_ids;
mod spending;
mod stored;
mod streak;
mod subagents;
mod successor;
mod task;
mod team;
mod times;
mod turn;
mod update;
mod wait;
mod work;

pub(crate) use hold::{ALERT_HOLD, LONGEST_HOLD};
pub(crate) use identity::FOUND_MARK;
pub(crate) use identity::numbered;
pub(crate) use merge::{Merged, Surroundings, merge};
pub(crate) use outcome::{OUTCOME_KEPT, Outcome, least_serial};
pub(crate) use requests::Open;
pub use session::Session;
pub use stored::Unreadable;
pub(crate) use team::TEAM_LAG;
pub(crate) use turn::{Circumstance, TurnState};
pub use wait::Wait;
pub use work::{Todo, Work};
