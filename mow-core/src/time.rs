//! Times and durations as the files spell them.

use std::time::Duration;

use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    fmt::{rfc2822, strtime},
    tz::Offset,
};

/// Date spellings whose order of day and month is beyond doubt.
const DATES: [&str; 9] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%d-%b-%Y", "%d.%m.%Y"];

/// Writes a time in UTC with milliseconds, as JavaScript's `toISOString` does.
#[doc(hidden)]
pub fn format(time: Timestamp) -> String {
    format!("{time:.3}")
}

/// A time that serializes as [`format`] writes it.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Iso(pub(crate) Timestamp);

impl serde::Serialize for Iso {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:.3}", self.0))
    }
}

/// For `serialize_with`: a time as [`Iso`].
pub(crate) fn iso<S: serde::Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&Iso(*time), serializer)
}

/// For `serialize_with`: a time as [`Iso`], or `null`.
pub(crate) fn optional_iso<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&time.map(Iso), serializer)
}

/// Reads an ISO 8601 or RFC 2822 time, or a date in a common spelling with an optional time of day.
/// One without an offset is in UTC. `01/02/2026` could be either of two days, so it is not read.
///
/// ```
/// use mow_core::time::parse;
///
/// assert_eq!(parse("20 Feb 2026 10:05"), parse("2026-02-20T11:05:00+01:00"));
/// assert_eq!(parse("01/02/2026"), None);
/// ```
#[doc(hidden)]
pub fn parse(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    if text.len() > 64 {
        return None;
    }
    let civil = text.trim_end_matches("UTC").trim_end_matches("GMT").trim_end_matches('Z').trim_end();
    match civil.parse().ok().or_else(|| spelled(civil)) {
        Some(civil) => Offset::UTC.to_timestamp(civil).ok(),
        None => rfc2822::parse(text).ok().map(|zoned| zoned.timestamp()),
    }
}

fn spelled(text: &str) -> Option<DateTime> {
    DATES.iter().find_map(|spelling| {
        let (read, used) = strtime::BrokenDownTime::parse_prefix(spelling, text).ok()?;
        let date: Date = read.to_date().ok().filter(|date| date.year() >= 1970)?;
        let rest = text.get(used..)?.trim_start_matches([' ', ',', 'T']);
        Some(date.to_datetime(if rest.is_empty() { Time::midnight() } else { time_of_day(rest)? }))
    })
}

/// Reads `9:05`, `09:05:30` or `9:05 PM`.
pub(crate) fn time_of_day(text: &str) -> Option<Time> {
    ["%H:%M", "%H:%M:%S%.f", "%I:%M %p", "%I:%M:%S %p"].iter().find_map(|spelling| Time::strptime(spelling, text).ok())
}

/// Reads a count of seconds or milliseconds since 1970; the two ranges do not overlap between 1973 and 5138.
pub(crate) fn from_epoch(count: f64) -> Option<Timestamp> {
    Timestamp::from_millisecond(if count < 1e11 { count * 1000.0 } else { count } as i64).ok()
}

/// `time` without what [`format`] drops, so that a value equals itself read back from a file.
pub(crate) fn to_millisecond(time: Timestamp) -> Timestamp {
    Timestamp::from_millisecond(time.as_millisecond()).unwrap_or(time)
}

/// Returns how long ago `then` was; zero if it is still to come.
#[doc(hidden)]
pub fn since(then: Timestamp, now: Timestamp) -> Duration {
    now.duration_since(then).try_into().unwrap_or_default()
}

/// Returns the time `length` after `then`, or the last time there is.
pub(crate) fn after(then: Timestamp, length: Duration) -> Timestamp {
    then.checked_add(length).unwrap_or(Timestamp::MAX)
}

/// Reads `5m`, `4 min`, `1h 5min` or `45s`. A bare number is minutes.
///
/// ```
/// assert_eq!(mow_core::time::parse_duration("2m"), Some(std::time::Duration::from_secs(120)));
/// assert_eq!(mow_core::time::parse_duration("soon"), None);
/// ```
#[doc(hidden)]
pub fn parse_duration(text: &str) -> Option<Duration> {
    let mut rest = text.trim().trim_start_matches('~');
    let mut seconds = None;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        let tail = tail.trim_start();
        let (unit, tail) = tail.split_at(tail.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tail.len()));
        let unit = match unit.to_ascii_lowercase().trim_end_matches('s') {
            "" if unit.is_empty() => 60.0,
            "" | "sec" | "second" => 1.0,
            "m" | "min" | "minute" => 60.0,
            "h" | "hr" | "hour" => 3600.0,
            _ => return None,
        };
        seconds = Some(seconds.unwrap_or(0.0) + number.parse::<f64>().ok()? * unit);
        rest = tail.trim_start();
    }
    Duration::try_from_secs_f64(seconds.filter(|seconds| *seconds < 1e9)?).ok()
}
