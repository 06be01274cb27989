//! The record of what one route has sent.
//!
//! It starts with the time from which on the route owes alerts. Each further line is an alert's id, and when it was sent.

use std::{collections::BTreeMap, time::Duration};

use mow_core::{
    Timestamp,
    alerts::{Alert, AlertId},
};

use crate::{Error, machine::records::OpenRecord};

/// When a record has this many alerts, its older half is dropped.
pub(super) const MOST_ALERTS: usize = 8000;
/// An id that can be reused stands for the same alert for this long.
const REUSED_AFTER: Duration = Duration::from_secs(60);

/// What has been read of the record. Only the lines that were added since are read again, so a long record costs nothing.
#[derive(Debug, Default)]
pub(super) struct Sent {
    /// The record's first line. It changes whenever older lines are dropped.
    first_line: String,
    /// Where the last line that was read begins. That one is read again, since it may have been unfinished.
    offset: usize,
    /// How many lines come before that.
    lines: usize,
    /// When each alert was last sent, in milliseconds.
    times: BTreeMap<u64, i64>,
}

fn time_in(line: &str) -> Option<i64> {
    line.trim_end().rsplit(' ').next()?.parse().ok()
}

fn key_in(line: &str) -> Option<u64> {
    u64::from_str_radix(line.split_once(' ')?.0, 16).ok()
}

/// Returns the line that says that the alert with this id was sent at `now`.
pub(super) fn line_for(id: AlertId, now: Timestamp) -> String {
    format!("\n{id} {}", now.as_millisecond())
}

impl Sent {
    /// Reads what the record has gained.
    pub(super) fn catch_up(&mut self, record: &mut OpenRecord) -> Result<(), Error> {
        if self.first_line != record.first_line {
            *self = Self { first_line: record.first_line.clone(), ..Self::default() };
        }
        let added = record.file.read_from(self.offset)?;
        let lines = added.split(|byte| *byte == b'\n').filter_map(|line| std::str::from_utf8(line).ok());
        self.times.extend(lines.filter_map(|line| key_in(line).zip(time_in(line))));
        self.lines += added.iter().filter(|byte| **byte == b'\n').count();
        self.offset += added.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
        Ok(())
    }

    pub(super) fn owes(&self, alert: &Alert, id: AlertId, now: Timestamp) -> bool {
        let began = time_in(&self.first_line);
        if alert
            .overdue_since()
            .zip(began)
            .is_some_and(|(due, began)| due.as_nanosecond() < i128::from(began) * 1_000_000)
        {
            return false;
        }
        match key_in(&format!("{id} ")).and_then(|key| self.times.get(&key)) {
            Some(_) if !id.is_reused() => false,
            // A machine that has been heard since its last alert is out of reach anew.
            Some(sent) if alert.phase().is_none() => alert.since().is_some_and(|heard| heard.as_millisecond() > *sent),
            Some(sent) => now.as_millisecond().saturating_sub(*sent) > REUSED_AFTER.as_millis() as i64,
            None => true,
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.lines >= MOST_ALERTS
    }
}

/// Returns the newer half of a record that is full. The route then owes nothing from before that half, so nothing is sent twice.
pub(super) fn newer_half(record: &str) -> String {
    let kept: Vec<_> = record.lines().skip(MOST_ALERTS / 2).collect();
    let began = kept.iter().find_map(|line| time_in(line)).unwrap_or_default();
    format!("{}\n{}", began.saturating_add(1), kept.join("\n"))
}
