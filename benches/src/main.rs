//! Runs the benchmarks, and prints their table in Markdown. Start it with `benches/run`.

mod alerts;
mod decide;
mod fixtures;
mod fleet;
mod follow;
mod library;
mod log;
mod machines;
mod measure;
mod process;
mod reviews;
mod scale;
mod screen;
mod team;
mod watch;
mod workmux;

use std::path::Path;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Suite = fn(&Path) -> Result;

const SUITES: [(&str, Suite); 12] = [
    ("process", process::run),
    ("fleet", fleet::run),
    ("follow", follow::run),
    ("machines", machines::run),
    ("alerts", alerts::run),
    ("decide", decide::run),
    ("log", log::run),
    ("scale", scale::run),
    ("library", library::run),
    ("watch", watch::run),
    ("team", team::run),
    ("reviews", reviews::run),
];

fn main() -> Result {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| *name != "host" && SUITES.iter().all(|(known, _)| known != name)) {
        return Err(format!("there is no suite named {unknown}").into());
    }
    println!("| Work | mow | Peer | Result | Target |\n|---|---|---|---|---|");
    for (_, suite) in SUITES.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|asked| asked == name)) {
        // On the checkout's disk, since a sync costs nothing where /tmp is in memory.
        let folder = tempfile::tempdir_in(measure::repository().join("target"))?;
        std::fs::create_dir(folder.path().join(".git"))?;
        suite(folder.path())?;
    }
    Ok(())
}
