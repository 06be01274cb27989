//! Timing, starting processes, and the rows of the table.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use mow_core::json::Json;

use crate::Result;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(".."))
}

pub fn mow() -> PathBuf {
    repository().join("target/dist/mow")
}

pub fn on_path(program: &str) -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::split_paths(&path)
        .map(|folder| folder.join(program))
        .find(|file| file.is_file())
        .ok_or(format!("{program} is not on PATH"))?)
}

/// A command with `folder` as its home and a bare environment, since variables such as `NODE_EXTRA_CA_CERTS` slow Node's start.
pub fn bare(program: impl AsRef<Path>, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear().env("MOW_DISCOVER", "0").env("HOME", folder).current_dir(folder).stdin(Stdio::null());
    command
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{command:?} failed").into())
    }
}

/// Runs a script of `benches/node/`, and gives the numbers that it prints.
pub fn node(script: &str, args: &[&str]) -> Result<Vec<f64>> {
    let text = output(
        bare(on_path("node")?, repository()).env("FORCE_COLOR", "1").arg(format!("benches/node/{script}")).args(args),
    )?;
    Ok(Json::parse(&text)?.items().iter().filter_map(Json::to_f64).collect())
}

/// The most private memory that `mow` has, in MB. Its output goes to a full pipe, so that it is still there once its work is done.
pub fn peak_megabytes(folder: &Path, args: &[&str]) -> Result<f64> {
    const PIPE_BYTES: usize = 64 * 1024;
    const AT_REST: std::time::Duration = std::time::Duration::from_millis(300);
    let (_unread, mut full) = std::io::pipe()?;
    std::io::Write::write_all(&mut full, &[0; PIPE_BYTES])?;
    let mut child = bare(mow(), folder).args(args).stdout(full).spawn()?;
    let (mut peak, mut last_stat, mut changed) = (0.0_f64, String::new(), Instant::now());
    while changed.elapsed() < AT_REST {
        peak = peak.max(private_megabytes(child.id())?);
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id()))?;
        if stat != last_stat {
            (last_stat, changed) = (stat, Instant::now());
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill()?;
    child.wait()?;
    Ok(peak)
}

/// The memory that a running process shares with no other, in MB. That leaves out the program's own mapped text.
pub fn private_megabytes(pid: u32) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).ok_or("no RssAnon")?;
    Ok(line.trim().trim_end_matches(" kB").parse::<f64>()? * 1.024e-3)
}

/// The seconds that all of a process's threads have run.
fn cpu_seconds(pid: u32) -> Result<f64> {
    let ran = |task: std::io::Result<std::fs::DirEntry>| -> Result<f64> {
        // A thread may end meanwhile.
        let Ok(figures) = std::fs::read_to_string(task?.path().join("schedstat")) else { return Ok(0.0) };
        Ok(figures.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e9)
    };
    std::fs::read_dir(format!("/proc/{pid}/task"))?.map(ran).sum()
}

/// How much of a core a process takes while `work` goes on.
pub fn percent_while(pid: u32, work: impl FnOnce() -> Result) -> Result<f64> {
    let (before, started) = (cpu_seconds(pid)?, Instant::now());
    work()?;
    Ok((cpu_seconds(pid)? - before) / started.elapsed().as_secs_f64() * 100.0)
}

/// How much of a core a process takes over twenty seconds in which nothing happens.
pub fn idle_percent(pid: u32) -> Result<f64> {
    std::thread::sleep(std::time::Duration::from_secs(1));
    percent_while(pid, || {
        std::thread::sleep(std::time::Duration::from_secs(20));
        Ok(())
    })
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed().as_secs_f64()
}

pub fn percentile(mut samples: Vec<f64>, percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    percentile(samples.into_iter().collect(), 50)
}

/// The median seconds of one call, as criterion measures it in the program `calls`.
pub fn per_call(name: &str, folder: &Path) -> Result<f64> {
    let program = std::env::current_exe()?.with_file_name("calls");
    output(bare(program, folder).env("CRITERION_HOME", folder).args(["--bench", "--noplot", "--exact", name]))?;
    let estimates = Json::parse(&std::fs::read_to_string(folder.join(name).join("new/estimates.json"))?)?;
    let nanoseconds = estimates.get("median").and_then(|median| median.get("point_estimate")?.to_f64());
    Ok(nanoseconds.ok_or("criterion gave no median")? / 1e9)
}

/// The median seconds of each command, started in turns by a Node parent, as a host starts a hook.
pub fn in_turns(rounds: usize, cases: &[Started]) -> Result<Vec<f64>> {
    // An input may be too long for an argument.
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, serde_json::to_string(cases)?)?;
    node("start.mjs", &[&rounds.to_string(), &file.path().to_string_lossy()])
}

/// A command, the folder that is its home too, its input, and any further variables.
#[derive(serde::Serialize)]
pub struct Started {
    pub command: Vec<PathBuf>,
    pub folder: PathBuf,
    /// `{round}` stands for the round's number.
    pub input: &'static str,
    /// The input of a second run, which is not timed and takes back what the first did.
    pub after: &'static str,
    pub env: BTreeMap<&'static str, String>,
}

impl Started {
    pub fn new(start: &[PathBuf], line: &str, folder: &Path) -> Self {
        let command = start.iter().cloned().chain(line.split_whitespace().map(PathBuf::from)).collect();
        Self { command, folder: folder.to_owned(), input: "", after: "", env: BTreeMap::new() }
    }
}

pub fn time(seconds: f64) -> String {
    let (value, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")]
        .into_iter()
        .map(|(scale, unit)| (seconds * scale, unit))
        .find(|(value, unit)| *value >= 1.0 || *unit == "ns")
        .unwrap_or_default();
    format!("{value:.0$} {unit}", if value < 10.0 { 2 } else { usize::from(value < 100.0) })
}

fn row(work: &str, ours: &str, peer: &str, result: &str, target: &str, met: bool) {
    println!("| {work} | {ours} | {peer} | {result} | {target}{} |", if met { "" } else { ": **missed**" });
}

/// A row for a speed-up over a peer. With a `target` of zero it only informs.
pub fn faster(work: &str, ours: f64, (peer, theirs): (&str, f64), target: f64) {
    let wanted = if target > 0.0 { format!("at least {target}×") } else { String::new() };
    row(
        work,
        &time(ours),
        &format!("{peer}: {}", time(theirs)),
        &format!("{:.1}× as fast", theirs / ours),
        &wanted,
        theirs / ours >= target,
    );
}

/// A row for a cost as a multiple of a peer's. With a `most` of zero it only informs.
pub fn costs(work: &str, ours: f64, (peer, theirs): (&str, f64), most: f64) {
    let (wanted, met) =
        if most > 0.0 { (format!("at most {most}×"), ours / theirs <= most) } else { (String::new(), true) };
    row(
        work,
        &time(ours),
        &format!("{peer}: {}", time(theirs)),
        &format!("{:.2}× its time", ours / theirs),
        &wanted,
        met,
    );
}

/// A row for a figure that must stay under a bound.
pub fn under(work: &str, value: f64, unit: &str, bound: f64) {
    row(work, &format!("{value:.2} {unit}"), "", "", &format!("under {bound} {unit}"), value < bound);
}

/// A row for a figure that must reach a bound.
pub fn over(work: &str, value: f64, unit: &str, bound: f64) {
    row(work, &format!("{value:.0} {unit}"), "", "", &format!("at least {bound} {unit}"), value >= bound);
}

/// A row for a count that must be zero.
pub fn none(work: &str, count: usize) {
    row(work, &count.to_string(), "", "", "none", count == 0);
}
