//! What waiting cost, as a sentence, two tables and a chart.

use std::time::Duration;

use mow_core::waits::Summary;

use crate::{Line, MAX_WIDTH, Style, pane};

/// Further rows of a table are only counted.
const MOST_ROWS: usize = 10;
/// More days than this are one line of marks.
const MOST_BARS: usize = 14;
const BAR_CELLS: usize = 30;

/// `45s`, `3m20s` or `26h05m`.
fn length(time: Duration) -> String {
    let seconds = time.as_secs() + u64::from(time.subsec_millis() >= 500);
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, 0, seconds) => format!("{seconds}s"),
        (0, minutes, 0) => format!("{minutes}m"),
        (0, minutes, seconds) => format!("{minutes}m{seconds:02}s"),
        (hours, minutes, _) => format!("{hours}h{minutes:02}m"),
    }
}

/// Returns the report of `mow waits`.
#[doc(hidden)]
pub fn waits(summary: &Summary, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    let span = if summary.days() == 1 { "today".to_owned() } else { format!("in the last {} days", summary.days()) };
    let Some(costliest) = summary.requests().first() else {
        return Line::new()
            .text(&format!(
                "No agent waited for you {span}. Waits are recorded by the hooks of `mow setup --write --user`."
            ))
            .wrap(width);
    };
    let mut lines = Line::new()
        .text("Your agents waited ")
        .styled(&length(summary.total()), Style::BOLD)
        .text(&format!(
            " for you {span}, over {} with a median of {}. ",
            pane::count(summary.count(), "request"),
            length(summary.median())
        ))
        .text(&format!("The costliest was {}.", costliest.request()))
        .wrap(width);

    let projects = summary.projects().iter().map(|it| {
        (if it.project().is_empty() { "(no project)" } else { it.project() }, it.total(), it.count(), String::new())
    });
    lines.extend(table("By project", projects.collect(), width));
    let answers = |approved, refused| {
        if approved + refused > 0 { format!("{approved} yes, {refused} no") } else { String::new() }
    };
    let requests = summary
        .requests()
        .iter()
        .map(|it| (it.request(), it.total(), it.count(), answers(it.approved(), it.refused())));
    lines.extend(table("By request", requests.collect(), width));
    lines.extend(chart(summary, width));

    let rules: Vec<_> = summary.requests().iter().flat_map(|it| it.allow_rules()).take(MOST_ROWS).collect();
    if !rules.is_empty() {
        lines.extend(heading("Always approved, so you might allow"));
        let wrapped = rules.into_iter().flat_map(|rule| Line::new().text(rule).wrap(width.saturating_sub(2)));
        lines.extend(wrapped.map(|line| Line::new().text("  ").append(&line)));
    }
    lines.into_iter().map(|line| line.fit(width)).collect()
}

fn heading(text: &str) -> [Line; 2] {
    [Line::new(), Line::new().styled(text, Style::BOLD)]
}

fn table(title: &str, rows: Vec<(&str, Duration, usize, String)>, width: usize) -> Vec<Line> {
    let shown = &rows[..rows.len().min(MOST_ROWS)];
    let name_cells = shown
        .iter()
        .map(|(name, ..)| Line::new().text(name).width())
        .max()
        .unwrap_or(0)
        .min(width.saturating_sub(22).min(40));
    let row = |(name, total, count, answers): &(&str, Duration, usize, String)| {
        let line = Line::new()
            .text("  ")
            .append(&Line::new().text(name).exactly(name_cells))
            .text(&format!("{:>9}", length(*total)));
        let line = line.styled(&format!("{count:>7}×"), Style::DIM);
        if answers.is_empty() || line.width() + 2 + answers.len() > width {
            line
        } else {
            line.text("  ").styled(answers, Style::DIM)
        }
    };
    let more = (rows.len() > shown.len())
        .then(|| Line::new().styled(&format!("  and {} more", rows.len() - shown.len()), Style::DIM));
    heading(title).into_iter().chain(shown.iter().map(row)).chain(more).collect()
}

fn chart(summary: &Summary, width: usize) -> Vec<Line> {
    let days = summary.by_day();
    let longest = days.iter().map(|(_, total)| *total).max().unwrap_or_default().max(Duration::from_millis(1));
    let share = |total: Duration, of: usize| (total.div_duration_f64(longest) * of as f64).ceil() as usize;
    let mut lines = Vec::from(heading("By day"));
    if days.len() <= MOST_BARS {
        let cells = BAR_CELLS.min(width.saturating_sub(24));
        lines.extend(days.iter().map(|(date, total)| {
            let label = Line::new().styled(&date.strftime("  %a %m-%d  ").to_string(), Style::DIM);
            let bar = label.repeat('▇', share(*total, cells), Style::WARN);
            if total.is_zero() { bar.styled("·", Style::DIM) } else { bar.text(" ").text(&length(*total)) }
        }));
        return lines;
    }
    for part in days.chunks(width.saturating_sub(9).max(1)) {
        let marks: String =
            part.iter().map(|(_, total)| ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][share(*total, 8)]).collect();
        lines.push(
            Line::new().styled(&part[0].0.strftime("  %m-%d  ").to_string(), Style::DIM).styled(&marks, Style::WARN),
        );
    }
    lines.push(Line::new().styled(&format!("  A mark a day; the highest is {}", length(longest)), Style::DIM));
    lines
}
