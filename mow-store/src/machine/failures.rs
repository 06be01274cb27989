//! The routes that fail, as each dispatcher writes them down, so that every front end can show them.

use std::path::Path;

use mow_core::{
    Timestamp,
    fleet::{Process, Trouble},
    system::{Liveness, System},
};
use serde::{Deserialize, Serialize};

use super::records::Record;

/// A route that has failed for a while, or for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) route: String,
    /// The headline of the alert that did not arrive.
    pub(crate) alert: String,
    pub(crate) cause: String,
    pub(crate) since: Timestamp,
}

/// A failure counts only while the process that has met it lives. The next one tries that route for itself.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// The name of the route's record, hashed, since it may hold a secret address.
    key: u64,
    holder: Process,
    #[serde(flatten)]
    failure: Failure,
}

#[derive(Clone, Debug)]
pub(crate) struct Failures {
    record: Record,
    system: &'static dyn System,
}

/// Returns the id of the problem that a failure of this route is.
pub(crate) fn problem_id(route: &str) -> String {
    format!("route:{route}")
}

impl Failures {
    pub(crate) fn new(state: &Path, system: &'static dyn System) -> Self {
        Self { record: Record::new(state.join("failures.json")), system }
    }

    fn own_process(&self) -> Process {
        self.system.identify(Process::new(self.system.own_pid(), None))
    }

    fn counts(&self, entry: &Entry) -> bool {
        matches!(self.system.liveness(entry.holder), Liveness::Running | Liveness::Stopped)
    }

    fn read(&self) -> Vec<Entry> {
        self.record.json().unwrap_or_default()
    }

    /// If this cannot be written, the state folder's own problem says so.
    fn change(&self, change: impl FnOnce(&mut Vec<Entry>)) {
        let _ = self.record.change_json(|entries: &mut Vec<Entry>| {
            entries.retain(|entry| self.counts(entry));
            change(entries);
        });
    }

    /// Writes down a failure of the route with this key. One that is known keeps its time, and so alerts only once.
    pub(crate) fn note(&self, key: u64, mut failure: Failure) {
        self.change(|entries| {
            if let Some(place) = entries.iter().position(|entry| entry.key == key) {
                failure.since = entries.remove(place).failure.since;
            }
            entries.push(Entry { key, holder: self.own_process(), failure });
        });
    }

    /// Forgets the failure of a route that has delivered, whichever process met it.
    pub(crate) fn clear(&self, key: u64) {
        if self.read().iter().any(|entry| entry.key == key) {
            self.change(|entries| entries.retain(|entry| entry.key != key));
        }
    }

    pub(super) fn problems(&self) -> Vec<Trouble> {
        let problem = |Failure { route, alert, cause, since }: Failure| {
            let fix = match &*route {
                "--exec" => "Mend the command. Its exit code 75 asks for another try".to_owned(),
                _ => format!("Mend {route}, and try it with `mow alerts test`"),
            };
            Trouble::new(
                &problem_id(&route),
                &format!("The route {route} fails"),
                &format!("\"{alert}\" may not have arrived, since {cause}"),
                &fix,
                since,
            )
        };
        self.read().into_iter().filter(|entry| self.counts(entry)).map(|entry| problem(entry.failure)).collect()
    }
}
