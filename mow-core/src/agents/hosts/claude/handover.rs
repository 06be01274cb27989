//! Finds the session that a new one takes over, as when a client moves its work to the background under a new id.

use std::time::Duration;

use super::transcript::read_successor;
use crate::agents::{
    hosts::{adapter::Outside, files::read_tail},
    reports::Report,
    sessions::Session,
};

/// The client notes the new id in its transcript at about the time at which the worker starts.
const TRIES: u32 = 6;
const PAUSE: Duration = Duration::from_millis(50);

/// Returns the id of the session whose transcript says that it goes on as that of `report`.
pub(super) fn predecessor(outside: Outside, report: &Report) -> Option<String> {
    if !report.hook.is_fork {
        return None;
    }
    let system = outside.system;
    let mut others = outside.sessions.all();
    others.retain(|session| session.host() == report.host() && session.process() != report.process());
    let goes_on_here = |session: &&Session| {
        let tail = session.client.transcript().and_then(|path| read_tail(system, path));
        tail.and_then(|tail| read_successor(&tail)).as_deref() == Some(report.host_id())
    };
    for _ in 0..TRIES {
        if let Some(found) = others.iter().find(goes_on_here) {
            return Some(found.id());
        }
        system.sleep(PAUSE);
    }
    None
}
