//! The inline functions of `mow-tools.cjs`.

use std::sync::LazyLock;

use mow_cli::color_level;
use mow_core::{Event, Percent, Pin, TimeZone, dashboard::RowState};
use mow_render::{ColorLevel, ProgressBar, SummaryRow};
use napi::Result;
use napi_derive::napi;

use crate::convert::{self, Code, color, invalid};

pub static ZONE: LazyLock<TimeZone> = LazyLock::new(mow_store::system_zone);

#[napi(catch_unwind, ts_return_type = "'none' | '16' | '256'")]
pub fn supports_color() -> &'static str {
    match color_level() {
        ColorLevel::None => "none",
        ColorLevel::Ansi16 => "16",
        _ => "256",
    }
}

#[napi(catch_unwind)]
pub fn colorize(text: String, fg: Option<f64>, bg: Option<f64>) -> Result<String, Code> {
    let (fg, bg) = (fg.map(|fg| color("fg", fg)).transpose()?, bg.map(|bg| color("bg", bg)).transpose()?);
    Ok(mow_render::colorize(&text, fg, bg, color_level()))
}

#[napi(object)]
#[derive(Debug)]
pub struct PhaseColor {
    pub bg: u32,
    pub fg: u32,
}

#[napi(catch_unwind)]
pub fn phase_color(phase: String) -> Result<PhaseColor, Code> {
    let color = convert::phase(&phase)?.color();
    Ok(PhaseColor { bg: color.bg().into(), fg: color.fg().into() })
}

#[napi(catch_unwind)]
pub fn banner(text: String, bg: f64, fg: f64, width: Option<f64>) -> Result<String, Code> {
    Ok(mow_render::banner(&text, color("bg", bg)?, color("fg", fg)?, convert::width(width)?, color_level()))
}

#[napi(catch_unwind)]
pub fn caution_banner(text: String, width: Option<f64>) -> Result<String, Code> {
    Ok(mow_render::caution_banner(&text, convert::width(width)?, color_level()))
}

#[napi(catch_unwind)]
pub fn progress_bar(percent: f64, width: Option<f64>, blocked: bool, code: Option<f64>) -> Result<String, Code> {
    let code = code.map(|code| color("colorCode", code)).transpose()?;
    let bar = ProgressBar::new(Percent::clamped(percent)).blocked(blocked).color(code);
    Ok(if width.is_some() { bar.width(convert::width(width)?) } else { bar }.paint(color_level()))
}

#[napi(catch_unwind)]
#[allow(clippy::too_many_arguments, reason = "plain arguments cross much faster than an object")]
pub fn summary_row(
    phase: String,
    name: String,
    status: String,
    percent: f64,
    blocked: bool,
    activity: String,
    elapsed: String,
    width: Option<f64>,
) -> Result<String, Code> {
    let phase = convert::phase(&phase)?;
    let state = match RowState::from_status(&status) {
        RowState::Running | RowState::Other if blocked => RowState::Blocked,
        state => state,
    };
    let activity = if activity.is_empty() { &status } else { &activity };
    let row = SummaryRow::new(&phase).name(&name).state(state).percent(Percent::clamped(percent));
    Ok(row.activity(activity).elapsed(elapsed).line(convert::width(width)?).paint(color_level()))
}

pub fn event(json: &str) -> Result<Event, Code> {
    Event::parse_event_or_message(json).map_err(|problem| invalid("event", problem.reason()))
}

#[napi(catch_unwind)]
pub fn event_line(json: String, width: Option<f64>) -> Result<String, Code> {
    Ok(mow_render::event_line(&event(&json)?, &ZONE, convert::width(width)?).paint(color_level()))
}

#[napi(catch_unwind)]
pub fn pin_line(json: String, width: Option<f64>) -> Result<String, Code> {
    let pin = Pin::from_json(&convert::json("pin", &json)?).ok_or_else(|| invalid("pin", "it must be an object"))?;
    Ok(mow_render::pin_line(&pin, convert::width(width)?).paint(color_level()))
}
