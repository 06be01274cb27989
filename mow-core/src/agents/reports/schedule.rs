//! What will wake an agent that is at rest: a cron job, a wake-up or a monitor.

use std::time::Duration;

use jiff::Timestamp;

use super::excerpt;
use crate::{text::stable_hash, time};

/// A host spreads its jobs out, so one may fire this long before its time.
const EARLY: Duration = Duration::from_secs(120);
/// The prompts of further jobs are taken for the person's.
const MOST_JOBS: usize = 50;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Schedule {
    /// When the first job fires. A monitor has no time.
    pub(crate) wakes_at: Option<Timestamp>,
    /// A hash of each job's prompt, which the host sends as if the person had typed it.
    pub(crate) prompts: Vec<u64>,
}

impl Schedule {
    pub(crate) fn add_job(&mut self, prompt: &str, fires_at: Option<Timestamp>) {
        self.wakes_at = self.wakes_at.into_iter().chain(fires_at).min();
        if self.prompts.len() < MOST_JOBS {
            self.prompts.push(stable_hash(excerpt::detail(prompt.trim_start()).as_bytes()));
        }
    }

    /// Returns whether a job has sent this prompt, which is given as a report has it.
    pub(crate) fn has_sent(&self, prompt: &str, now: Timestamp) -> bool {
        let is_due = self.wakes_at.is_none_or(|at| time::since(now, at) <= EARLY);
        is_due && self.prompts.contains(&stable_hash(prompt.as_bytes()))
    }
}
