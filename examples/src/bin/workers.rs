//! Plays three workers against a copy of the sample project, and shows the dashboard as it changes.

use std::{
    error::Error,
    fs,
    io::{self, IsTerminal, Write},
    path::Path,
    thread,
    time::Duration,
};

use mow_core::{Message, PhaseId, Timestamp};
use mow_render::ColorLevel;
use mow_store::Project;

fn main() -> Result<(), Box<dyn Error>> {
    let copy = tempfile::tempdir()?;
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-project"), copy.path())?;
    let project = Project::find(copy.path());
    project.clear()?;

    let [seven, nine, ten] = [7, 9, 10].map(PhaseId::from);
    let now = Timestamp::now();
    let script = [
        Message::plan_started(now, &seven, "07-05"),
        Message::stage_transition(now, &nine, "researching", "planning"),
        Message::plan_started(now, &ten, "10-02"),
        Message::error(now, &seven, "07-05", "2 tests failed in cart.spec.ts"),
        Message::plan_created(now, &nine, "09-01"),
        Message::commit_made(now, &seven, "07-05", "e4f5a6b"),
        Message::input_needed(now, &ten, "permission_prompt", "Bash: npm test"),
    ];

    let mut out = io::stdout();
    let live = out.is_terminal();
    let level = ColorLevel::detect(|name| std::env::var(name).ok(), live);
    let width = terminal_size::terminal_size().map_or(80, |(width, _)| usize::from(width.0).min(100));
    let (zone, mut warnings, mut drawn) = (mow_store::system_zone(), Vec::new(), 0);
    for message in script {
        project.add_event(|now| message.to_event(now), &mut warnings)?;
        let lines = mow_render::dashboard(&project.dashboard(Timestamp::now(), &mut warnings), &zone, width);
        match drawn {
            0 => {}
            _ if live => {
                thread::sleep(Duration::from_millis(900));
                write!(out, "\x1b[{drawn}A\x1b[J")?;
            }
            _ => writeln!(out)?,
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", line.paint(level)))?;
        drawn = lines.len();
    }
    warnings.iter().for_each(|warning| eprintln!("Warning: {warning}"));
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?
        } else {
            fs::copy(entry.path(), target).map(drop)?
        }
    }
    Ok(())
}
