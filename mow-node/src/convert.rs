//! JavaScript's values as Rust's, and Rust's errors as JavaScript's.

use std::{fmt::Display, io::ErrorKind, ops::RangeInclusive};

use mow_core::{PhaseId, json::Json};
use mow_render::{MAX_WIDTH, clean};
use mow_store::Machine;
use napi_derive::napi;

/// The status becomes the error's `code`.
pub type Code = &'static str;

/// A result as JSON or text, with what was odd on the way.
#[napi(object)]
#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub warnings: Vec<String>,
}

impl Reply {
    pub fn new(text: impl ToString, warnings: &[impl Display]) -> Self {
        let warnings = warnings.iter().map(|warning| clean(&warning.to_string()).into_owned()).collect();
        Self { text: text.to_string(), warnings }
    }
}

pub fn invalid(name: &str, cause: impl Display) -> napi::Error<Code> {
    napi::Error::new("ERR_INVALID_ARG_VALUE", format!("{name}: {cause}"))
}

pub fn failed(error: mow_store::Error) -> napi::Error<Code> {
    let code = match error.kind() {
        ErrorKind::TimedOut => "ERR_MOW_LOCKED",
        ErrorKind::FileTooLarge => "ERR_MOW_LIMIT",
        _ => "ERR_MOW_FILE",
    };
    napi::Error::new(code, error.to_string())
}

/// Numbers cross as `f64`, since napi would wrap a negative or NaN integer.
pub fn whole(name: &str, value: f64, range: RangeInclusive<usize>) -> napi::Result<usize, Code> {
    let whole = Some(value as usize).filter(|whole| *whole as f64 == value && range.contains(whole));
    let message = || format!("{name} must be a whole number from {} to {}, not {value}", range.start(), range.end());
    whole.ok_or_else(|| napi::Error::new("ERR_OUT_OF_RANGE", message()))
}

pub fn width(value: Option<f64>) -> napi::Result<usize, Code> {
    value.map_or_else(|| Ok(mow_cli::default_width()), |value| whole("width", value, 1..=MAX_WIDTH))
}

pub fn color(name: &str, value: f64) -> napi::Result<u8, Code> {
    whole(name, value, 0..=255).map(|code| code as u8)
}

pub fn phase(text: &str) -> napi::Result<PhaseId, Code> {
    text.parse().map_err(|error| invalid("phase", error))
}

pub fn json(name: &str, text: &str) -> napi::Result<Json, Code> {
    Json::parse(text).map_err(|problem| invalid(name, problem.reason()))
}

/// Returns the machine whose files are under `home`, or else the user's own.
pub fn machine(home: Option<&str>) -> Machine {
    home.map_or_else(Machine::from_env, |home| Machine::in_home(home.as_ref()))
}
