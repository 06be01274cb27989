//! Banners and bars as lines.

use mow_core::{Percent, PhaseId};
use mow_render::{ColorLevel, ProgressBar, banner, banner_line, caution_banner, caution_line};

#[test]
fn a_bar_is_full_only_at_a_hundred_percent() {
    for (width, percent) in (1..=40).flat_map(|width| (0..=100).map(move |percent| (width, percent))) {
        let bar = ProgressBar::new(Percent::of(percent, 100)).width(width).line();
        assert_eq!(bar.width(), width + 2);
        assert_eq!(bar.to_string().contains('░'), percent < 100, "{percent}% of {width} cells");
    }
}

#[test]
fn a_line_looks_like_the_painted_banner() {
    let cells = |painted: String| {
        let mut terminal = vt100::Parser::new(2.try_into().unwrap(), 40.try_into().unwrap(), 0);
        terminal.process(painted.as_bytes());
        let look = |cell: &vt100::Cell| (cell.contents().to_owned(), cell.fgcolor(), cell.bgcolor());
        (0..40).map(|column| look(terminal.screen().cell(0, column).unwrap())).collect::<Vec<_>>()
    };
    let (color, level) = (PhaseId::from(7).color(), ColorLevel::Ansi256);
    for width in [0, 5, 19, 30] {
        assert_eq!(
            cells(caution_line("状態 FAILED", width).paint(level)),
            cells(caution_banner("状態 FAILED", width, level))
        );
        assert_eq!(
            banner_line("状態", color, width).paint(level),
            banner("状態", color.bg(), color.fg(), width, level)
        );
    }
}
