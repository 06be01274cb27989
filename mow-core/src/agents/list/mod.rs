//! The list of agents: a row for each client, their order, their names and mutes, and the list's JSON.

mod actions;
mod agent;
mod clients;
mod conflicts;
mod details;
mod ended;
mod explanation;
mod facts;
mod far;
mod fleet;
mod health;
mod json;
mod machine_status;
mod mutes;
mod names;
mod outcome_entry;
mod outcomes;
mod pins;
mod renames;
mod row;
mod target;
mod teams;
mod twins;

pub use agent::{Agent, Conflict};
pub use details::{Details, LineCount, WholeRequest};
pub(crate) use ended::LeftOver;
pub use ended::{EndedAgent, EndedAgents};
pub use explanation::Explanation;
pub use fleet::Fleet;
pub(crate) use fleet::rotate_past_current;
pub use health::{Health, Pause, Trouble};
pub(crate) use json::Known;
pub use machine_status::{LinkState, MachineStatus};
pub use mutes::Mutes;
pub use outcomes::Cursor;
pub use renames::Renames;
