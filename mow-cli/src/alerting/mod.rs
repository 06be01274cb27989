//! The routes by which the person is told of an alert.

#[cfg(feature = "screen")]
mod command;
mod desktop;
#[cfg(feature = "screen")]
mod routes;

pub(crate) use desktop::{Way, Ways};
#[cfg(feature = "screen")]
pub(crate) use {command::Exec, routes::Routes};
