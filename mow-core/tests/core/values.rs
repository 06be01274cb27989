use mow_core::{
    Config, DesktopNotification, Percent,
    json::Json,
    message::{Strictness, validate},
    text::{Decoder, decode},
    time,
};
use proptest::prelude::*;

use crate::{at, id, seeded};

#[test]
fn spellings_of_one_phase_are_equal_and_keep_their_text() {
    for spelling in ["07", "Phase 7", "phase-07", "PHASE 07", "SHOP-07", "07-80-20-split"] {
        assert_eq!(id(spelling), id("7"), "{spelling}");
        assert_eq!(id(spelling).as_str(), spelling);
    }
    assert_eq!(id("12a"), id("12A"));
    assert_ne!(id("7.1"), id("7.10"));
    assert!(!id("fix-123").is_numbered());
    assert!(id("999").is_backlog() && id("999.2").is_backlog() && !id("99").is_backlog());
}

#[test]
fn phases_sort_by_number_part_by_part() {
    let sorted = ["2", "4.1", "4.1.2", "7", "7.1", "7.2", "7.10", "10", "12", "12A", "12B", "login"].map(id);
    assert!(sorted.windows(2).all(|pair| pair[0] < pair[1]));
}

#[test]
fn colours_follow_the_number_and_a_name_keeps_its_hash() {
    let colours = |text| (id(text).color().bg(), id(text).color().fg());
    assert_eq!(colours("7.9"), (172, 16));
    assert_eq!(colours("12A"), (33, 231));
    // The published FNV-1a test vector.
    assert_eq!(mow_core::text::stable_hash(b"foobar"), 0x8594_4171_f739_67e8);
    assert_eq!(colours("foobar"), colours(&(0x8594_4171_f739_67e8_u64 % 12).to_string()));
}

#[test]
fn a_percentage_is_full_only_when_all_is_done() {
    assert_eq!(
        [(0, 0), (1, 3), (999, 1000), (5, 3)].map(|(done, total)| Percent::of(done, total).get()),
        [0, 33, 99, 100]
    );
    assert_eq!([f64::NAN, -3.0, 1e9].map(|value| Percent::clamped(value).get()), [0, 0, 100]);
}

#[test]
fn times_are_read_in_their_common_spellings() {
    for text in [
        "2026-02-20T10:05:00.000Z",
        "2026-02-20 10:05",
        "2026-02-20 10:05:00 UTC",
        "2026-02-20T19:05:00+09:00",
        "2026/02/20 10:05",
        "20 February 2026 10:05",
        "Feb 20, 2026 10:05 AM",
        "20.02.2026 10:05",
        "Fri, 20 Feb 2026 10:05:00 GMT",
    ] {
        assert_eq!(time::parse(text), Some(at(5)), "{text}");
    }
    assert_eq!(time::format(at(5)), "2026-02-20T10:05:00.000Z");
}

#[test]
fn a_bad_setting_is_named_and_the_others_still_count() {
    let text = r#"{"Feedback": {"event_log_count": -1, "terminal_bell": "TRUE", "desktop_notification": 777}}"#;
    let (config, problems) = Config::parse(text);
    assert_eq!((config.event_log_count(), config.terminal_bell()), (6, true));
    assert_eq!(config.desktop_notification(), DesktopNotification::Osc777);
    assert_eq!(problems.len(), 1);
    assert!(problems[0].reason().starts_with("feedback.event_log_count must be"));
    assert_eq!(Config::parse("{\n\n oops").1[0].line(), Some(3));
    assert!(Config::parse("{\n  // why\n}").1[0].to_string().starts_with("line 2: Invalid JSON: a comment"));
    assert!(Config::parse("```json\n{}\n```").1[0].reason().contains("a Markdown code fence"));
}

#[test]
fn only_lone_surrogates_are_replaced() {
    let read = |text| Json::parse(text).unwrap().as_str().unwrap().to_owned();
    assert_eq!(
        read(r#""\ud83d\ude00 \ud83d \ude00 \\ud83d \ud83d\ud83d\ude00""#),
        "😀 \u{fffd} \u{fffd} \\ud83d \u{fffd}😀"
    );
}

/// Text made of the pieces that the parsers look for.
pub fn tricky() -> impl Strategy<Value = String> {
    let pieces = [
        "## Active Phases\n",
        "## Plan Progress\n",
        "| Phase | Plan | Status | Plans | Last Update |\n",
        "|",
        "\n",
        "\\|",
        "Phase ",
        "7",
        "99999999999999999999",
        ".",
        ":",
        "-",
        "- [x] ",
        "### ",
        "v1.1",
        "<summary>",
        "**",
        "```",
        "blocked (",
        ")",
        "/",
        "25:61",
        "{",
        "}",
        "[",
        "\"",
        "\"type\":",
        "\n{\"type\":\"error\"}\n",
        "\\ud83d",
        "\\",
        "é",
        "検",
        "\r",
        "---\n",
        "status:",
        "9999-12-31",
        " ",
    ];
    let piece = prop_oneof![9 => prop::sample::select(pieces.to_vec()).prop_map(String::from), 1 => any::<String>()];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_input_gives_a_result_and_never_a_panic(text in tricky()) {
        let _ = (text.parse::<mow_core::PhaseId>(), time::parse(&text), Config::parse(&text), mow_core::fleet::Host::Claude.report(&text));
        prop_assert_eq!(validate(&text, Strictness::Strict).kind().is_ok(), mow_core::Message::parse(&text).is_ok());
        let (events, _) = mow_core::board::Log::new(&text).read(mow_core::Event::parse);
        let is_event = |line: &&str| serde_json::from_str::<serde_json::Value>(line).is_ok_and(|value| value["type"].is_string());
        prop_assert_eq!(events.len(), text.split(['\n', '\r']).filter(is_event).count());
        let rows = crate::planning::rows(&[("STATE.md", &text), ("ROADMAP.md", &text), ("07-x/07-STATUS.md", &text), ("07-x/07-01-PLAN.md", ""), (&format!("07-x/{text}"), &text)]);
        // The text has no table of phases, so no row but its folder's may come of it.
        prop_assert!(rows.len() == 1 && rows[0].trim_start_matches('0').starts_with("7|"), "{rows:?}");
    }

    #[test]
    fn decoding_in_pieces_gives_the_text_back(text in "[a-z]{2}\\PC{0,20}", size in 1..5_usize) {
        let marked = format!("\u{feff}{text}");
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for bytes in [text.clone().into_bytes(), marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let mut decoder = Decoder::default();
            let pieces: String = bytes.chunks(size).map(|piece| decoder.push(piece)).collect();
            prop_assert_eq!(&(pieces + &decoder.finish()), &text);
            prop_assert_eq!(&decode(&bytes), &text);
        }
    }
}
