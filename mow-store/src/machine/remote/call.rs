//! Runs mow on another machine, and reads what it prints.
//!
//! The command gets one more word, `sh`, which means the same whether or not a shell reads it. What that shell is to run
//! comes on its standard input, so no id or path ever stands in a command line that some other shell may split.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use log::debug;
use mow_core::{machines::CHANGES_VARIABLE, setup::unix_folders};

use super::{
    connection::Connection,
    detached,
    error::LinkError,
    ssh::{self, Purpose},
};
use crate::program::{on_path, quoted};

/// A longer line ends the link.
const LINE_BYTES: u64 = 8 * 1024 * 1024;
const COMPLAINT_BYTES: usize = 2048;
/// How long a command that has closed its output may take to say why.
const COMPLAINT_TIMEOUT: Duration = Duration::from_millis(300);
const MISSING: &str = "mow-is-missing";

/// What a call gives next.
pub(super) enum Output {
    Line(String),
    /// Nothing has come in time.
    Silence,
    /// It has ended. The cause is for a caller that expected more.
    End(LinkError),
}

/// A running call. Dropping it ends its processes on both sides, and so does the death of this process.
pub(super) struct Call {
    connection: Connection,
    started: Instant,
    child: Child,
    guard: Option<Child>,
    lines: mpsc::Receiver<Result<String, LinkError>>,
    complaint: mpsc::Receiver<String>,
}

impl Connection {
    /// Returns the command that reaches it for this purpose.
    pub(super) fn command_for(&self, purpose: Purpose) -> Vec<String> {
        let mut words = self.command();
        if ssh::is_ssh(words[0]) {
            return ssh::command(&words, purpose);
        }
        // `docker exec` and `kubectl exec` need one more letter for a terminal.
        let input_flag = words.iter_mut().skip_while(|word| **word != "exec").find(|word| **word == "-i");
        if let Some(flag) = input_flag.filter(|_| purpose == Purpose::Terminal) {
            *flag = "-it";
        }
        words.into_iter().map(str::to_owned).collect()
    }

    /// The shell over there ends mow when its input closes, which it does when the link or this process ends.
    fn script(&self, words: &[&str]) -> String {
        let mow = match self.mow().map(|path| (path, path.strip_prefix("~/"))) {
            None => "mow".to_owned(),
            Some((_, Some(in_home))) => format!("\"$HOME\"/{}", quoted(in_home)),
            Some((path, None)) => quoted(path),
        };
        let words = words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        let folders = unix_folders();
        format!(
            "{{ PATH=$PATH:{folders}; \
             command -v {mow} >/dev/null || {{ echo {MISSING} >&2; exit 127; }}; \
             exec 3<&0; {CHANGES_VARIABLE}=1 {mow} {words} </dev/null 3<&- & own=$!; \
             {{ read -r line <&3; kill $own; }} >/dev/null 2>&1 & guard=$!; \
             wait $own; code=$?; kill $guard 2>/dev/null; exit $code; }}\n"
        )
    }

    fn start(&self, purpose: Purpose) -> io::Result<Child> {
        on_path(self.command()[0]).ok_or_else(|| io::Error::other("there is no such program here"))?;
        let mut command = detached::command(&self.command_for(purpose));
        command.arg("sh");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    }

    /// What a command's complaint means.
    fn explain(&self, complaint: &str) -> LinkError {
        let has = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
        let command = self.command().into_iter().map(quoted).collect::<Vec<_>>().join(" ");
        if has(&[MISSING]) {
            LinkError::MowIsMissing { machine: self.name().to_owned() }
        } else if has(&["unexpected argument '--", "unrecognized subcommand"]) {
            LinkError::MowIsTooOld
        } else if has(&["Host key verification failed"]) {
            LinkError::UnknownHostKey { command }
        } else if has(&["Permission denied (", "Too many authentication failures"]) {
            LinkError::NeedsPassword { command }
        } else {
            match complaint.lines().map(str::trim).rfind(|line| !line.is_empty()) {
                Some(last) => LinkError::Refused(last.to_owned()),
                None => LinkError::Ended { command },
            }
        }
    }
}

/// Starts a process that ends the group of `child` once its own input closes, which even `kill -9` of this process does.
#[cfg(unix)]
fn guard(child: &Child) -> io::Result<Option<Child>> {
    let mut command = std::process::Command::new("/bin/sh");
    command.args(["-c", r#"read -r line; kill -s KILL -- "-$0" "$0""#, &child.id().to_string()]);
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Some)
}

#[cfg(not(unix))]
fn guard(_: &Child) -> io::Result<Option<Child>> {
    Ok(None)
}

fn forward_lines(output: impl Read, sender: &mpsc::SyncSender<Result<String, LinkError>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut bytes = Vec::new();
        let line = match output.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes) {
            Ok(0) => return,
            Ok(length) if length as u64 == LINE_BYTES => Err(LinkError::LineTooLong),
            Ok(_) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Err(error) => Err(LinkError::Refused(error.to_string())),
        };
        if sender.send(line).is_err() {
            return;
        }
    }
}

fn end_of(mut output: impl Read) -> String {
    let (mut kept, mut chunk) = (Vec::new(), [0; COMPLAINT_BYTES]);
    while let Ok(length @ 1..) = output.read(&mut chunk) {
        kept.extend_from_slice(&chunk[..length]);
        kept.drain(..kept.len().saturating_sub(COMPLAINT_BYTES));
    }
    String::from_utf8_lossy(&kept).into_owned()
}

impl Call {
    /// Runs mow over there with these words.
    pub(super) fn start(connection: &Connection, purpose: Purpose, words: &[&str]) -> Result<Self, LinkError> {
        debug!("Running mow {} on {}, through {:?}.", words.join(" "), connection.name(), connection.command());
        let start = || -> io::Result<Self> {
            let ((line_sender, lines), (complaint_sender, complaint)) = (mpsc::sync_channel(0), mpsc::channel());
            let mut call = Self {
                connection: connection.clone(),
                started: Instant::now(),
                child: connection.start(purpose)?,
                guard: None,
                lines,
                complaint,
            };
            call.guard = guard(&call.child)?;
            let (output, errors) = (call.child.stdout.take(), call.child.stderr.take());
            thread::Builder::new().spawn(move || output.map(|output| forward_lines(output, &line_sender)))?;
            thread::Builder::new().spawn(move || errors.map(|errors| complaint_sender.send(end_of(errors))))?;
            // A command that has failed already takes no input, and its complaint tells why.
            let _ = call.child.stdin.as_mut().map(|input| input.write_all(connection.script(words).as_bytes()));
            Ok(call)
        };
        start().map_err(|error| LinkError::CannotRun {
            program: connection.command()[0].to_owned(),
            cause: error.to_string(),
        })
    }

    pub(super) fn next(&mut self, deadline: Instant) -> Output {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Output::Silence };
        match self.lines.recv_timeout(left) {
            Ok(Ok(line)) => Output::Line(line),
            Ok(Err(error)) => Output::End(error),
            Err(mpsc::RecvTimeoutError::Timeout) => Output::Silence,
            Err(mpsc::RecvTimeoutError::Disconnected) => Output::End(
                self.connection.explain(&self.complaint.recv_timeout(COMPLAINT_TIMEOUT).unwrap_or_default()),
            ),
        }
    }

    /// Returns the first line that `read` accepts. Others, such as a shell's greeting, are skipped.
    pub(super) fn answer<T>(
        mut self,
        timeout: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, LinkError> {
        let deadline = self.started + timeout;
        loop {
            match self.next(deadline) {
                Output::Line(line) => {
                    if let Some(answer) = read(&line) {
                        return Ok(answer);
                    }
                }
                Output::Silence => return Err(LinkError::NoAnswer(timeout)),
                Output::End(cause) => return Err(cause),
            }
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        // Waiting closes the guard's input. The child is reaped only afterwards, so its id cannot belong to another.
        let _ = self.guard.as_mut().map(Child::wait);
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
