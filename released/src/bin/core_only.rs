//! Messages and the board with `mow-core` alone: no file, no clock, no terminal.

use mow_core::{Board, Message, PhaseId, Timestamp};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let now: Timestamp = "2026-02-20T10:05:00Z".parse()?;
    let phase: PhaseId = "07".parse()?;
    let received = [
        Message::plan_started(now, &phase, "07-03").to_string(),
        Message::input_needed(now, &phase, "permission_prompt", "Bash: npm test").to_string(),
        r#"{"v":2,"type":"commit_made","phase":7}"#.to_owned(),
    ];

    let mut board = Board::new();
    for text in &received {
        match Message::parse(text) {
            Ok(message) => {
                println!("{}", message.summary());
                board.apply(&message.to_event(now));
            }
            Err(error) => println!("Refused: {error}"),
        }
    }
    for pin in board.pins() {
        println!("Waiting: {}", pin.detail());
    }
    Ok(())
}
