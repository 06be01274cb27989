//! The `mow` binary, run as real processes on real files and in a real terminal emulator.
#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod agents;
mod attention;
mod background;
mod coming_and_going;
mod commands;
mod dashboard;
mod decide;
mod delivery;
mod diagnostics;
mod durability;
mod editor;
mod ended;
mod follow;
mod hosts;
mod jump;
mod kimi_setup;
mod machines;
mod manual;
mod own_terminals;
mod ownership;
mod planning;
mod problems;
mod processes;
mod queue;
mod real_day;
mod released;
mod released_board;
mod released_records;
mod released_routes;
mod remembering;
mod reviews;
mod sandbox;
mod senders;
mod server;
mod setup;
mod squad;
mod team;
mod terminal;
mod terminals;
mod watch;
mod watch_all;
mod web_routes;
