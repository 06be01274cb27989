//! Following the board: what a change costs among many agents, and how soon it arrives.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use mow_store::Machine;

use crate::{
    Result,
    fleet::{Sleepers, agents},
    measure::{bare, mow, on_path, percentile, repository, under},
    screen::Screen,
};

const SAMPLES: usize = 100;
const HOOKS_PER_SECOND: u32 = 20;

/// Runs the hook of one session as a real process.
pub fn hook(home: &Path, client: u32, session: usize, event: &str, command: &str) -> Result {
    let payload = serde_json::json!({
        "hook_event_name": event, "session_id": format!("session-{session}"), "tool_name": "Bash", "tool_input": {"command": command}
    });
    let mut child =
        bare(mow(), home).arg("hook").env("CLAUDE_PID", client.to_string()).stdin(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no input")?.write_all(payload.to_string().as_bytes())?;
    Ok(child.wait().map(drop)?)
}

/// The milliseconds from a hook's start until `updates` has its command, at the 95th percentile.
fn latency(home: &Path, client: u32, updates: &mpsc::Receiver<String>) -> Result<f64> {
    updates.recv_timeout(Duration::from_secs(10))?;
    let mut samples = Vec::new();
    for sample in 0..SAMPLES {
        thread::sleep(Duration::from_millis(40));
        let (command, started) = (format!("make step-{sample}."), Instant::now());
        hook(home, client, 1, "PreToolUse", &command)?;
        while !updates.recv_timeout(Duration::from_secs(10))?.contains(&command) {}
        samples.push(started.elapsed().as_secs_f64() * 1e3);
    }
    Ok(percentile(samples, 95))
}

fn lines_of(command: &mut Command, programs: &mut Sleepers) -> Result<mpsc::Receiver<String>> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let (output, (sender, lines)) = (BufReader::new(child.stdout.take().ok_or("no output")?), mpsc::channel());
    programs.0.push(child);
    thread::spawn(move || output.lines().map_while(std::io::Result::ok).try_for_each(|line| sender.send(line)));
    Ok(lines)
}

fn latencies(home: &Path) -> Result {
    let mut sleepers = Sleepers::default();
    agents(home, 50, &mut sleepers)?;
    let client = sleepers.0[1].id();
    let row = |whom: &str, took| {
        under(&format!("from a hook's start to {whom}, 50 agents, 95th percentile"), took, "ms", 20.0)
    };

    let (mut watcher, (sender, updates)) = (Machine::in_home(home).watch()?, mpsc::channel());
    let stopper = watcher.stopper();
    let details = |update: mow_store::Update| update.fleet().agents().iter().map(|agent| agent.detail()).collect();
    thread::spawn(move || watcher.try_for_each(|update| sender.send(details(update))));
    row("the update in Rust", latency(home, client, &updates)?);
    stopper.stop();

    let (mut node, mut stream) = (bare(on_path("node")?, home), bare(mow(), home));
    node.arg(repository().join("benches/node/follow.mjs"));
    stream.args(["agents", "--follow", "--json"]);
    for (whom, command) in [("the update in Node", &mut node), ("the line of `agents --follow`", &mut stream)] {
        let mut program = Sleepers::default();
        row(whom, latency(home, client, &lines_of(command, &mut program)?)?);
    }
    Ok(())
}

pub fn run(folder: &Path) -> Result {
    latencies(&folder.join("50"))?;
    let (home, mut sleepers) = (folder.join("1000"), Sleepers::default());
    agents(&home, 1000, &mut sleepers)?;
    let session_at = |step: u32| step as usize * 5 + 1;
    // A hook notes when its client started, which the sessions above lack. A working day's sessions have it.
    for session in (0..10 * HOOKS_PER_SECOND).map(session_at) {
        hook(&home, sleepers.0[session].id(), session, "PreToolUse", "make")?;
    }
    let screen = Screen::start(&home, &["watch", "--all"])?;
    let percent = screen.percent_while(|| {
        let started = Instant::now();
        for step in 0..10 * HOOKS_PER_SECOND {
            thread::sleep((Duration::from_secs(1) * step / HOOKS_PER_SECOND).saturating_sub(started.elapsed()));
            let session = session_at(step);
            hook(&home, sleepers.0[session].id(), session, "PreToolUse", &format!("make step-{step}"))?;
        }
        Ok(())
    })?;
    under("`watch --all`, 1,000 agents and 20 hooks a second", percent, "% of a core", 5.0);
    Ok(())
}
