//! `mow watch` in a pseudo-terminal.

use std::{
    fs,
    io::{Read, Write},
    num::NonZeroU16,
    path::Path,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use portable_pty::{CommandBuilder, PtySize};

use crate::{
    Result, fixtures,
    measure::{bare, mow, output, percentile, resident_megabytes, under},
};

const IDLE: Duration = Duration::from_secs(20);

/// The seconds that all of a process's threads have run.
fn cpu_seconds(pid: u32) -> Result<f64> {
    let ran = |task: std::io::Result<fs::DirEntry>| -> Result<f64> {
        Ok(fs::read_to_string(task?.path().join("schedstat"))?.split(' ').next().unwrap_or_default().parse::<f64>()?
            / 1e9)
    };
    fs::read_dir(format!("/proc/{pid}/task"))?.map(ran).sum()
}

pub fn run(folder: &Path) -> Result {
    fixtures::project(folder, 12, 100)?;
    let pty = portable_pty::native_pty_system().openpty(PtySize { rows: 40, cols: 100, ..PtySize::default() })?;
    let mut command = CommandBuilder::new(mow());
    command.arg("watch");
    command.cwd(folder);
    command.env_clear();
    let mut child = pty.slave.spawn_command(command)?;
    let pid = child.process_id().ok_or("no process id")?;

    let (sender, chunks) = mpsc::channel();
    let mut reader = pty.master.try_clone_reader()?;
    thread::spawn(move || {
        let mut buffer = [0; 16384];
        while let Ok(read @ 1..) = reader.read(&mut buffer) {
            let _ = sender.send(buffer[..read].to_vec());
        }
    });
    let [rows, cols] = [40, 100].map(|cells| NonZeroU16::new(cells).unwrap_or(NonZeroU16::MIN));
    let mut terminal = vt100::Parser::new(rows, cols, 0);
    let mut shows = |text: &str| -> Result {
        while !terminal.screen().contents().contains(text) {
            terminal.process(&chunks.recv_timeout(Duration::from_secs(10))?);
        }
        Ok(())
    };
    shows("q quit")?;

    let mut latencies = Vec::new();
    for round in 0..200 {
        thread::sleep(Duration::from_millis(10 + round % 20));
        let started = Instant::now();
        output(
            bare(mow(), folder)
                .args(format!("dashboard event add --type error --phase 3 --detail pin-{round}.").split(' ')),
        )?;
        shows(&format!("ERROR: pin-{round}."))?;
        latencies.push(started.elapsed().as_secs_f64() * 1e3);
    }
    under(
        "`watch`: from starting `event add` to its pin on the screen, 95th percentile",
        percentile(latencies, 95),
        "ms",
        50.0,
    );

    let before = cpu_seconds(pid)?;
    thread::sleep(IDLE);
    under("`watch`, idle", (cpu_seconds(pid)? - before) / IDLE.as_secs_f64() * 100.0, "% of a core", 0.5);
    let resident = resident_megabytes(pid)?;
    under("`watch`, resident", resident, "MB", 10.0);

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
    shows("ERROR: last-100000")?;
    under("`watch`, growth over 100,000 events", resident_megabytes(pid)? - resident, "MB", 1.0);
    Ok(child.kill()?)
}
