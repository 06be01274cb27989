//! Other machines. mow runs itself over there, through a command that the person already has, and reads the list.

mod act;
mod call;
mod connection;
mod detached;
mod error;
mod link;
mod other_machines;
mod ssh;

pub(super) use act::{Act, FarAgent, Reply};
pub use connection::Connection;
pub(super) use error::LinkError;
pub(super) use link::Link;
pub(super) use other_machines::OtherMachines;
