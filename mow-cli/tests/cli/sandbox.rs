//! A temporary project and HOME in which to run the binary.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

pub const MOW: &str = env!("CARGO_BIN_EXE_mow");
pub const EVENTS: &str = ".planning/dashboard-events.ndjson";
pub const STATE: &str = ".planning/dashboard-state.json";

/// `PATH` as it is, but with a stand-in before any agent host that the machine has. Set-up asks a host for its version.
static PATH: std::sync::LazyLock<std::ffi::OsString> = std::sync::LazyLock::new(|| {
    let stand_ins = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hosts");
    fs::create_dir_all(&stand_ins).unwrap();
    for host in mow_core::fleet::Host::HOOKABLE.iter().filter(|host| mow_store::program::on_path(host.name()).is_some())
    {
        let _ = std::os::unix::fs::symlink(mow_store::program::on_path("false").unwrap(), stand_ins.join(host.name()));
    }
    std::env::join_paths([stand_ins].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())))
        .unwrap()
});

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// The output of a run that succeeded without a warning.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.code, &*self.err), (Some(0), ""));
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails_with(self, cause: &str) {
        assert_eq!((self.code, &*self.out, self.err.lines().count()), (Some(1), "", 1), "{self:?}");
        assert!(self.err.starts_with("Error: ") && self.err.contains(cause), "{self:?} lacks {cause}");
    }
}

pub fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Ran {
        code: output.status.code(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Splits at spaces; `~` stands for a space inside a word.
pub fn words(line: &str) -> Vec<String> {
    line.split(' ').map(|word| word.replace('~', " ")).collect()
}

/// Waits for something that must happen. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut done: impl FnMut() -> Result<(), String>) {
    let started = Instant::now();
    while let Err(state) = done() {
        assert!(started.elapsed() < Duration::from_secs(20), "{state}");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Waits until `found` gives exactly `wanted`.
#[track_caller]
pub fn reaches<T: PartialEq<U> + std::fmt::Debug, U: std::fmt::Debug>(found: impl Fn() -> T, wanted: U) {
    eventually(|| {
        let found = found();
        if found == wanted { Ok(()) } else { Err(format!("{found:?} is not {wanted:?}")) }
    });
}

/// [`reaches`], and a second look a moment later. It is for where no marker can pass, as through a sound or a process list.
#[track_caller]
pub fn settles_at<T: PartialEq<U> + std::fmt::Debug, U: std::fmt::Debug + Clone>(found: impl Fn() -> T, wanted: U) {
    reaches(&found, wanted.clone());
    thread::sleep(HOLD + Duration::from_millis(100));
    assert_eq!(found(), wanted);
}

/// Longer than the hold on an ordinary alert.
const HOLD: Duration = Duration::from_millis(500);

/// Checks that `told` gives exactly the alerts that are `wanted`, and that no further one is on its way.
///
/// It raises a marker alert once any other would be out of its hold, and checks again when that marker has arrived
/// by the same route. So a slow machine cannot make the check pass. Each line of `told` must name its agent.
#[track_caller]
pub fn is_told_only(sandbox: &Sandbox, told: impl Fn() -> Vec<String>, wanted: &[&str]) {
    let is_a_marker = |line: &String| line.contains("marker");
    let real = || Vec::from_iter(told().into_iter().filter(|line| !is_a_marker(line)));
    let markers = || told().into_iter().filter(is_a_marker).count();
    reaches(real, wanted);
    thread::sleep(HOLD);

    let before = markers();
    sandbox.run("agents report --id marker --state waiting --detail marker").ok();
    reaches(|| markers() > before, true);
    sandbox.run("agents report --id marker --state gone").ok();
    assert_eq!(real(), wanted);
}

/// `text` as editors save it, each with its name.
pub fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
    };
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("no final newline", text.trim_end().into()),
        ("trailing spaces", text.replace('\n', " \t\n").into()),
        ("blank lines around", format!("\n\n{text}\n\n").into()),
    ]
}

pub fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

impl Sandbox {
    /// A folder that is no project.
    pub fn bare() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let root = home.join("shop");
        fs::create_dir(&root).unwrap();
        Self { _folder: folder, home, root }
    }

    pub fn new() -> Self {
        let sandbox = Self::bare();
        fs::create_dir(sandbox.path(".planning")).unwrap();
        sandbox
    }

    pub fn sample() -> Self {
        let sandbox = Self::bare();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/sample-project"), &sandbox.root);
        sandbox
    }

    /// Makes the project a repository, with all that is there committed.
    pub fn in_git(self) -> Self {
        self.git("init -q");
        self.git("add -A");
        self.git("-c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m start");
        self
    }

    pub fn git(&self, line: &str) -> String {
        finish(self.program("git").args(words(line)), "").out
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn append(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::File::options()
            .append(true)
            .create(true)
            .open(self.path(path))
            .unwrap()
            .write_all(content.as_ref())
            .unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Returns every file and link in the home folder and the project, sorted, but for git's own.
    pub fn files(&self) -> Vec<String> {
        let listed = finish(self.program("find").args(["..", "!", "-type", "d", "!", "-path", "*/.git/*"]), "").ok();
        let mut files: Vec<_> = listed.lines().map(String::from).collect();
        files.sort();
        files
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).env_clear().env("PATH", &*PATH);
        command
            .env("HOME", &self.home)
            .env("MOW_DISCOVER", "0")
            .env("MOW_SYSTEM_ROOT", &self.home)
            .env("TZ", "UTC")
            .env("TMUX_TMPDIR", &self.home)
            .env("LANG", "C.UTF-8");
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(MOW);
        command.args(words(line));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        finish(&mut self.command(line), "")
    }

    #[track_caller]
    pub fn add(&self, kind: &str, phase: &str, detail: &str) {
        finish(self.command("dashboard event add").args(["--type", kind, "--phase", phase, "--detail", detail]), "")
            .ok();
    }

    /// The pins' details.
    #[track_caller]
    pub fn pins(&self) -> Vec<String> {
        let state: Value = serde_json::from_str(&self.run("dashboard state").out).unwrap();
        state["pinned"].as_array().unwrap().iter().map(|pin| pin["detail"].as_str().unwrap().to_owned()).collect()
    }
}
