//! The `mow` binary, run as real processes on real files and in a real terminal emulator.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod commands;
mod dashboard;
mod durability;
mod hosts;
mod released;
mod reviews;
mod sandbox;
mod server;
mod team;
mod terminal;
mod watch;
