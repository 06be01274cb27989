//! Review trends in a terminal.

use std::cmp::Ordering;

use mow_core::reviews::{Report, Window};

use crate::{Line, MAX_WIDTH, Style};

const HEADINGS: [&str; 5] = ["APPROVE", "REVISE", "BLOCK", "Rate", "Before"];
/// The order in which columns go when the width is short.
const EXPENDABLE: [usize; 4] = [2, 0, 1, 4];
const COLUMN_CELLS: usize = 8;
const TREND_CELLS: usize = "  too few".len();

/// Returns the answer for the last `days` days, which must be one of the report's windows, and a table of the projects.
pub fn review_table(report: &Report, days: u32, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    let Some(overall) = report.overall().window(Some(days)) else { return Vec::new() };
    if report.projects().next().is_none() {
        return Line::new()
            .text("No review records yet. Add one with: mow reviews record verdict --reviewer lead --verdict APPROVE")
            .wrap(width);
    }
    let names = report.projects().map(|project| Line::new().text(project.label()).width());
    let name_cells = names.fold("Project".len(), usize::max).min((width / 3).max(8));
    let fitting = width.saturating_sub(name_cells + TREND_CELLS) / COLUMN_CELLS;
    let dropped = &EXPENDABLE[..HEADINGS.len().saturating_sub(fitting).min(EXPENDABLE.len())];
    let row = |name: &str, cells: [String; 5], style: Style| {
        let shown = cells.iter().enumerate().filter(|(column, _)| !dropped.contains(column));
        shown.fold(Line::new().styled(name, style).exactly(name_cells), |line, (_, cell)| {
            line.styled(&format!("{cell:>COLUMN_CELLS$}"), style)
        })
    };

    let whose = report.member().map(|member| format!(", for {member}")).unwrap_or_default();
    let mut lines = Line::new().styled(&(overall.answer() + &whose), Style::BOLD).wrap(width);
    lines.extend([Line::new(), row("Project", HEADINGS.map(String::from), Style::DIM)]);
    for (project, window) in
        report.projects().filter_map(|project| Some((project, project.trends().window(Some(days))?)))
    {
        let [rate, before] = [window.verdicts(), window.previous()]
            .map(|span| span.revise_rate_text().unwrap_or_else(|| "-".to_owned()));
        let now = window.verdicts();
        let cells = [now.approve().to_string(), now.revise().to_string(), now.block().to_string(), rate, before];
        let (trend, style) = trend(window);
        lines.push(row(project.label(), cells, Style::PLAIN).styled(trend, style));
    }
    lines.extend(guesses(report).into_iter().flat_map(|words| Line::new().styled(&words, Style::WARN).wrap(width)));
    lines.into_iter().map(|line| line.fit(width)).collect()
}

/// Says which records are placed by a guess or stand apart, and gives the settings that settle each case.
fn guesses(report: &Report) -> Vec<String> {
    let mut sentences = Vec::new();
    for project in report.projects() {
        let (label, guessed, apart) = (project.label(), project.guessed_folders(), project.apart_folders());
        if !guessed.is_empty() {
            sentences.push(format!("A guess: {label} includes the records of {}.", guessed.join(", ")));
            sentences.push(format!("  To confirm that: {}", project.settings_that_join(guessed)));
            sentences.push(format!("  To part them: {}", project.settings_that_part()));
        }
        if !apart.is_empty() {
            sentences.push(format!("The records of {} count apart, and could belong to {label}.", apart.join(", ")));
            sentences.push(format!("  If they do: {}", project.settings_that_join(apart)));
        }
    }
    if !sentences.is_empty() {
        sentences.push(format!("Those settings go in {}.", report.settings_file().unwrap_or("your config.json")));
    }
    sentences
}

fn trend(window: &Window) -> (&'static str, Style) {
    match window.change() {
        _ if window.verdicts().total() == 0 => ("", Style::PLAIN),
        _ if window.is_too_few() => ("  too few", Style::DIM),
        Some(Ordering::Less) => ("  ↓ down", Style::GOOD),
        Some(Ordering::Greater) => ("  ↑ up", Style::BAD),
        _ => ("  = same", Style::PLAIN),
    }
}
