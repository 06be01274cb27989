//! mow-render through its public API, judged by what a terminal emulator shows.
#![allow(clippy::unwrap_used)]

mod banners;
mod board;
mod fitting;
mod fleet;
mod requests;
mod team;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::with_cases(256) }
}

/// Any Unicode text, rich in what is hard to measure or dangerous to print.
fn any_text() -> impl Strategy<Value = String> {
    let hard = [
        "状態",
        "👩‍👩‍👧",
        "🇯🇵",
        "🇯",
        "e\u{301}",
        "\u{301}",
        "⚠\u{fe0f}",
        "⌚\u{fe0e}",
        "\u{fe0f}",
        "👍🏽",
        "ｶﾞ",
        "لا",
        "\u{200b}",
        "\u{200d}",
        " ",
        "plain words",
        "\t",
        "\r\n",
        "\x07",
        "\x1b",
        "\x1b[31m",
        "\x1b[2J",
        "\x1b]0;title\x07",
        "\x1b]8;;",
        "\u{9b}",
        "\u{85}",
        "\u{202e}",
        "\u{2066}",
        "\x7f",
    ];
    let piece =
        prop_oneof![prop::sample::select(hard.to_vec()).prop_map(String::from), any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

/// The cells of a painted line, measured apart from the crate. It fails on anything but text and colour.
fn cells(painted: &str) -> usize {
    let mut parts = painted.split('\x1b');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (codes, rest) =
            part.strip_prefix('[').and_then(|part| part.split_once('m')).expect("an escape that is no colour");
        assert!(codes.bytes().all(|byte| byte.is_ascii_digit() || byte == b';'), "{painted:?}");
        text.push_str(rest);
    }
    let is_bidi = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!text.contains(|c: char| c.is_control() || is_bidi(c)), "{painted:?}");
    text.graphemes(true).map(UnicodeWidthStr::width).sum()
}
