//! Claude Code reads its settings again when they change, so another tool that rewrites them takes mow's hooks from a running session.

use std::{path::PathBuf, time::Duration};

use crate::{
    agents::{sessions::Session, system::System},
    time,
};

/// A hook may still run this long after the settings have lost it.
const RELOAD: Duration = Duration::from_secs(3);
const MOST_BYTES: u64 = 1024 * 1024;

/// Returns whether a settings file has changed since the last hook, and none of them calls mow any more.
pub(super) fn have_left_the_settings(system: &dyn System, session: &Session) -> bool {
    let own = session
        .client
        .origin()
        .and_then(|origin| origin.settings_folder.as_ref())
        .map(|folder| folder.join("settings.json"));
    let in_project = |name: &str| Some(session.place()?.root().join(".claude").join(name));
    let files: Vec<PathBuf> =
        [own, in_project("settings.json"), in_project("settings.local.json")].into_iter().flatten().collect();
    let has_changed = |file: &PathBuf| {
        let changed = system.size_and_time(file).and_then(|(_, changed)| changed);
        changed.is_some_and(|changed| {
            changed > session.times.opened && time::since(changed, session.times.reported) < RELOAD
        })
    };
    let calls_mow = |file: &PathBuf| system.read_end(file, MOST_BYTES).is_some_and(|text| text.contains("mow hook"));
    files.iter().any(has_changed) && !files.iter().any(calls_mow)
}
