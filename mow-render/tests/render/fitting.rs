use std::num::NonZeroU16;

use mow_core::{
    Board, Dashboard, Event, Percent, PhaseId, TimeZone, Timestamp, dashboard::Sources, planning::Planning,
};
use mow_render::{
    ColorLevel, Key, Line, ProgressBar, Waiting, WatchView, banner, caution_banner, clean, colorize, prompt_line,
};
use proptest::prelude::*;

use crate::{any_text, cells, seeded};

const LEVELS: [ColorLevel; 3] = [ColorLevel::None, ColorLevel::Ansi16, ColorLevel::Ansi256];

fn dashboard_of(text: &str, phase: &PhaseId) -> Dashboard {
    let cell = text.replace(['|', '\n', '\r'], " ");
    let mut planning = Planning::new();
    planning.read_state(&format!(
        "## Active Phases\n|Phase|Name|Status|\n|7|{cell}|executing|\n|8|{cell}|{cell}|\n|9|{cell}|complete|"
    ));
    let kinds = ["commit_made", "phase_complete", text, "error", "blocker", "input_needed"];
    let events = kinds.map(|kind| {
        Event::new(kind, Timestamp::UNIX_EPOCH).with_phase(Some(phase.clone())).with_detail(&format!("{text}{kind}"))
    });
    let mut board = Board::new();
    board.replay(&events);
    let config = mow_core::Config::parse(r#"{"workflow":{"auto_advance":true}}"#).0;
    Dashboard::new(
        Sources::new(board, events.to_vec()).with_planning(planning).with_config(config),
        Timestamp::UNIX_EPOCH,
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_banner_is_exactly_its_width(text in any_text(), width in 1..=300_usize) {
        for level in LEVELS {
            prop_assert_eq!(cells(&banner(&text, 33, 231, width, level)), width);
            prop_assert_eq!(cells(&caution_banner(&text, width, level)), width);
        }
    }

    #[test]
    fn no_line_is_wider_or_holds_a_control(text in any_text(), named in any::<bool>(), width in 1..=300_usize, height in 0..30_usize) {
        let phase = text.parse().ok().filter(|_| named).unwrap_or(PhaseId::from(7));
        let dashboard = dashboard_of(&text, &phase);
        let mut lines = mow_render::dashboard(&dashboard, &TimeZone::UTC, width);
        lines.extend(Waiting::new(&phase).plan(&text).task(&text).question(&text).lines(width));
        lines.push(prompt_line(&phase, Some(&text), &text, width));
        let mut view = WatchView::new();
        for key in [Key::Down, Key::Enter, Key::Char('?')] {
            view.press(key, &dashboard);
            let screen = view.lines(&dashboard, &TimeZone::UTC, width, height);
            prop_assert!(screen.len() <= height);
            lines.extend(screen);
        }
        for (line, level) in lines.iter().flat_map(|line| LEVELS.map(|level| (line, level))) {
            let painted = line.paint(level);
            prop_assert!(cells(&painted) <= width, "{painted:?}");
            prop_assert!(level != ColorLevel::None || !painted.contains('\x1b'));
            prop_assert!(level != ColorLevel::Ansi16 || !painted.contains("\x1b[38;5;") && !painted.contains("\x1b[48;5;"));
        }
    }
}

#[test]
fn every_character_alone_is_measured_as_unicode_width_does() {
    for c in '\0'..='\u{ffff}' {
        let line = Line::new().text(&format!("{c}{c}"));
        assert_eq!(line.width(), cells(&line.to_string()), "{c:?}");
    }
}

#[test]
fn a_cut_falls_between_graphemes() {
    let cut = |text, width| Line::new().text(text).fit(width).to_string();
    assert_eq!(cut("ab👩‍👩‍👧cd", 5), "ab👩‍👩‍👧…");
    assert_eq!(cut("ab👩‍👩‍👧cd", 4), "ab…");
    assert_eq!(cut("e\u{301}e\u{301}e\u{301}", 2), "e\u{301}…");
}

#[test]
fn cleaning_drops_whole_sequences_and_no_text() {
    assert_eq!(clean("a\x1b]8;;http://x\x1b\\link\x1b]8;;\x07b\x1b(Bc\u{9b}2Jd"), "alinkbcd");
    assert_eq!(clean("\x1b合意\x1b]0;unfinished\nnext"), "合意 next");
}

#[test]
fn a_terminal_shows_a_wide_banner_in_full_colour_to_its_last_cell() {
    let size = |cells| NonZeroU16::new(cells).unwrap();
    let mut terminal = vt100::Parser::new(size(2), size(20), 0);
    terminal.process(banner("状態の一貫性", 33, 231, 11, ColorLevel::Ansi256).as_bytes());
    assert_eq!(terminal.screen().cursor_position(), (0, 11));
    assert_eq!(terminal.screen().cell(0, 10).unwrap().bgcolor(), vt100::Color::Idx(33));
    assert_eq!(terminal.screen().bgcolor(), vt100::Color::Default);
}

#[test]
fn sixteen_colours_are_the_nearest_and_red_is_the_orchestrators_alone() {
    assert_eq!(banner("x", 196, 231, 2, ColorLevel::Ansi16), "\x1b[41m\x1b[97m\x1b[1m x\x1b[0m");
    for phase in (0..12).map(PhaseId::from) {
        let painted = colorize("", Some(phase.color().bg()), None, ColorLevel::Ansi16);
        assert!(!["\x1b[31m", "\x1b[91m"].iter().any(|red| painted.starts_with(red)), "{phase}");
    }
    assert_eq!(
        ProgressBar::new(Percent::FULL).width(1).color(Some(46)).paint(ColorLevel::Ansi16),
        "[\x1b[32m█\x1b[39m]"
    );
}

#[test]
fn the_environment_chooses_the_level() {
    for (variables, is_terminal, level) in [
        ("NO_COLOR=1 FORCE_COLOR=1", true, ColorLevel::None),
        ("NO_COLOR= FORCE_COLOR=1", false, ColorLevel::Ansi256),
        ("FORCE_COLOR=0 TERM=xterm-256color", true, ColorLevel::None),
        ("FORCE_COLOR=false TERM=xterm-256color", true, ColorLevel::None),
        ("TERM=dumb COLORTERM=truecolor", true, ColorLevel::None),
        ("TERM=xterm COLORTERM=truecolor", true, ColorLevel::Ansi256),
        ("TERM=xterm", true, ColorLevel::Ansi16),
        ("TERM=xterm-256color", false, ColorLevel::None),
    ] {
        let env = |name: &str| {
            variables.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).map(String::from)
        };
        assert_eq!(ColorLevel::detect(env, is_terminal), level, "{variables}");
    }
}

#[test]
fn keys_decode_in_each_protocol() {
    let keys = Key::decode(
        "\x1bOB\x1b[1;1:2B\x1b[1;1:3B\r\x1b[13u\x1b[9u\x1b[27u\x1b[100:68;2u\x1b[27;2;71~\x1b[99;5u\x1b[106;129u\x1b[6~\x1b",
    );
    let [d, g, j] = ['D', 'G', 'j'].map(Key::Char);
    assert_eq!(
        keys,
        [
            Key::Down,
            Key::Down,
            Key::Enter,
            Key::Enter,
            Key::Tab,
            Key::Escape,
            d,
            g,
            Key::Interrupt,
            j,
            Key::PageDown,
            Key::Escape
        ]
    );
}
