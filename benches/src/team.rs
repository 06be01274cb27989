//! The streaming parser and the team's frames.

use std::{fs, path::Path};

use mow_core::{
    Timestamp,
    discussion::{MemberSpec, Stream, Team, Update},
};
use mow_render::clean_output;

use crate::{
    Result,
    measure::{costs, faster, median, node, over, per_call, private_megabytes, seconds, under},
};

const ANSWERS: &str =
    concat!(include_str!("../../examples/team/build-1.txt"), include_str!("../../examples/team/review-1.txt"));
const MEGABYTE: usize = 1_000_000;

fn team() -> Result<Team> {
    Ok(Team::new("Bench", ["test", "build", "review"].map(MemberSpec::new))?.with_cleaner(clean_output))
}

/// The seconds that a megabyte takes in 64-byte chunks.
fn stream(team: &mut Team, text: &[u8]) -> f64 {
    seconds(|| {
        text.chunks(64).all(|chunk| team.apply(Update::Chunk("test", Stream::Stdout, chunk), Timestamp::UNIX_EPOCH))
    })
}

pub fn run(folder: &Path) -> Result {
    let one_line = ANSWERS.replace('\n', " ");
    for (kind, start, unit) in
        [("answers in two languages", "", ANSWERS), ("a discussion with no newline", "DISCUSSION: ", &one_line)]
    {
        let text = &unit.repeat(MEGABYTE / unit.len() + 1).into_bytes()[..MEGABYTE];
        let primed = || -> Result<Team> {
            let mut team = team()?;
            stream(&mut team, start.as_bytes());
            stream(&mut team, text);
            Ok(team)
        };
        let mut old = primed()?;
        let before = private_megabytes(std::process::id())?;
        let speed = 1.0 / median((1..100).map(|_| stream(&mut old, text)));
        let growth = private_megabytes(std::process::id())? - before;
        // Young and old take turns, so that a change in the machine's speed falls on both.
        let pairs =
            (0..31).map(|_| Ok([stream(&mut primed()?, text), stream(&mut old, text)])).collect::<Result<Vec<_>>>()?;
        let [young, old] = [0, 1].map(|side| median(pairs.iter().map(|pair| pair[side])) * 64.0 / MEGABYTE as f64);
        over(&format!("parsing {kind}, in 64-byte chunks"), speed, "MB/s", 100.0);
        costs("a chunk of that after 100 MB", old, ("after 1 MB", young), 1.1);
        under("growth over those 100 MB", growth, "MB", 1.0);
    }

    fs::write(folder.join("answers.txt"), ANSWERS)?;
    let pair = node("team.mjs", &[&folder.join("answers.txt").to_string_lossy()])?;
    faster("`appendChunk` from Node", pair[0], ("re-scanning a 40 KB tail", pair[1]), 10.0);

    let frames = [per_call("list", folder)?, per_call("detail", folder)?, per_call("discussion", folder)?];
    under(
        "a 160×60 frame for 32 members, in the slowest view",
        frames.into_iter().fold(0.0, f64::max) * 1e3,
        "ms",
        1.0,
    );
    Ok(())
}
