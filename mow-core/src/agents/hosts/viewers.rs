//! Finds the terminal clients that show sessions which run in other processes. It takes a scan of every process.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use jiff::Timestamp;

use super::process::{is_launcher_of, read_launch};
use crate::{
    agents::{
        reports::Host,
        sessions::Session,
        system::{ProcessInfo, System, Viewer, pane_of},
    },
    time,
};

/// A watcher looks this often for a viewer of a session that has none.
const SCAN_GAP: Duration = Duration::from_millis(1500);

/// Each process of `host` that is in a terminal, leaving out launchers.
fn in_terminals(system: &dyn System, host: Host) -> Vec<ProcessInfo> {
    let mut named = system.all_named(&|name| host.is_called(name));
    named.retain(|entry| entry.terminal.is_some());
    let is_launcher = |entry: &ProcessInfo| {
        named.iter().any(|it| it.parent == entry.pid && is_launcher_of(system, host, *entry, *it))
    };
    named.iter().filter(|entry| !is_launcher(entry)).copied().collect()
}

/// Each process that may be showing one of `host`'s sessions in the background.
pub(crate) fn viewers_of(system: &dyn System, host: Host) -> Vec<ProcessInfo> {
    let Some(viewers) = host.adapter().and_then(|adapter| adapter.process().viewers.as_ref()) else {
        return Vec::new();
    };
    let mut found = in_terminals(system, host);
    found.retain(|entry| read_launch(system, host, Some(*entry), &|_| None, viewers.is_viewer));
    found
}

/// Returns whether a process was started for the session or the job with this id.
pub(crate) fn was_started_for(system: &dyn System, process: ProcessInfo, id: &str) -> bool {
    system.arguments(process.pid).iter().any(|word| word.rsplit('=').next() == Some(id))
}

pub(crate) fn attached(system: &dyn System, viewer: ProcessInfo) -> Viewer {
    Viewer::Attached(system.identity_of(viewer), pane_of(system, viewer))
}

/// Returns the viewer that has attached to `session`, as its command line tells.
pub(crate) fn viewer_started_for(system: &dyn System, session: &Session) -> Viewer {
    let mut viewers = viewers_of(system, session.host()).into_iter();
    let own = viewers.rfind(|viewer| was_started_for(system, *viewer, session.identity.native_id()));
    own.map_or(Viewer::Detached, |viewer| attached(system, viewer))
}

/// The last search for the viewer of a session that has lost its own. Attaching sends no hook.
#[derive(Clone, Debug, Default)]
pub(crate) struct ViewerSearch(Arc<Mutex<Option<(Timestamp, Viewer)>>>);

impl ViewerSearch {
    pub(crate) fn find(&self, system: &dyn System, session: &Session, now: Timestamp) -> Viewer {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(searched, viewer)| match viewer {
            Viewer::Attached(process, _) => system.is_dead(*process),
            _ => *searched > now || time::since(*searched, now) >= SCAN_GAP,
        });
        last.get_or_insert_with(|| (now, viewer_started_for(system, session))).1.clone()
    }
}
