use mow_core::{
    TimeZone, Timestamp,
    discussion::{MemberPhase, MemberSpec, MemberStatus, Stream, Team, Update},
};
use mow_render::{ColorLevel, Key, TeamView, clean_output};
use proptest::prelude::*;

use crate::{any_text, cells, seeded};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn team(size: usize, label: &str) -> Team {
    let members = (0..size).map(|index| MemberSpec::new(&format!("m{index}")).with_label(label));
    Team::new(label, members).unwrap().with_cleaner(clean_output)
}

fn streamed<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Team {
    let mut team = team(3, "");
    for chunk in chunks {
        team.apply(Update::Chunk("m0", Stream::Stdout, chunk), NOW);
    }
    team
}

fn screen(view: &mut TeamView, team: &Team, width: usize, height: Option<usize>) -> String {
    view.lines(team, NOW, &TimeZone::UTC, width, height).iter().map(|line| format!("{line}\n")).collect()
}

/// All that can be seen of a team: its snapshot, and its first member's output with its counts.
fn seen(team: &Team) -> String {
    let mut view = TeamView::new();
    view.press(Key::Enter, team);
    team.to_json().to_string() + &screen(&mut view, team, 200, None)
}

fn any_output() -> impl Strategy<Value = Vec<u8>> {
    let parts = [
        "\nSUMMARY: ",
        "\n**DISCUSSION:**",
        "\r\nDISCUSSION：\r\n",
        "\nCONFIDENCE: 80%",
        "\nRESULT:",
        "\n【同意点】",
        "\nConcerns:",
        "\n- ",
        "\n合意: ",
        "m1",
        "@m2の案",
        "\n```",
        "\n",
        "\r",
        " ",
        "\x1b[1;31m",
        "\x1b]0;t\x07",
        "😀",
    ];
    let piece = prop_oneof![
        60 => prop::sample::select(parts.to_vec()).prop_map(|part| part.as_bytes().to_vec()),
        10 => any_text().prop_map(String::into_bytes),
        5 => any::<[u8; 2]>().prop_map(Vec::from),
        1 => (2335..2345_usize).prop_map(|count| "m1 検 ".repeat(count).into_bytes()),
    ];
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..seeded() })]

    #[test]
    fn however_the_output_is_cut_the_result_is_the_same(output in any_output(), cuts in prop::collection::vec(any::<prop::sample::Index>(), 0..8)) {
        let whole = seen(&streamed([&output[..]]));
        let mut ends: Vec<_> = cuts.iter().map(|cut| cut.index(output.len() + 1)).chain([0, output.len()]).collect();
        ends.sort_unstable();
        prop_assert_eq!(&seen(&streamed(ends.windows(2).map(|pair| &output[pair[0]..pair[1]]))), &whole);
        prop_assert_eq!(&seen(&streamed(output.chunks(1))), &whole);
    }

    #[test]
    fn no_view_is_wider_or_taller_than_asked(output in any_output(), text in any_text(), size in 0..7_usize, width in 1..260_usize, height in 0..50_usize) {
        let mut team = team(size, &text);
        for update in [
            Update::Chunk("m0", Stream::Stdout, &output),
            Update::Chunk("m1", Stream::Stdout, text.as_bytes()),
            Update::Discussion("m2", &format!("m0 {text}\nAgree: {text}\n合意: {text}")),
            Update::Finished("m0", MemberStatus::Failed, &text, Some(&text)),
            Update::Broadcast(&text),
            Update::Ruling(&text, None, &text),
        ] {
            team.apply(update, NOW);
        }
        let mut view = TeamView::new();
        let mut lines = mow_render::discussion(&team, width);
        for key in [Key::Home, Key::Enter, Key::PageUp, Key::Char('d'), Key::End] {
            view.press(key, &team);
            let frame = view.lines(&team, NOW, &TimeZone::UTC, width, Some(height));
            prop_assert!(frame.len() <= height);
            lines.extend(frame);
        }
        for line in lines {
            prop_assert!(cells(&line.paint(ColorLevel::Ansi256)) <= width, "{line}");
        }
    }
}

#[test]
fn every_single_cut_of_a_coloured_answer_keeps_its_labels() {
    let output =
        "\x1b[1mSUMMARY:\x1b[0m 検索\r\n\x1b]0;title\nDIS\x1b[32mCUSSION:\nm1の案\n【同意点】\n- \tよい\n合意: 😀"
            .as_bytes();
    let whole = seen(&streamed([output]));
    assert!(
        whole.contains(r#""summary":"検索""#)
            && whole.contains(r#""consensus":"😀","references":[{"partner":"m1","stance":"agree"}]"#)
    );
    assert!((0..output.len()).all(|at| seen(&streamed([&output[..at], &output[at..]])) == whole));
}

#[test]
fn each_member_can_be_reached_on_the_smallest_screen() {
    let (team, mut view) = (team(32, ""), TeamView::new());
    for page in [Key::Char('b'), Key::Enter, Key::Char('d')] {
        view.press(page, &team);
        view.press(Key::Char('g'), &team);
        for index in 0..32 {
            assert!(screen(&mut view, &team, 20, Some(5)).contains(&format!("› m{index} ")), "{page:?} {index}");
            view.press(Key::Char('j'), &team);
        }
    }
    assert!(screen(&mut view, &team, 20, Some(5)).ends_with("showing 1/32 members\n"));
}

#[test]
fn a_round_switches_to_the_discussion_once() {
    let (mut team, mut view) = (team(2, ""), TeamView::new());
    let mut discusses = |key, round, press: Option<Key>| {
        team.apply(Update::Phase(key, MemberPhase::Communication, Some(round)), NOW);
        press.map(|key| view.press(key, &team));
        screen(&mut view, &team, 80, Some(24)).contains("Waiting for discussion content...")
    };
    assert_eq!(
        [
            discusses("m0", 1, None),
            discusses("m0", 1, Some(Key::Escape)),
            discusses("m1", 1, None),
            discusses("m1", 2, None)
        ],
        [true, false, false, true]
    );
}

#[test]
fn cards_stand_side_by_side_from_fifty_columns_each_and_text_wraps() {
    let words: String = (0..60).map(|number| format!("w{number} ")).collect();
    let team = streamed([format!("no labels: {words}").as_bytes()]);
    for (width, beside) in [(149, false), (150, true)] {
        let lines: Vec<_> = mow_render::discussion(&team, width).iter().map(ToString::to_string).collect();
        assert_eq!(lines.iter().any(|line| line.starts_with("m0") && line.contains("m2")), beside);
        assert!(
            words.split_whitespace().all(|word| lines.iter().any(|line| line.split(' ').any(|shown| shown == word)))
        );
    }
}

#[test]
fn detail_has_the_last_120_lines_and_28_events_and_pages_reach_them() {
    let mut team = streamed([(0..200).map(|number| format!("line {number}\n")).collect::<String>().as_bytes()]);
    (0..40).for_each(|number| assert!(team.apply(Update::Event("m0", &format!("event {number}")), NOW)));
    let mut view = TeamView::new();
    view.press(Key::Enter, &team);
    let all = screen(&mut view, &team, 80, None);
    assert_eq!((all.matches("  line ").count(), all.matches(" event ").count()), (120, 28));
    for _ in 0..30 {
        view.press(Key::PageUp, &team);
        screen(&mut view, &team, 80, Some(24));
    }
    assert!(screen(&mut view, &team, 80, Some(24)).contains("line 80\n"));
    view.press(Key::PageDown, &team);
    assert!(!screen(&mut view, &team, 80, Some(24)).contains("line 80\n"));
}
