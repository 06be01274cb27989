//! Other programs: finding them, and running one that may hang.

use std::{
    io::{self, Read, Seek, Write},
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use wait_timeout::ChildExt;

/// How long a program may take that only answers a question.
pub const TIMEOUT: Duration = Duration::from_secs(3);
const STEP: Duration = Duration::from_millis(20);
/// What a program prints past this is dropped.
const MOST_BYTES: u64 = 16 * 1024 * 1024;

/// Returns where `program` is on `PATH`.
pub fn on_path(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

/// Returns what a command prints, or why it failed. One that takes more than a few seconds is ended.
pub fn output(command: &mut Command) -> Result<String, String> {
    output_for(command, "", TIMEOUT)
}

/// Works like [`output`], but with text on the command's standard input and a time limit of one's own.
pub fn output_for(command: &mut Command, input: &str, timeout: Duration) -> Result<String, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    // Files have no limit as pipes have, and nobody has to wait for a grandchild that keeps them open.
    let mut run = || -> io::Result<_> {
        let [mut given, printed, complained] = [scratch_file()?, scratch_file()?, scratch_file()?];
        given.write_all(input.as_bytes())?;
        given.rewind()?;
        let mut child =
            command.stdin(Stdio::from(given)).stdout(printed.try_clone()?).stderr(complained.try_clone()?).spawn()?;
        // Node may take over the signal that ends a wait early, so the wait is made in short steps.
        let (started, mut status) = (Instant::now(), None);
        while status.is_none() && started.elapsed() < timeout {
            status = child.wait_timeout(STEP)?;
        }
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok((status, text_of(printed)?, text_of(complained)?))
    };
    match run().map_err(|error| format!("cannot run {name}: {error}"))? {
        (Some(status), printed, _) if status.success() => Ok(printed),
        (Some(_), _, complaint) => Err(format!("{name}: {}", complaint.trim())),
        (None, ..) => Err(format!("{name} does not answer")),
    }
}

/// Returns a file that lives in memory, so that neither a full disk nor a `TMPDIR` that was removed stops an alert.
#[cfg(target_os = "linux")]
fn scratch_file() -> io::Result<std::fs::File> {
    Ok(rustix::fs::memfd_create("mow", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

/// Returns a file with no name. The folder in `TMPDIR` may have been removed since the process started.
#[cfg(not(target_os = "linux"))]
fn scratch_file() -> io::Result<std::fs::File> {
    tempfile::tempfile().or_else(|_| tempfile::tempfile_in("/tmp"))
}

fn text_of(mut file: std::fs::File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// `word` as a shell reads it back.
pub fn quoted(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}
