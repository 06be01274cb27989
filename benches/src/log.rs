//! A week of the log.

use std::{collections::BTreeMap, fmt::Write, fs, path::Path, time::Duration};

use mow_core::Timestamp;
use mow_store::Machine;

use crate::{
    Result,
    measure::{Started, costs, in_turns, mow, on_path},
};

const ENTRIES: u32 = 100_000;

pub fn run(folder: &Path) -> Result {
    let (now, week) = (Timestamp::now(), mow_core::log::KEPT - Duration::from_secs(3600));
    let mut hours = BTreeMap::<_, String>::new();
    for index in 0..ENTRIES {
        let (at, name) = (now - week / ENTRIES * (ENTRIES - index), format!("agent-{}", index % 50));
        let entry = serde_json::json!({
            "at": at, "agent": format!("claude:{name}"), "name": name, "project": "shop", "event": "asked", "detail": format!("Bash: make target-{index}")
        });
        writeln!(hours.entry(at.strftime("%Y-%m-%dT%H.ndjson").to_string()).or_default(), "{entry}")?;
    }
    let log = folder.join(".local/state/mow/log");
    fs::create_dir_all(&log)?;
    hours.iter().try_for_each(|(hour, text)| fs::write(log.join(hour), text))?;
    let counted = Machine::in_home(folder).log(Timestamp::UNIX_EPOCH, &mut Vec::new()).entries().len();
    if counted != ENTRIES as usize {
        return Err(format!("{counted} entries were read").into());
    }
    let took = in_turns(
        300,
        &[Started::new(&[on_path("true")?], "", folder), Started::new(&[mow()], "log --since 1h", folder)],
    )?;
    costs("`log --since 1h`, a week of 100,000 entries", took[1], ("`true`", took[0]), 5.0);
    Ok(())
}
