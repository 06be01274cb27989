//! The background server.
//!
//! It holds a lock on its PID file for as long as it lives. So a file that is not locked is stale, whatever
//! process has its number now, and that process is never signalled.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process, setsid};

use super::Serve;
use crate::{
    Context,
    context::runtime_folder,
    failure::{Failure, Outcome},
};

const PID_FILE: &str = "serve.pid";
const TIMEOUT: Duration = Duration::from_millis(4500);
const ANSWER: Duration = Duration::from_secs(3);

fn cannot(action: &str, path: &Path, error: &io::Error) -> Failure {
    Failure::new(format!("cannot {action} {}: {error}", path.display()))
}

fn open(path: &Path) -> Outcome<File> {
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|error| cannot("open", path, &error))
}

/// Whether `done` comes true in time.
fn within_patience(mut done: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !done() {
        if started.elapsed() > TIMEOUT {
            return false;
        }
        thread::sleep(Duration::from_millis(10));
    }
    true
}

/// The running server's process id and URL, and its options unless it is of release 0.1.
fn running(pid_file: &Path) -> Option<(Pid, String, Option<String>)> {
    let mut file = File::open(pid_file).ok()?;
    let Err(TryLockError::WouldBlock) = file.try_lock_shared() else { return None };
    let text = io::read_to_string(&mut file).ok()?;
    let mut lines = text.lines().map(str::to_owned);
    Some((Pid::from_raw(lines.next()?.parse().ok().filter(|pid| *pid > 1)?)?, lines.next()?, lines.next()))
}

fn end(pid: Pid, pid_file: &Path) -> Outcome {
    let ends = |signal| kill_process(pid, signal).is_ok() && within_patience(|| running(pid_file).is_none());
    if !ends(Signal::TERM) && running(pid_file).is_some() && !ends(Signal::KILL) {
        return Err(Failure::new(format!("the server, process {}, does not end", pid.as_raw_nonzero())));
    }
    let _ = fs::remove_file(pid_file);
    Ok(())
}

/// Ends the server, and says whether one was running.
pub(crate) fn stop() -> Outcome<bool> {
    let pid_file = runtime_folder()?.join(PID_FILE);
    running(&pid_file).map_or(Ok(false), |(pid, ..)| end(pid, &pid_file).map(|()| true))
}

pub(super) fn run(serve: Serve, context: &mut Context) -> Outcome {
    let folder = runtime_folder()?;
    let pid_file = folder.join(PID_FILE);
    let options = format!("{:?}", serve.options()?);
    if serve.detached {
        // This fails only for a process that already leads its group.
        let _ = setsid();
        let mut file = open(&pid_file)?;
        file.try_lock().map_err(|_| Failure::new("the background server is running already"))?;
        file.set_len(0)?;
        return serve.serve(context, |url| Ok(writeln!(file, "{}\n{url}\n{options}", std::process::id())?));
    }

    // Starting, asking and stopping take turns, so that none sees a PID file that is half made.
    let turn = open(&folder.join("serve.lock"))?;
    if !within_patience(|| turn.try_lock().is_ok()) {
        return Err(Failure::new("another `mow serve` is starting or stopping the server; try again"));
    }
    match running(&pid_file) {
        Some((pid, ..)) if serve.stop => {
            end(pid, &pid_file)?;
            context.print("Stopped\n")
        }
        Some((_, url, Some(its))) if serve.daemon && serve.has_options() && its != options => {
            Err(Failure::new(format!(
                "a server with other options runs at {url}; to restart it, run `mow serve --stop` and then this command again"
            )))
        }
        Some((pid, url, _)) if !answers(&url) => Err(Failure::new(format!(
            "the server at {url} (process {}) does not answer; `mow serve --stop` ends it",
            pid.as_raw_nonzero()
        ))),
        Some((_, url, _)) if serve.link => context.print(&(super::agents_link(&url)? + "\n")),
        None if serve.link => Err(Failure::new("no server is running; `mow serve --daemon` starts one")),
        Some((pid, url, _)) => {
            context.print(&format!("Running at {} (process {})\n", super::with_key(&url)?, pid.as_raw_nonzero()))
        }
        None if serve.daemon => start(&serve).and_then(|announcement| context.print(&announcement)),
        None => {
            context.print("Not running\n")?;
            if serve.status { Err(Failure::Exit(1)) } else { Ok(()) }
        }
    }
}

/// Starts the server, and returns its first line once its page answers.
fn start(serve: &Serve) -> Outcome<String> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["serve", "--detached"]).args(serve.options()?);
    // Its errors come on the same pipe, in place of the URL.
    let (output, writer) = io::pipe()?;
    let mut child: Child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    drop(command);

    let (sender, outcome) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(first_answer(output)))?;
    let outcome =
        outcome.recv_timeout(TIMEOUT).unwrap_or_else(|_| Err(Failure::new("the server did not answer within 5 s")));
    if outcome.is_err() {
        let _ = child.kill().and_then(|()| child.wait());
    }
    outcome
}

fn first_answer(output: impl Read) -> Outcome<String> {
    let mut line = String::new();
    BufReader::new(output).read_line(&mut line)?;
    let Some((_, address)) = line.split_once("http://") else {
        let cause = line.trim().strip_prefix("Error: ").unwrap_or("the server ended before it listened");
        return Err(Failure::new(cause));
    };
    if answers(address.trim_end()) { Ok(line) } else { Err(Failure::new("the server's page does not answer")) }
}

/// Whether the page at this URL or address answers in time. A frozen server still takes connections.
fn answers(url: &str) -> bool {
    let address = url.trim_start_matches("http://").split('/').next().unwrap_or_default();
    let ask = || -> io::Result<String> {
        let mut socket = TcpStream::connect_timeout(&address.parse().map_err(io::Error::other)?, ANSWER)?;
        socket.set_read_timeout(Some(ANSWER))?;
        write!(socket, "GET / HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")?;
        io::read_to_string(socket)
    };
    ask().is_ok_and(|reply| reply.starts_with("HTTP/1.1 200"))
}
