//! `mow watch` in a pseudo-terminal.

use std::{
    io::Write,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use crate::{
    Result, fixtures,
    measure::{bare, mow, output, percentile, under},
    screen::Screen,
};

pub fn run(folder: &Path) -> Result {
    fixtures::project(folder, 12, 100)?;
    let mut screen = Screen::start(folder, &["watch"])?;

    let mut latencies = Vec::new();
    for round in 0..200 {
        thread::sleep(Duration::from_millis(10 + round % 20));
        let started = Instant::now();
        output(
            bare(mow(), folder)
                .args(format!("dashboard event add --type error --phase 3 --detail pin-{round}.").split(' ')),
        )?;
        screen.shows(&format!("ERROR: pin-{round}."))?;
        latencies.push(started.elapsed().as_secs_f64() * 1e3);
    }
    under(
        "`watch`: from starting `event add` to its pin on the screen, 95th percentile",
        percentile(latencies, 95),
        "ms",
        50.0,
    );

    under("`watch`, idle", screen.idle_percent()?, "% of a core", 0.5);
    let before = screen.megabytes()?;
    under("`watch`, private memory", before, "MB", 5.0);

    let mut ingest = bare(mow(), folder)
        .args(["dashboard", "ingest", "-"])
        .stdin(std::process::Stdio::piped())
        .stdout(std::process::Stdio::null())
        .spawn()?;
    let mut feed = ingest.stdin.take().ok_or("no pipe")?;
    for number in 1..=100_000 {
        let kind = if number % 5 == 0 { "error" } else { "commit_made" };
        writeln!(
            feed,
            r#"{{"v":2,"type":"{kind}","phase":{},"plan":"p","commit_hash":"c","error":"last-{number}"}}"#,
            number % 12 + 1
        )?;
    }
    drop(feed);
    ingest.wait()?;
    screen.shows("ERROR: last-100000")?;
    under("`watch`, growth over 100,000 events", screen.megabytes()? - before, "MB", 1.0);
    Ok(())
}
