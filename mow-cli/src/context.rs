//! The process's surroundings: its folder, environment and output.

use std::{
    fmt::Write as _,
    io::{self, ErrorKind, IsTerminal, Write},
    path::PathBuf,
    sync::OnceLock,
    thread,
    time::Duration,
};

use mow_core::{Fleet, Timestamp};
use mow_render::{ColorLevel, Line, MAX_WIDTH, clean};
use mow_store::{Machine, Project, Warning};
use serde::Serialize;

use crate::failure::{Failure, Outcome};

/// An environment variable, unless it is empty.
pub(crate) fn env(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The private folder for what lasts only while a server runs.
pub(crate) fn runtime_folder() -> Outcome<PathBuf> {
    let base = env("XDG_RUNTIME_DIR").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    let folder = std::path::absolute(base.ok_or_else(|| Failure::new("set HOME or XDG_RUNTIME_DIR"))?)?.join("mow");
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .map_err(|error| Failure::new(format!("cannot create {}: {error}", folder.display())))?;
    Ok(folder)
}

pub(crate) fn is_terminal() -> bool {
    static IS_TERMINAL: OnceLock<bool> = OnceLock::new();
    *IS_TERMINAL.get_or_init(|| io::stdout().is_terminal())
}

/// How much colour standard output gets.
#[doc(hidden)]
pub fn color_level() -> ColorLevel {
    ColorLevel::detect(env, is_terminal())
}

/// The terminal's width, else `COLUMNS`, else 80.
#[doc(hidden)]
pub fn default_width() -> usize {
    let measured = is_terminal().then(|| terminal_size::terminal_size_of(io::stdout())).flatten();
    let told = || env("COLUMNS")?.trim().parse().ok().filter(|columns| *columns > 0);
    measured.map(|(width, _)| usize::from(width.0)).or_else(told).unwrap_or(80).min(MAX_WIDTH)
}

/// Where a command runs, and what it has to tell.
#[derive(Debug)]
pub struct Context {
    pub(crate) cwd: PathBuf,
    /// `--raw` was given.
    pub(crate) raw: bool,
    pub(crate) warnings: Vec<Warning>,
    /// Nothing may go to standard error.
    pub(crate) silent: bool,
}

impl Context {
    /// The context of this process.
    pub fn from_process() -> Self {
        Self {
            cwd: std::env::current_dir().unwrap_or_else(|_| ".".into()),
            raw: false,
            warnings: Vec::new(),
            silent: false,
        }
    }

    pub(crate) fn project(&self) -> Project {
        Project::find(&self.cwd)
    }

    /// The project, if the current folder is in one: it has planning files, or is a repository.
    pub(crate) fn enclosing_project(&self) -> Option<Project> {
        Some(self.project()).filter(|project| project.exists() || project.main_checkout().is_some())
    }

    /// The fleet in which to find `id`. Where that names an agent of this machine, no other is asked.
    pub(crate) fn fleet(&mut self, machine: &Machine, id: Option<&str>) -> Fleet {
        match id {
            Some(id) => machine.fleet_for(id, &mut self.warnings),
            None => machine.fleet(Timestamp::now(), &mut self.warnings),
        }
    }

    pub(crate) fn print(&mut self, text: &str) -> Outcome {
        self.flush_warnings();
        write_all(&mut io::stdout().lock(), text).map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::new(format!("cannot write to standard output: {error}")),
        })
    }

    pub(crate) fn print_lines(&mut self, lines: &[Line]) -> Outcome {
        let level = color_level();
        self.print(&lines.iter().map(|line| line.paint(level) + "\n").collect::<String>())
    }

    /// Prints JSON as `mow-tools.cjs` does: indented unless `--raw`, with no final newline.
    pub(crate) fn print_json(&mut self, value: &impl Serialize) -> Outcome {
        self.print(&escape_controls(self.json(value)?))
    }

    /// A value's JSON: indented unless `--raw`.
    pub(crate) fn json(&self, value: &impl Serialize) -> Outcome<String> {
        Ok(if self.raw { serde_json::to_string(value) } else { serde_json::to_string_pretty(value) }?)
    }

    /// Prints each note on a line, cleaned.
    pub(crate) fn print_notes(&mut self, notes: &[String]) -> Outcome {
        self.print_lines(&notes.iter().map(|note| Line::new().text(note)).collect::<Vec<_>>())
    }

    pub(crate) fn print_json_line(&mut self, json: String) -> Outcome {
        self.print(&escape_controls(json))?;
        self.print("\n")
    }

    /// Prints several lines of JSON with one write.
    pub(crate) fn print_json_lines(&mut self, lines: impl IntoIterator<Item = String>) -> Outcome {
        self.print(&lines.into_iter().map(|json| escape_controls(json) + "\n").collect::<String>())
    }

    /// Prints one line on standard error. If that fails, there is nowhere left to say so.
    pub(crate) fn complain(&self, heading: &str, message: &str) {
        if self.silent {
            return;
        }
        let _ = write_all(&mut io::stderr().lock(), &format!("{heading}: {}\n", clean(message)));
    }

    pub(crate) fn warn(&self, message: impl ToString) {
        self.complain("Warning", &message.to_string());
    }

    pub(crate) fn flush_warnings(&mut self) {
        std::mem::take(&mut self.warnings).iter().for_each(|warning| self.warn(warning));
    }
}

/// Escapes the characters that JSON allows in a string but a terminal would act on.
fn escape_controls(json: String) -> String {
    if !json.bytes().any(|byte| byte >= 0x7f) || json.lines().all(|line| clean(line) == line) {
        return json;
    }
    json.chars().fold(String::with_capacity(json.len()), |mut out, c| {
        let mut buffer = [0; 4];
        let text = &*c.encode_utf8(&mut buffer);
        if c < '\x7f' || clean(text) == text {
            out.push(c);
        } else {
            let _ = write!(out, "\\u{:04x}", c as u32);
        }
        out
    })
}

/// Writes it all, even to a pipe that Node has made non-blocking.
pub(crate) fn write_all(out: &mut impl Write, text: &str) -> io::Result<()> {
    let mut rest = text.as_bytes();
    loop {
        let step = if rest.is_empty() { out.flush().map(|()| None) } else { out.write(rest).map(Some) };
        match step {
            Ok(None) => return Ok(()),
            Ok(Some(0)) => return Err(ErrorKind::WriteZero.into()),
            Ok(Some(written)) => rest = &rest[written..],
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                thread::sleep(Duration::from_millis(1));
            }
            Err(error) => return Err(error),
        }
    }
}
