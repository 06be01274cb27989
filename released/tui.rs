//! Draws the dashboard of a program's own events in ratatui. Any key ends it.
//!
//!     cargo run -p mow-examples --example tui

use mow_core::{Dashboard, Message, TimeZone, Timestamp, dashboard::Sources};
use ratatui::{
    Frame,
    style::{Color, Modifier, Style},
    text::{Line, Span},
    widgets::{Block, Paragraph},
};

fn convert(line: &mow_render::Line) -> Line<'_> {
    let style = |from: mow_render::Style| {
        let mut style =
            Style { fg: from.get_fg().map(Color::Indexed), bg: from.get_bg().map(Color::Indexed), ..Style::new() };
        style.add_modifier.set(Modifier::BOLD, from.is_bold());
        style.add_modifier.set(Modifier::DIM, from.is_dim());
        style
    };
    line.spans().map(|span| Span::styled(span.text(), style(span.style()))).collect()
}

fn draw(frame: &mut Frame<'_>, dashboard: &Dashboard) {
    let block = Block::bordered().title("mow");
    let lines = mow_render::dashboard(dashboard, &TimeZone::UTC, block.inner(frame.area()).width.into());
    frame.render_widget(Paragraph::new(lines.iter().map(convert).collect::<Vec<_>>()).block(block), frame.area());
}

fn dashboard(now: Timestamp) -> Dashboard {
    let messages = [
        Message::plan_started(now, &7.into(), "07-03"),
        Message::input_needed(now, &8.into(), "permission_prompt", "Bash: npm test"),
    ];
    let sources = Sources::from_events(messages.map(|message| message.to_event(now)));
    Dashboard::new(sources.with_name(7.into(), "検索").with_progress(7.into(), 2, 4), now)
}

fn main() -> std::io::Result<()> {
    let dashboard = dashboard(Timestamp::now());
    ratatui::run(|terminal| {
        loop {
            terminal.draw(|frame| draw(frame, &dashboard))?;
            if ratatui::crossterm::event::read()?.is_key_press() {
                return Ok(());
            }
        }
    })
}

#[test]
fn the_screen_has_each_row_and_pin_inside_its_border_in_colour() -> Result<(), Box<dyn std::error::Error>> {
    let mut terminal = ratatui::Terminal::new(ratatui::backend::TestBackend::new(90, 12))?;
    terminal.draw(|frame| draw(frame, &dashboard(Timestamp::UNIX_EPOCH)))?;
    let rows: Vec<_> = terminal.backend().buffer().content().chunks(90).collect();
    let text = |row: &[ratatui::buffer::Cell]| row.iter().map(|cell| cell.symbol()).collect::<String>();
    let find = |wanted: &str| rows.iter().find(|row| text(row).contains(wanted)).ok_or(format!("no {wanted}"));

    let row = find("50%")?;
    assert!(text(row).contains("Phase 7") && text(row).contains('検') && text(row).ends_with('│'));
    let own = Color::Indexed(mow_core::PhaseId::from(7).color().bg());
    assert!(row.iter().any(|cell| cell.fg == own || cell.bg == own));
    assert!(find("INPUT NEEDED: Bash: npm test")?.iter().any(|cell| cell.modifier.contains(Modifier::BOLD)));
    Ok(())
}
