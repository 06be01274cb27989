//! Finds the hosts' clients among all processes, and looks at each of the others as seldom as it can.

use std::{
    collections::HashMap,
    path::Path,
    time::{Duration, Instant},
};

use mow_core::{intake::Client, system::System};

use crate::local::table;

/// A new process may yet become a client, as a wrapper script does, so it is looked at again for this long.
const YOUNG: Duration = Duration::from_secs(5);
/// Any other is looked at again this often. A shell may `exec` a host, and an id may be used again between two scans.
const RECHECK: Duration = Duration::from_secs(30);

#[derive(Debug)]
struct Known {
    client: Option<Client>,
    young_until: Instant,
    checked: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Scan(HashMap<u32, Known>);

impl Scan {
    pub(super) fn clients(&mut self, system: &'static dyn System, home: &Path) -> Vec<Client> {
        let (mut before, now) = (std::mem::take(&mut self.0), Instant::now());
        let young_until = now + YOUNG;
        let Some(table) = system.domain().and_then(|_| table::Names::open()) else { return Vec::new() };
        let check = |pid| {
            let is_a_candidate = table.is_own_and_called(pid, &Client::may_be_called);
            is_a_candidate.then(|| Client::of(system, system.process(pid)?, home)).flatten()
        };
        self.0.reserve(before.len());
        for pid in table.pids() {
            let known = match before.remove(&pid) {
                Some(known) if known.young_until < now && now - known.checked < RECHECK => known,
                Some(known) => Known { client: check(pid), checked: now, ..known },
                None => Known { client: check(pid), checked: now, young_until },
            };
            self.0.insert(pid, known);
        }
        self.0.values().filter_map(|known| known.client).collect()
    }
}
