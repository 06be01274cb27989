//! The commands of `mow`, shared by the binary and the Node binding so that they cannot drift.
//!
//! **This API is internal** and may change in any release. Programs should use `mow-core`,
//! `mow-render` and `mow-store`.
//!
//! ```
//! let argv = ["format", "progress", "--percent", "40"].map(String::from);
//! assert!(mow_cli::handles(&argv));
//! assert_eq!(mow_cli::run(&argv, &mut mow_cli::Context::from_process()), 0);
//! ```
#![forbid(unsafe_code)]

mod alerting;
mod args;
mod commands;
mod context;
mod diagnostics;
mod failure;
#[cfg(feature = "screen")]
mod live;
mod options;
mod stdin;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use commands::report::Statement;
pub use context::{Context, color_level, default_width};
use failure::Failure;

const RAW: &str = "--raw";

fn first_word(argv: &[String]) -> Option<&str> {
    argv.iter().map(String::as_str).find(|arg| *arg != RAW)
}

/// Whether the arguments are one of the four command groups that `mow-tools.cjs` hands over.
#[doc(hidden)]
pub fn handles(argv: &[String]) -> bool {
    matches!(first_word(argv), Some("format" | "message" | "chat-log" | "dashboard"))
}

/// Runs one command, and returns its exit code. `argv` does not hold the program's name.
pub fn run(argv: &[String], context: &mut Context) -> u8 {
    diagnostics::start();
    context.raw = argv.iter().any(|arg| arg == RAW);
    let words: Vec<_> = argv.iter().map(String::as_str).filter(|arg| *arg != RAW).collect();
    let outcome = catch_unwind(AssertUnwindSafe(|| args::parse_and_run(&words, context)));
    let outcome = outcome.unwrap_or_else(|panic| Err(Failure::from_panic(&*panic)));
    context.flush_warnings();
    let code = match outcome {
        Ok(()) | Err(Failure::ClosedPipe | Failure::HelpWanted(_)) => 0,
        Err(Failure::Exit(code)) => code,
        Err(Failure::Message(message)) => {
            context.complain("Error", &message);
            // There, 1 says that something has drifted.
            if words.starts_with(&["reviews", "drift"]) { 2 } else { 1 }
        }
    };
    // Any other code would show the agent an error, or block it.
    if first_word(argv) == Some("hook") { 0 } else { code }
}
