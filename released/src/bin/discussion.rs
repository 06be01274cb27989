//! Replays a made-up discussion of three members and two rounds, in Japanese and English, as a feed:
//!
//! ```text
//! cargo run -p mow-examples --bin discussion | mow team -
//! ```
//!
//! With `--fast` it does not pause.

use std::{
    io::{self, Write},
    thread,
    time::Duration,
};

use mow_core::json::Json;

const MEMBERS: [&str; 3] = ["build", "review", "test"];
const ROUNDS: [[&str; 3]; 2] = [
    [
        include_str!("../../team/build-1.txt"),
        include_str!("../../team/review-1.txt"),
        include_str!("../../team/test-1.txt"),
    ],
    [
        include_str!("../../team/build-2.txt"),
        include_str!("../../team/review-2.txt"),
        include_str!("../../team/test-2.txt"),
    ],
];

fn call<'a>(name: &str, arguments: impl IntoIterator<Item = (&'a str, Json)>) -> io::Result<()> {
    writeln!(io::stdout(), "{}", Json::object([("call", name.into())].into_iter().chain(arguments)))
}

fn replay(pause: Duration) -> io::Result<()> {
    let items = MEMBERS.iter().map(|key| Json::object([("key", (*key).into())])).collect();
    call("start", [("title", "Should the search index be cached?".into()), ("items", items)])?;
    for (round, answers) in (1_u32..).zip(ROUNDS) {
        call("appendBroadcastEvent", [("text", format!("Round {round} begins").into())])?;
        for key in MEMBERS {
            call("markPhase", [("key", key.into()), ("phase", "communication".into()), ("round", round.into())])?;
        }
        // The members take turns with a few characters each, as models stream.
        let mut unsent = answers.map(str::chars);
        while unsent.iter().any(|rest| !rest.as_str().is_empty()) {
            for (key, rest) in MEMBERS.into_iter().zip(&mut unsent) {
                call("appendChunk", [("key", key.into()), ("text", rest.take(4).collect::<String>().into())])?;
            }
            thread::sleep(pause);
        }
        for key in MEMBERS {
            call("markFinished", [("key", key.into()), ("status", "completed".into())])?;
        }
        thread::sleep(30 * pause);
    }
    call(
        "judge",
        [("verdict", "converged".into()), ("confidence", 0.8.into()), ("reason", "One known limit remains.".into())],
    )
}

fn main() -> io::Result<()> {
    let fast = std::env::args().any(|arg| arg == "--fast");
    match replay(Duration::from_millis(if fast { 0 } else { 60 })) {
        // The viewer has quit.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
