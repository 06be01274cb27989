//! The library alone: validation, phase colours, a bar, banners and pruning. It needs no feature of either crate.

use mow_core::{
    Board, Message, Percent, PhaseId, Timestamp,
    board::prune_keeping_open,
    message::{Strictness, validate},
};
use mow_render::{ColorLevel, ProgressBar, banner_line, caution_line};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Validate what a worker has sent.
    let sent = r#"{"v":2,"type":"plan_complete","phase":"7","plan":"07-03","commit":"a1b2c3d","duration_min":"soon"}"#;
    let verdict = validate(sent, Strictness::Strict);
    println!("{}: {}", verdict.kind()?, verdict.warnings()[0]);

    // Each phase has a colour of its own, for its banner and its bar.
    let phase: PhaseId = "07".parse()?;
    let bar = ProgressBar::new(Percent::of(2, 5)).phase_color(phase.color()).line();
    for line in [banner_line("PHASE 7", phase.color(), 30), bar, caution_line("BUILD FAILED", 30)] {
        println!("{}", line.paint(ColorLevel::Ansi256));
    }

    // Prune a log to its last event. The error is still open, so it stays too.
    let now = Timestamp::UNIX_EPOCH;
    let messages = [
        Message::error(now, &8.into(), "08-01", "2 tests failed"),
        Message::plan_started(now, &phase, "07-04"),
        Message::commit_made(now, &phase, "07-04", "e4f5a6b"),
    ];
    let kept = prune_keeping_open(&messages.map(|message| message.to_event(now)), 1);
    let board: Board = kept.iter().cloned().collect();
    println!("{} events kept, and pinned: {}", kept.len(), board.pins()[0].detail());
    Ok(())
}
