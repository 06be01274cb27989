//! `mow alerts` with no action: whether they run, and how each route fares.

use mow_core::{DesktopNotification, Fleet, Timestamp, fleet::Health, time};
use mow_render::{Line, Style};
use mow_store::{Machine, RouteStatus, background::Background, routes::SavedRoutes};
use serde::Serialize;

use crate::{Context, failure::Outcome};

#[derive(Serialize)]
struct Status {
    version: u32,
    on: bool,
    pid: Option<u32>,
    routes: Vec<RouteStatus>,
    #[serde(flatten)]
    health: Health,
}

/// A route's name, and what is so of it.
pub(super) enum Row<'a> {
    Good(&'a str, String),
    Unused(&'a str, String),
    Bad(&'a str, String),
}

pub(super) fn lines(rows: Vec<Row<'_>>) -> Vec<Line> {
    let parts = rows.into_iter().map(|row| match row {
        Row::Good(name, text) => (Line::new().styled("✓ ", Style::PLAIN.fg(2)).text(name), text),
        Row::Unused(name, text) => (Line::new().styled("· ", Style::PLAIN.dim()).text(name), text),
        Row::Bad(name, text) => (Line::new().styled("✗ ", Style::PLAIN.fg(1)).text(name), text),
    });
    let parts: Vec<_> = parts.collect();
    let width = parts.iter().map(|(start, _)| start.width() + 2).max().unwrap_or_default();
    parts.into_iter().map(|(start, text)| start.pad_end(width).text(&text)).collect()
}

fn row(status: &RouteStatus) -> Row<'_> {
    let ago = |at| mow_render::duration(time::since(at, Timestamp::now()));
    match (status.failure(), status.delivered()) {
        (Some(failure), _) => Row::Bad(status.name(), failure.to_owned()),
        (None, Some(at)) => Row::Good(status.name(), format!("delivered {} ago", ago(at))),
        (None, None) => Row::Unused(status.name(), "has had no alert yet".to_owned()),
    }
}

pub(super) fn print(machine: &Machine, as_json: bool, context: &mut Context) -> Outcome {
    let (background, config) = (Background::of(machine), machine.config(&mut context.warnings));
    let saved = SavedRoutes::of(machine).in_force().unwrap_or_default();
    let desktop = (config.desktop_notification() != DesktopNotification::Off).then_some("desktop");
    let names = desktop.into_iter().chain(config.sound().then_some("sound")).chain(saved.iter().map(|it| &*it.name));
    let (routes, health) = (background.statuses(names), machine.health(Timestamp::now()));
    let status = Status { version: 1, on: background.is_on(), pid: background.pid(), routes, health };
    if as_json {
        return context.print_json_line(serde_json::to_string(&status)?);
    }
    let heading = match (status.on, status.pid) {
        (true, Some(pid)) => format!("Alerts are on, as process {pid}"),
        (true, None) => {
            "Alerts are on, but not running. The next hook starts them, and so does `mow alerts on`".to_owned()
        }
        (false, Some(pid)) => format!("Alerts run in the foreground, as process {pid}"),
        (false, None) => "Alerts are off; `mow alerts on` starts them".to_owned(),
    };
    context.print_notes(&[heading])?;
    print_health(machine, context)?;
    context.print_lines(&lines(status.routes.iter().map(row).collect()))
}

/// Prints mow's own problems, and any pause.
pub(super) fn print_health(machine: &Machine, context: &mut Context) -> Outcome {
    let now = Timestamp::now();
    context.print_lines(&mow_render::health_lines(&Fleet::new([], now).with_health(machine.examine(now))))
}
