//! The routes that come with mow.

#[cfg(all(feature = "dbus", target_os = "linux"))]
mod bus;
mod chat;
mod command;
mod curl;
mod desktop;
mod notifiers;
mod saved;
#[cfg_attr(not(all(feature = "dbus", target_os = "linux")), path = "no_service.rs")]
mod service;
mod sound;
mod web;

pub use crate::machine::routes_file::{SavedRoute, Service};
pub use command::Exec;
pub use desktop::{Desktop, advice_on_clicks, notifier_name};
pub use saved::SavedRoutes;
pub use sound::Sound;

pub use crate::{
    delivery::Sharing,
    notifier::{NO_DESKTOP, OSASCRIPT},
};
