use std::time::Duration;

use jiff::civil::Date;
use serde::{Serialize, Serializer};

/// To the nearest second.
fn seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(time.as_secs() + u64::from(time.subsec_millis() >= 500))
}

/// The waits of one project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct ProjectWaits {
    pub(super) project: String,
    pub(super) count: usize,
    #[serde(rename = "seconds", serialize_with = "seconds")]
    pub(super) total: Duration,
}

impl ProjectWaits {
    /// Its name.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// Returns how many waits it had.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns how long they took. One agent's overlapping waits count once.
    pub fn total(&self) -> Duration {
        self.total
    }
}

/// The waits for one tool, or for commands that start alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct RequestWaits {
    pub(super) request: String,
    pub(super) count: usize,
    #[serde(rename = "seconds", serialize_with = "seconds")]
    pub(super) total: Duration,
    pub(super) approved: usize,
    pub(super) refused: usize,
    #[serde(skip)]
    pub(super) rules: Vec<String>,
}

impl RequestWaits {
    /// Returns the group: `Bash: npm test`.
    pub fn request(&self) -> &str {
        &self.request
    }

    /// Returns how many waits it had.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns how long they took.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// Returns how many ended in a yes.
    pub fn approved(&self) -> usize {
        self.approved
    }

    /// Returns how many ended in a no.
    pub fn refused(&self) -> usize {
        self.refused
    }

    /// For each of its commands that was approved five times or more and never refused, the settings that allow exactly that.
    pub fn allow_rules(&self) -> &[String] {
        &self.rules
    }
}

/// What waiting cost. It serializes as `mow waits --json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[doc(hidden)]
pub struct Summary {
    pub(super) version: u32,
    pub(super) days: u32,
    pub(super) count: usize,
    #[serde(rename = "total_seconds", serialize_with = "seconds")]
    pub(super) total: Duration,
    #[serde(rename = "median_seconds", serialize_with = "seconds")]
    pub(super) median: Duration,
    pub(super) projects: Vec<ProjectWaits>,
    pub(super) requests: Vec<RequestWaits>,
    #[serde(skip)]
    pub(super) by_day: Vec<(Date, Duration)>,
}

impl Summary {
    /// Returns how many days it covers, today included.
    pub fn days(&self) -> u32 {
        self.days
    }

    /// Returns how many waits there were.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns how long they took. One agent's overlapping waits count once.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// Returns the middle wait; zero with none.
    pub fn median(&self) -> Duration {
        self.median
    }

    /// By project, the costliest first.
    pub fn projects(&self) -> &[ProjectWaits] {
        &self.projects
    }

    /// By request, the costliest first.
    pub fn requests(&self) -> &[RequestWaits] {
        &self.requests
    }

    /// By the day on which they began, oldest first.
    pub fn by_day(&self) -> &[(Date, Duration)] {
        &self.by_day
    }
}
