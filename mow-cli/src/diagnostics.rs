//! `MOW_LOG=debug` shows what the libraries do, on standard error or in the file that `MOW_LOG_FILE` names.

use std::{fs::File, io::Write};

use env_logger::{Builder, Target};
use mow_core::{Timestamp, fleet::mask};

use crate::context::env;

/// Turns the diagnostics on, if `MOW_LOG` asks for them. A program that has a logger of its own keeps it.
pub(crate) fn start() {
    let Some(filter) = env("MOW_LOG") else { return };
    let mut logger = Builder::new();
    logger.parse_filters(&filter).format(|out, record| {
        let message = record.args().to_string();
        writeln!(out, "{:.3} {} {}", Timestamp::now(), record.target(), mow_render::clean(&mask(&message)))
    });
    // A hook's standard error goes nowhere, and a board's is its screen.
    if let Some(file) = env("MOW_LOG_FILE").and_then(|path| open_private(&path)) {
        logger.target(Target::Pipe(Box::new(file)));
    }
    let _ = logger.try_init();
}

fn open_private(path: &str) -> Option<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).ok()
}
