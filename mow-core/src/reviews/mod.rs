//! Review verdicts, counted by project, reviewer, day and week: has the REVISE rate dropped?
//!
//! ```
//! use mow_core::{TimeZone, reviews::{Calendar, ProjectReport, Tally}};
//!
//! let calendar = Calendar::new("2026-04-02T12:00:00Z".parse()?, TimeZone::UTC);
//! let mut tally = Tally::new(&calendar);
//! tally.push(r#"{"ts":"2026-04-01T09:00:00Z","project":"shop","event":"verdict","detail":{"reviewer":"lead","verdict":"revise"}}"#);
//! tally.resolve();
//!
//! let shop = ProjectReport::new("1", [&tally], &calendar);
//! let answer = shop.trends().window(Some(30)).unwrap().answer();
//! assert!(answer.starts_with("REVISE rate 100% (1 of 1) in the last 30 days; too few"));
//! # Ok::<(), jiff::Error>(())
//! ```

mod drift;
mod export;
mod heard;
mod projects;
mod record;
mod report;
mod sections;
mod tally;
mod trends;
mod verdict;
mod window;
mod write;

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};

pub use drift::{DifferingLine, Drift, PairDrift, SectionDrift, SectionStatus};
pub use heard::LastWords;
#[doc(hidden)]
pub use projects::{Memory, PathHistory, upwards};
pub use projects::{Project, ProjectSettings, RecordsFile, Repository, projects};
pub use record::EVENTS;
pub use report::{ProjectReport, Report};
pub use tally::Tally;
pub use trends::Trends;
pub use verdict::Verdicts;
use verdict::{Decision, Verdict};
pub use window::Window;
pub use write::{new_record, new_record_in};

const WEEKS: i64 = 8;

/// Today in one time zone, and the windows that end with it: 7, 30 and 90 days, and any that are added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calendar {
    zone: TimeZone,
    today: Date,
    windows: BTreeSet<u32>,
}

impl Calendar {
    /// Returns the calendar at `now`.
    pub fn new(now: Timestamp, zone: TimeZone) -> Self {
        Self { today: zone.to_datetime(now).date(), zone, windows: [7, 30, 90].into() }
    }

    /// Adds a window of the last `days` days, today included. Zero is ignored.
    #[must_use]
    #[doc(hidden)]
    pub fn with_window(mut self, days: u32) -> Self {
        self.windows.extend((days > 0).then_some(days));
        self
    }

    /// Returns whether a [`Tally`] made with `earlier` still serves. It does unless the zone changed, or a window now reaches further back.
    #[doc(hidden)]
    pub fn follows(&self, earlier: &Self) -> bool {
        self.zone == earlier.zone && self.horizon() >= earlier.horizon()
    }

    fn horizon(&self) -> Date {
        self.days_ago(self.windows.last().copied().unwrap_or(0).into())
    }

    fn days_ago(&self, days: i64) -> Date {
        self.today.saturating_sub(SignedDuration::from_hours(24 * days))
    }

    fn mondays(&self) -> impl Iterator<Item = Date> {
        (0..WEEKS).map(|weeks| self.days_ago(7 * weeks + i64::from(self.today.weekday().to_monday_zero_offset())))
    }
}

/// Returns the project that a folder under the projects root belongs to: its name without a worktree's ending.
///
/// ```
/// assert_eq!(mow_core::reviews::project_folder("-src-shop--claude-worktrees-fix"), "-src-shop");
/// ```
#[doc(hidden)]
pub fn project_folder(folder: &str) -> &str {
    before_first(folder, &["--worktrees-", "-.worktrees-", "--claude-worktrees-", "-.claude-worktrees-"])
}

/// Returns a path as a folder's name under the projects root, in the spelling of the writers that change the most.
#[doc(hidden)]
pub fn hyphenated(path: &str) -> String {
    path.replace(['/', '\\', ':', '.', '_'], "-")
}

fn repository_name(path: &str) -> &str {
    last_part(path).strip_suffix(".git").filter(|name| !name.is_empty()).unwrap_or(last_part(path))
}

fn project_path(cwd: &str) -> &str {
    before_first(cwd, &["/.worktrees/", "/.claude/worktrees/", "\\.worktrees\\", "\\.claude\\worktrees\\"])
}

fn before_first<'a>(text: &'a str, marks: &[&str]) -> &'a str {
    &text[..marks.iter().filter_map(|mark| text.find(mark)).min().unwrap_or(text.len())]
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default()
}
