//! The `mow` binary, run as real processes on real files and in a real terminal emulator.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod commands;
mod dashboard;
mod durability;
mod hosts;
mod sandbox;
mod terminal;
mod watch;
