//! Finds the hosts' clients among all processes, and looks at each of the others as seldom as it can.

use std::{
    collections::HashMap,
    path::Path,
    time::{Duration, Instant},
};

use mow_core::{
    intake::{Client, DescribedHost},
    system::System,
};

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
    pub(super) fn clients(
        &mut self,
        system: &'static dyn System,
        home: &Path,
        described: &[DescribedHost],
    ) -> Vec<Client> {
        let (mut before, now) = (std::mem::take(&mut self.0), Instant::now());
        let mut is_due = |pid| {
            let known = before.remove(&pid);
            let young_until = known.as_ref().map_or(now + YOUNG, |known| known.young_until);
            let settled = known.filter(|known| young_until < now && now - known.checked < RECHECK);
            let is_due = settled.is_none();
            self.0.insert(pid, settled.unwrap_or(Known { client: None, young_until, checked: now }));
            is_due
        };
        for process in system.own_named(&mut is_due, &|name| !described.is_empty() || Client::may_be_called(name)) {
            self.0.entry(process.pid).and_modify(|known| known.client = Client::of(system, process, home, described));
        }
        self.0.values().filter_map(|known| known.client.clone()).collect()
    }
}
