//! Runs mow on another machine, and reads what it prints.
//!
//! The command gets one more word, `sh`, which means the same whether or not a shell reads it. What that shell is to run
//! comes on its standard input, so no id or path ever stands in a command line that some other shell may split.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use super::Connection;
use crate::program::{on_path, quoted};

/// A longer line ends the link.
const LINE_BYTES: u64 = 8 * 1024 * 1024;
const COMPLAINT_BYTES: usize = 2048;
/// How long a command that has closed its output may take to say why.
const LAST_WORDS: Duration = Duration::from_millis(300);
const MISSING: &str = "mow-is-missing";
const INSTALL: &str = "`cargo install --locked --path mow-cli` in a checkout of mow";

/// What a call gives next.
pub(super) enum Output {
    Line(String),
    /// Nothing has come in time.
    Silence,
    /// It has ended. The cause is for a caller that expected more.
    End(String),
}

/// A running call. Dropping it ends its processes on both sides, and so does the death of this process.
pub(super) struct Call {
    connection: Connection,
    child: Child,
    guard: Option<Child>,
    lines: mpsc::Receiver<io::Result<String>>,
    complaint: mpsc::Receiver<String>,
}

impl Connection {
    pub(super) fn is_ssh(&self) -> bool {
        Path::new(self.command()[0]).file_stem().is_some_and(|program| program == "ssh")
    }

    /// The shell over there ends mow when its input closes, which it does when the link or this process ends.
    fn script(&self, words: &[&str]) -> String {
        let mow = match self.mow().map(|path| (path, path.strip_prefix("~/"))) {
            None => "mow".to_owned(),
            Some((_, Some(in_home))) => format!("\"$HOME\"/{}", quoted(in_home)),
            Some((path, None)) => quoted(path),
        };
        let words = words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
        format!(
            "{{ PATH=$PATH:$HOME/.cargo/bin:$HOME/.local/bin; \
             command -v {mow} >/dev/null || {{ echo {MISSING} >&2; exit 127; }}; \
             exec 3<&0; {mow} {words} </dev/null 3<&- & own=$!; \
             {{ read -r line <&3; kill $own; }} >/dev/null 2>&1 & guard=$!; \
             wait $own; code=$?; kill $guard 2>/dev/null; exit $code; }}\n"
        )
    }

    fn start(&self) -> io::Result<Child> {
        let mut words = self.command();
        on_path(words[0]).ok_or_else(|| io::Error::other("there is no such program here"))?;
        if self.is_ssh() {
            words.splice(1..1, ["-T", "-o", "BatchMode=yes"]);
        }
        // With no terminal of its own, nothing can prompt over the board. Either way it leads a process group.
        let has_setsid = cfg!(target_os = "linux") && on_path("setsid").is_some();
        words.splice(..0, has_setsid.then_some("setsid"));
        let mut command = Command::new(words[0]);
        #[cfg(unix)]
        if !has_setsid {
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
        }
        command.args(&words[1..]).arg("sh").env_remove("TMUX").env_remove("TMUX_PANE");
        command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
    }

    /// Says what a command's complaint means, and what to do about it.
    fn explain(&self, complaint: &str) -> String {
        let (name, has) = (self.name(), |words: &[&str]| words.iter().any(|word| complaint.contains(word)));
        let command = self.command().into_iter().map(quoted).collect::<Vec<_>>().join(" ");
        if has(&[MISSING]) {
            format!(
                "mow is not installed there; install it with {INSTALL}, or name it with `mow machines add {name} --mow PATH`"
            )
        } else if has(&["unexpected argument '--", "unrecognized subcommand"]) {
            format!("mow is too old there; install the latest with {INSTALL}")
        } else if has(&["Host key verification failed"]) {
            format!("SSH does not know its host key, or that has changed; run `{command}` once to check it")
        } else if has(&["Permission denied (", "Too many authentication failures"]) {
            format!(
                "SSH wants a password or a passphrase; run `ssh-add` or `ssh-copy-id`, until `{command}` asks for none"
            )
        } else {
            let last = complaint.lines().map(str::trim).rfind(|line| !line.is_empty());
            last.map_or_else(
                || format!("`{command}` has ended; it must stay connected, and pass standard input on"),
                str::to_owned,
            )
        }
    }
}

/// Starts a process that ends the group of `child` once its own input closes, which even `kill -9` of this process does.
#[cfg(unix)]
fn guard(child: &Child) -> io::Result<Option<Child>> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"read -r line; kill -s KILL -- "-$0" "$0""#, &child.id().to_string()]);
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Some)
}

#[cfg(not(unix))]
fn guard(_: &Child) -> io::Result<Option<Child>> {
    Ok(None)
}

fn forward_lines(output: impl Read, sender: &mpsc::SyncSender<io::Result<String>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut bytes = Vec::new();
        let line = match output.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes) {
            Ok(0) => return,
            Ok(length) if length as u64 == LINE_BYTES => Err(io::Error::other("it sent a line of more than 8 MiB")),
            read => read.map(|_| String::from_utf8_lossy(&bytes).into_owned()),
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
    pub(super) fn start(connection: &Connection, words: &[&str]) -> Result<Self, String> {
        let start = || -> io::Result<Self> {
            let ((line_sender, lines), (complaint_sender, complaint)) = (mpsc::sync_channel(0), mpsc::channel());
            let mut call =
                Self { connection: connection.clone(), child: connection.start()?, guard: None, lines, complaint };
            call.guard = guard(&call.child)?;
            let (output, errors) = (call.child.stdout.take(), call.child.stderr.take());
            thread::Builder::new().spawn(move || output.map(|output| forward_lines(output, &line_sender)))?;
            thread::Builder::new().spawn(move || errors.map(|errors| complaint_sender.send(end_of(errors))))?;
            // A command that has failed already takes no input, and its complaint tells why.
            let _ = call.child.stdin.as_mut().map(|input| input.write_all(connection.script(words).as_bytes()));
            Ok(call)
        };
        start().map_err(|error| format!("cannot run {}: {error}", connection.command()[0]))
    }

    pub(super) fn next(&mut self, deadline: Instant) -> Output {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { return Output::Silence };
        match self.lines.recv_timeout(left) {
            Ok(Ok(line)) => Output::Line(line),
            Ok(Err(error)) => Output::End(error.to_string()),
            Err(mpsc::RecvTimeoutError::Timeout) => Output::Silence,
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                Output::End(self.connection.explain(&self.complaint.recv_timeout(LAST_WORDS).unwrap_or_default()))
            }
        }
    }

    /// The first line that `read` accepts. Others, such as a shell's greeting, are skipped.
    pub(super) fn answer<T>(
        mut self,
        patience: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, String> {
        let deadline = Instant::now() + patience;
        loop {
            match self.next(deadline) {
                Output::Line(line) => {
                    if let Some(answer) = read(&line) {
                        return Ok(answer);
                    }
                }
                Output::Silence => return Err(format!("no answer within {:.0} seconds", patience.as_secs_f64())),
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
