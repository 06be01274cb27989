//! Other programs: finding them, and running one that may hang.

use std::{
    io,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(3);

pub(crate) fn on_path(program: &str) -> Option<PathBuf> {
    let names = [program.to_owned() + std::env::consts::EXE_SUFFIX, program.to_owned() + ".cmd"];
    let folders = std::env::split_paths(&std::env::var_os("PATH")?).collect::<Vec<_>>();
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|file| file.is_file())
}

/// What a command prints, or why it failed. One that takes more than a few seconds is ended.
pub(crate) fn output(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let cannot = |error: io::Error| format!("cannot run {name}: {error}");
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot)?;
    let (stdout, started) = (child.stdout.take(), Instant::now());
    let printed = thread::Builder::new().spawn(move || stdout.map(io::read_to_string)).map_err(cannot)?;
    while child.try_wait().map_err(cannot)?.is_none() {
        if started.elapsed() > PATIENCE {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(format!("{name} does not answer"));
        }
        thread::sleep(Duration::from_millis(1));
    }
    match child.wait_with_output().map_err(cannot)? {
        ended if ended.status.success() => Ok(printed.join().ok().flatten().and_then(Result::ok).unwrap_or_default()),
        ended => Err(format!("{name}: {}", String::from_utf8_lossy(&ended.stderr).trim())),
    }
}

/// `word` as a shell reads it back, for a command that a person is to run.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-%:,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
