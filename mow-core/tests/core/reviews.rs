use std::collections::BTreeMap;

use mow_core::{
    TimeZone, Timestamp,
    reviews::{Calendar, ProjectReport, Report, Tally},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::seeded;

fn metrics(text: &str, piece: usize, calendar: &Calendar) -> Value {
    let mut tally = Tally::new(calendar);
    for piece in text.as_bytes().chunks(piece) {
        tally.push(std::str::from_utf8(piece).unwrap());
        tally.resolve();
    }
    serde_json::from_str(
        &Report::new(vec![ProjectReport::new("id", [&tally], calendar).into()], calendar).to_json_text(),
    )
    .unwrap()
}

fn read(lines: &[&str]) -> Value {
    metrics(&lines.join("\n"), usize::MAX, &Calendar::new("2026-04-02T00:00:00Z".parse().unwrap(), TimeZone::UTC))
}

const VERDICT: &str = r#""ts":"2026-04-01T09:00:00Z","project":"shop","event":"verdict","detail":{"reviewer":"lead","verdict":"REVISE"}}"#;

#[test]
fn additive_changes_draw_no_warning_and_other_versions_do() {
    let with = |start: &str| format!("{{{start}{VERDICT}");
    let metrics = read(&[
        &with(""),
        &with(r#""schema_version":1,"novel":[{}],"#),
        &with(r#""schema_version":"1","session_id":"\ud83d","#),
        r#"{"event":"finding-noted","detail":"anything"}"#,
        r#"{"event":"command-completed","detail":{"verdict":"BLOCK"}}"#,
        "",
        &with(r#""schema_version":"2","#),
        "[]",
        &with("").replace("REVISE", "MAYBE"),
        &with("").replace("2026-04-01T09:00:00Z", "01/04/2026"),
        &with("")[..40],
    ]);
    let lines: Vec<_> = metrics["warnings"].as_array().unwrap().iter().map(|warning| &warning["line"]).collect();
    assert_eq!(lines, [7, 8, 9, 10]);
    assert_eq!(metrics["projects"][0]["days"], json!([{"date": "2026-04-01", "APPROVE": 0, "REVISE": 3, "BLOCK": 0}]));
}

#[test]
fn a_class_joins_the_leaderboard_at_three() {
    let line = |class| {
        format!(
            r#"{{"ts":"2026-04-01","event":"finding-overturned","detail":{{"overturned_reviewer":"r","finding_class":"{class}"}}}}"#
        )
    };
    let lines = ["a", "b", "b", "a", "c", "b", "c", "c", "c"].map(line);
    let leaders = read(&lines.each_ref().map(String::as_str))["overall"]["windows"]["7"]["overturned"].take();
    assert_eq!(
        leaders,
        json!([{"finding_class": "c", "count": 4, "reviewers": {"r": 4}}, {"finding_class": "b", "count": 3, "reviewers": {"r": 3}}])
    );
}

/// Monday 2026-09-28 at 00:00 UTC. All that follows counts days from it by plain arithmetic, with no calendar library.
const START: i64 = 1_790_553_600;
const DAY: i64 = 86_400;

/// New York leaves summer time on 2026-11-01 at 06:00 UTC, day 34.
fn local_day(second: i64) -> i64 {
    (second - if second < 34 * DAY + 6 * 3600 { 4 * 3600 } else { 5 * 3600 }).div_euclid(DAY)
}

fn date(day: i64) -> String {
    let months =
        [("2027-02", 126), ("2027-01", 95), ("2026-12", 64), ("2026-11", 34), ("2026-10", 3), ("2026-09", -27)];
    let (month, first) = months.into_iter().find(|(_, first)| day >= *first).unwrap();
    format!("{month}-{:02}", day - first + 1)
}

/// Day 0 starts week 40, and 2026 has 53 weeks.
fn week(day: i64) -> String {
    let number = 40 + day.div_euclid(7);
    if number > 53 { format!("2027-W{:02}", number - 53) } else { format!("2026-W{number}") }
}

/// Each spelling, the name that it keeps for its reviewer, and the total that it counts in.
const SPELLINGS: [(&str, &str, &str); 7] = [
    ("APPROVE", "APPROVE", "APPROVE"),
    ("approved", "APPROVE", "APPROVE"),
    ("Conditional Approve", "CONDITIONAL APPROVE", "APPROVE"),
    ("revise", "REVISE", "REVISE"),
    ("BLOCK", "BLOCK", "BLOCK"),
    ("CONFIRM", "CONFIRM", ""),
    ("challenge", "CHALLENGE", ""),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn totals_match_a_plain_count_across_a_years_end_week_53_and_a_clock_change(
        // Most records fall in the hours when the day in New York depends on the clock change.
        records in prop::collection::vec((0..130_i64, prop_oneof![3 * 3600..6 * 3600_i64, 0..DAY], 0..7_usize, "[ab]"), 0..300),
        now in 56 * DAY..125 * DAY,
        piece in 1..400_usize,
    ) {
        let time = |second| Timestamp::from_second(START + second).unwrap();
        let line = |(day, second, spelling, reviewer): &(i64, i64, usize, String)| {
            let detail = json!({"reviewer": reviewer, "verdict": SPELLINGS[*spelling].0});
            format!("{}\r\n", json!({"ts": time(day * DAY + second).to_string(), "event": "verdict", "detail": detail}))
        };
        let calendar = Calendar::new(time(now), TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap());
        let text = records.iter().map(line).collect::<String>() + r#"{"event":"novel"}"#;
        let metrics = metrics(&text, piece, &calendar);
        let (project, today) = (&metrics["projects"][0], local_day(now));

        // Another machine's clock may be a day ahead; a later record is a mistake.
        let within = |from: i64, to: i64| records.iter().filter(move |(day, second, ..)| (from..=to.min(today + 1)).contains(&local_day(day * DAY + second)));
        let totals = |from, to| -> Value {
            ["APPROVE", "REVISE", "BLOCK"].into_iter().map(|name| (name, within(from, to).filter(|record| SPELLINGS[record.2].2 == name).count())).collect()
        };
        let same = |found: &Value, wanted: Value| wanted.as_object().unwrap().iter().all(|(name, count)| found[name] == *count);
        for (name, from, to) in [("7", today - 6, today), ("30", today - 29, today), ("90", today - 89, today), ("all", -9, 999)] {
            let mut reviewers = BTreeMap::<_, BTreeMap<_, u64>>::new();
            within(from, to).for_each(|record| *reviewers.entry(&record.3).or_default().entry(SPELLINGS[record.2].1).or_default() += 1);
            let window = &project["windows"][name];
            prop_assert_eq!((&window["verdicts"], &window["reviewers"]), (&totals(from, to), &json!(reviewers)));
            prop_assert!(name == "all" || window["previous"] == totals(2 * from - to - 1, from - 1));
            prop_assert_eq!(window, &metrics["overall"]["windows"][name]);
        }
        for (back, found) in (0..8).rev().zip(project["weeks"].as_array().unwrap()) {
            let monday = today - today % 7 - 7 * back;
            prop_assert!(found["week"] == week(monday) && found["start"] == date(monday) && same(found, totals(monday, monday + 6)), "{found}");
        }
        let busy: Vec<_> = (-1..131).filter(|day| within(*day, *day).any(|record| record.2 < 5)).collect();
        prop_assert_eq!((project["days"].as_array().unwrap().len(), project["weeks"].as_array().unwrap().len()), (busy.len(), 8));
        for (day, found) in busy.into_iter().zip(project["days"].as_array().unwrap()) {
            prop_assert!(found["date"] == date(day) && same(found, totals(day, day)), "{found}");
        }
        prop_assert_eq!(&metrics["parse_warnings"], records.len() - within(-9, 999).count());
    }
}
