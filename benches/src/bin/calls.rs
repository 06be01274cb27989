//! The benchmarks of single calls, timed by criterion. The table reads their medians.

use std::{hint::black_box, time::Duration};

use criterion::Criterion;
use mow_core::{
    Message, TimeZone, Timestamp,
    discussion::{MemberSpec, Stream, Team, Update},
    message::{Strictness, validate},
};
use mow_render::{ColorLevel, Key, TeamView};

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();

    let text = Message::plan_complete(Timestamp::now(), &7.into(), "07-03", "a1b2c3d", 4).to_string();
    validate(&text, Strictness::Strict).kind()?;
    criterion.bench_function("validate", |bench| bench.iter(|| validate(black_box(&text), Strictness::Strict)));

    let keys: Vec<_> = ["test", "build", "review"]
        .map(String::from)
        .into_iter()
        .chain((3..32).map(|index| format!("member-{index}")))
        .collect();
    let mut team = Team::new("Bench", keys.iter().map(|key| MemberSpec::new(key)))?;
    let answers = concat!(
        include_str!("../../../examples/team/build-1.txt"),
        include_str!("../../../examples/team/review-1.txt")
    );
    let output =
        answers.repeat(10) + "DISCUSSION: " + &"A line about build and review.\n".repeat(100) + "An unfinished";
    for key in &keys {
        team.apply(Update::Chunk(key, Stream::Stdout, output.as_bytes()), NOW);
    }
    let mut view = TeamView::new();
    for (name, key) in [("list", Key::Home), ("detail", Key::Enter), ("discussion", Key::Char('d'))] {
        view.press(key, &team);
        let mut frame = || view.lines(&team, NOW, &TimeZone::UTC, 160, Some(60));
        criterion.bench_function(name, |bench| {
            bench.iter(|| frame().iter().map(|line| line.paint(ColorLevel::Ansi256)).collect::<Vec<_>>());
        });
    }
    Ok(())
}
