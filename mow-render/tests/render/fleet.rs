//! The agents board.

use std::time::Duration;

use mow_core::{
    Fleet, TimeZone, Timestamp,
    fleet::{Report, State},
};
use mow_render::{ColorLevel, FleetAction, FleetView, Key, Line};
use proptest::prelude::*;

use crate::{any_text, cells, seeded};

/// The reports come a second apart.
fn fleet(reports: &[Report]) -> Fleet {
    let at = |second| Timestamp::UNIX_EPOCH + Duration::from_secs(second);
    Fleet::from_reports(reports.iter().zip((0..).map(at)), at(200))
}

fn screen(view: &mut FleetView, fleet: &Fleet, width: usize, height: usize) -> String {
    view.lines(fleet, &TimeZone::UTC, width, height).iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn among_100_those_who_wait_stay_on_the_smallest_screen_wherever_the_cursor_goes() {
    let state = |index| if index % 40 == 7 { State::Waiting } else { State::Working };
    let fleet = fleet(&(0..100).map(|index| Report::custom(&format!("job-{index}"), state(index))).collect::<Vec<_>>());
    let mut view = FleetView::new();
    for agent in fleet.agents() {
        let shown = screen(&mut view, &fleet, 40, 5);
        assert!(
            ["3 waiting", "job-7 ", "job-47", "job-87", agent.name()].iter().all(|text| shown.contains(text)),
            "{shown}"
        );
        view.press(Key::Down, &fleet);
    }
}

#[test]
fn the_cursor_follows_its_agent_and_a_key_never_falls_on_a_neighbour() {
    let mut reports = vec![Report::custom("a", State::Working), Report::custom("b", State::Working)];
    let mut view = FleetView::new();
    view.press(Key::Down, &fleet(&reports));
    reports.extend([Report::custom("b", State::Waiting), Report::custom("c", State::Waiting)]);
    assert_eq!(view.press(Key::Char('d'), &fleet(&reports)), Some(FleetAction::Dismiss("custom:b".into())));
    reports.push(Report::ended(mow_core::fleet::Host::Custom, "b"));
    assert_eq!(view.press(Key::Char('d'), &fleet(&reports)), None);
}

#[test]
fn an_empty_board_says_what_to_do_and_no_row_has_an_empty_bar() {
    assert!(screen(&mut FleetView::new(), &fleet(&[]), 100, 24).contains("mow setup --write --user"));
    let row = |progress| {
        let phased = fleet(&[Report::custom("a", State::Working).with_phase(Some(7.into()))]);
        mow_render::fleet(&phased.with_progress(|_| progress), 48)[1].to_string()
    };
    assert_eq!(
        [None, Some((0, 5)), Some((2, 5))].map(row),
        [
            "▸ working  a                         P7       3m",
            "▸ working  a                        P7 0/5    3m",
            "▸ working  a                  P7 ━━─── 2/5    3m",
        ]
    );
}

#[test]
fn the_peek_at_a_pane_is_masked() {
    let (fleet, mut view) = (fleet(&[Report::custom("a", State::Working)]), FleetView::new());
    view.press(Key::Enter, &fleet);
    view.peek("it's running\n│ $ curl -u me:hunter2 x │\n");
    assert!(screen(&mut view, &fleet, 80, 24).contains("it's running\n│ $ curl -u me:*** x │\n"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_page_fits_whatever_an_agent_says(texts in prop::collection::vec((any_text(), any_text()), 0..4), width in 0..140_usize, height in 0..30_usize) {
        let report = |(index, (name, detail)): (usize, &(String, String))| {
            Report::custom(&index.to_string(), [State::Waiting, State::Failed, State::Idle][index]).with_name(name).with_detail(detail)
        };
        let (fleet, mut view) = (fleet(&texts.iter().enumerate().map(report).collect::<Vec<_>>()), FleetView::new());
        let fits = |lines: &[Line]| lines.iter().all(|line| cells(&line.paint(ColorLevel::Ansi256)) <= width);
        prop_assert!(fits(&mow_render::fleet(&fleet, width)));
        for key in [Key::End, Key::Enter, Key::Char('?')] {
            view.press(key, &fleet);
            view.peek(texts.first().map_or("", |texts| &texts.0));
            let lines = view.lines(&fleet, &TimeZone::UTC, width, height);
            prop_assert!(lines.len() <= height && fits(&lines));
        }
    }
}
