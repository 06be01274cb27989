//! The `mow` binary.
#![forbid(unsafe_code)]

use std::process::ExitCode;

fn main() -> ExitCode {
    // `run` reports a panic itself, in one line, once the terminal has been restored.
    std::panic::set_hook(Box::new(|_| {}));
    let argv: Vec<_> = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    mow_cli::run(&argv, &mut mow_cli::Context::from_process()).into()
}
