//! From an alert to the person. The [`Dispatcher`] gives each route a queue, and each queue a thread.

mod attempt;
mod board;
mod claim;
mod dispatcher;
mod fortune;
mod ledger;
mod options;
mod presence;
mod queue;
mod reading;
mod route;
mod shown;
mod status;

pub use dispatcher::Dispatcher;
pub use options::{RouteOptions, Sharing};
pub use route::{Deliver, Delivery, Notice, Standing};
pub use status::RouteStatus;

#[cfg(not(windows))]
pub(crate) use claim::DONE;
