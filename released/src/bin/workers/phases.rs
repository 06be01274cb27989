//! Three workers against a copy of the sample project.

use std::{fs, io, path::Path};

use mow_core::{Message, PhaseId, Timestamp};
use mow_store::{Machine, Project};

use crate::{Result, Stage};

pub fn play(stage: &mut Stage, home: &Path) -> Result {
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-project"), &home.join("shop"))?;
    let project = Project::find(&home.join("shop")).with_machine(Machine::in_home(home));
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

    let (zone, mut warnings) = (mow_store::system_zone(), Vec::new());
    for message in script {
        project.add_event(|now| message.to_event(now), &mut warnings)?;
        stage.show(&mow_render::dashboard(&project.dashboard(Timestamp::now(), &mut warnings), &zone, stage.width))?;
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
