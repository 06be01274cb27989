//! The native half of `mow-node`: type conversion, and nothing else.
//!
//! `api.js` is the public API. It passes objects as JSON or as plain arguments, which is faster than
//! reading their properties from here.
#![allow(unsafe_code, missing_docs, reason = "napi generates unsafe, undocumented glue")]

pub mod board;
pub mod convert;
pub mod deliver;
pub mod fleet;
pub mod render;
pub mod reviews;
pub mod team;
pub mod watch;

use napi_derive::napi;

#[napi(catch_unwind)]
pub fn handles(argv: Vec<String>) -> bool {
    mow_cli::handles(&argv)
}

#[napi(catch_unwind)]
pub fn run(argv: Vec<String>) -> u32 {
    mow_cli::run(&argv, &mut mow_cli::Context::from_process()).into()
}
