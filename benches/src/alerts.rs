//! Delivery: what the background process costs, whether a storm loses anything, and what a link and the page carry.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use mow_core::{
    fleet::{OwnAgent, State},
    machines::CHANGES_VARIABLE,
};
use mow_store::{Connection, Delivery, Dispatcher, Machine, Notice, RouteOptions, background::Background};

use crate::{
    Result,
    fleet::{Sleepers, agents},
    follow::hook,
    measure::{Started, bare, costs, idle_percent, in_turns, mow, none, on_path, output, private_megabytes, under},
    process::PAYLOAD,
};

const OUTCOMES: usize = 10_000;
const SCRIPTS: usize = 50;
const STALLED_READERS: usize = 300;

fn background(home: &Path) -> Result {
    let mut sleepers = Sleepers::default();
    agents(home, 100, &mut sleepers)?;
    output(bare(mow(), home).args(["alerts", "on"]))?;
    let pid = Background::of(&Machine::in_home(home)).pid().ok_or("the background process has ended")?;
    under("the background process, 100 agents, idle", idle_percent(pid)?, "% of a core", 0.3);
    under("the background process, 100 agents, private memory", private_megabytes(pid)?, "MB", 5.0);
    let routine = Started { input: PAYLOAD, ..Started::new(&[mow()], "hook", home) };
    let took = in_turns(1000, &[Started::new(&[on_path("true")?], "", home), routine])?;
    costs("`hook`, a routine call, with alerts on", took[1], ("`true`", took[0]), 1.15);
    output(bare(mow(), home).args(["alerts", "off"])).map(drop)
}

/// Fifty scripts take turns to fail or finish, and go on at once.
fn report_outcomes(home: &Path, side: &str) -> Result {
    let machine = Machine::in_home(home);
    for index in 0..OUTCOMES / 2 {
        let script = OwnAgent::new("custom", &format!("{side}-{}", index % SCRIPTS))?;
        let outcome = if index % 2 == 0 { State::Failed } else { State::Idle };
        for state in [State::Working, outcome, State::Working] {
            machine.report(script.is(state, &format!("{side} {index}")))?;
        }
    }
    Ok(())
}

fn storm(near: &Path, far: &Path) -> Result {
    let machine = Machine::in_home(near);
    let words = [on_path("env")?.to_string_lossy().into_owned(), format!("HOME={}", far.display())];
    machine.add_connection(&Connection::new("far")?.with_command(words).with_mow(mow().to_str()))?;
    let (mut dispatcher, (sender, told)) = (Dispatcher::new(&machine), mpsc::channel());
    dispatcher.add(RouteOptions::new("counter"), move |notice: &Notice| match sender.send(notice.detail()) {
        Ok(()) => Delivery::Delivered,
        Err(error) => Delivery::GiveUp(error.to_string()),
    })?;
    let watcher = dispatcher.watch()?;
    let stopper = watcher.stopper();
    thread::spawn(move || watcher.for_each(|update| dispatcher.take(&update)));

    let mut busy = Sleepers::default();
    for _ in 0..thread::available_parallelism()?.get() {
        busy.0.push(Command::new("sh").args(["-c", "while :; do :; done"]).spawn()?);
    }
    thread::scope(|scope| {
        let over_there = scope.spawn(|| report_outcomes(far, "far").map_err(|error| error.to_string()));
        report_outcomes(near, "near")?;
        over_there.join().map_err(|_| "a reporter has panicked")?.map_err(Box::<dyn std::error::Error>::from)
    })?;
    let all: Vec<_> = std::iter::from_fn(|| told.recv_timeout(Duration::from_secs(5)).ok()).collect();
    stopper.stop();
    let distinct = all.iter().collect::<HashSet<_>>().len();
    none("10,000 passing outcomes, half over a link, every core busy: lost", OUTCOMES.saturating_sub(distinct));
    none("the same: doubled", all.len() - distinct);
    Ok(())
}

/// Runs twenty hooks a second among the first 200 of these agents' sessions, for ten seconds.
fn keep_busy(home: &Path, sleepers: &Sleepers, mut each_step: impl FnMut() -> Result) -> Result {
    let started = Instant::now();
    for step in 0..200 {
        thread::sleep((Duration::from_millis(50) * step).saturating_sub(started.elapsed()));
        let session = step as usize * 5 + 1;
        hook(home, sleepers.0[session].id(), session, "PreToolUse", &format!("make {:?}", started.elapsed()))?;
        each_step()?;
    }
    Ok(())
}

fn link(home: &Path, sleepers: &Sleepers) -> Result {
    let mut far_end = bare(mow(), home);
    far_end.args(["agents", "--follow", "--json", "--local"]).env(CHANGES_VARIABLE, "1");
    let mut child = far_end.stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().ok_or("no output")?);
    // The first line has the whole list.
    lines.read_line(&mut String::new())?;
    let counter = thread::spawn(move || lines.bytes().count());
    let started = Instant::now();
    keep_busy(home, sleepers, || Ok(()))?;
    drop(Sleepers(vec![child]));
    let bytes = counter.join().map_err(|_| "the counter has panicked")?;
    let rate = bytes as f64 / 1e3 / started.elapsed().as_secs_f64();
    under("a link, 1,000 agents and 20 hooks a second", rate, "kB a second", 100.0);
    Ok(())
}

fn stalled_readers(home: &Path, sleepers: &Sleepers) -> Result {
    let mut child = bare(mow(), home).args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn()?;
    let link = BufReader::new(child.stdout.take().ok_or("no output")?).lines().nth(1).ok_or("no link")??;
    let server = Sleepers(vec![child]);
    let (address, key) =
        link.split_once("http://").and_then(|(_, url)| url.split_once("/agents#key=")).ok_or("no key")?;
    let connect = || -> Result<TcpStream> {
        let mut reader = TcpStream::connect(address)?;
        write!(reader, "GET /api/agents/events HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {key}\r\n\r\n")?;
        reader.read_exact(&mut [0; 1000])?;
        Ok(reader)
    };
    let mut readers = vec![connect()?];
    keep_busy(home, sleepers, || Ok(()))?;
    let with_one = private_megabytes(server.0[0].id())?;
    keep_busy(home, sleepers, || {
        for _ in 0..2.min(STALLED_READERS - readers.len()) {
            readers.push(connect()?);
        }
        Ok(())
    })?;
    let growth = private_megabytes(server.0[0].id())? - with_one;
    under("the page's server, 1,000 busy agents: growth for 300 stalled readers", growth, "MB", 30.0);
    Ok(())
}

pub fn run(folder: &Path) -> Result {
    background(&folder.join("100"))?;
    storm(&folder.join("near"), &folder.join("far"))?;
    let (home, mut sleepers) = (folder.join("1000"), Sleepers::default());
    agents(&home, 1000, &mut sleepers)?;
    link(&home, &sleepers)?;
    stalled_readers(&home, &sleepers)
}
