//! The board as `dashboard-state.json` holds it. Keys may be added, but `mow-tools.cjs` reads the first three.

use std::time::Duration;

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Board, Event, PhaseNews, Pin};
use crate::{
    PhaseId, Problem,
    json::{self, Json},
    time::Iso,
};

impl Board {
    /// Reads a saved board, as this crate or `mow-tools.cjs` wrote it.
    ///
    /// # Errors
    ///
    /// When `value` is not an object whose `pinned`, if it has one, is a list of objects.
    #[doc(hidden)]
    pub fn from_json(value: &Json) -> Result<Self, Problem> {
        Self::from_json_with(value, |phase| phase)
    }

    /// Works like [`from_json`](Self::from_json), but with each phase as `resolve` gives it. See [`Planning::resolve`](crate::planning::Planning::resolve).
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`from_json`](Self::from_json).
    #[doc(hidden)]
    pub fn from_json_with(value: &Json, resolve: impl Fn(PhaseId) -> PhaseId) -> Result<Self, Problem> {
        let Json::Object(members) = value else { return Err(Problem::new("not a JSON object")) };
        let mut board = Self::new();
        let not_pins = || Problem::new("\"pinned\" is not a list of pins");
        match value.get("pinned") {
            None => {}
            Some(Json::Array(pins)) => {
                // `mow-tools.cjs` lists a repeat as another pin; raising merges them.
                let any_time = Event::new("", Timestamp::UNIX_EPOCH);
                for pin in pins {
                    let pin = Pin::from_json(pin).ok_or_else(not_pins)?;
                    let phase = pin.phase().cloned().map(&resolve);
                    board.raise(pin.with_phase(phase), &any_time);
                }
            }
            Some(_) => return Err(not_pins()),
        }
        if let Some(Json::Object(phases)) = value.get("activity") {
            board.news = phases
                .iter()
                .filter_map(|(phase, news)| Some((resolve(phase.parse().ok()?), read_news(news))))
                .collect();
        }
        let others = members.iter().filter(|(key, _)| !["pinned", "activity"].contains(&key.as_str()));
        board.rest = others.map(|(key, value)| (key.clone(), value.clone())).collect();
        Ok(board)
    }

    /// Returns the board as `dashboard-state.json` holds it.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        Json::of(self)
    }

    /// Returns how many lines the last frame had, and when it was drawn.
    #[doc(hidden)]
    pub fn last_render(&self) -> Option<(usize, Timestamp)> {
        Some((self.rest.get("last_line_count")?.to_f64()? as usize, Json::to_time(self.rest.get("last_render_ts")?)?))
    }

    /// Notes a frame, so that the next one can overwrite it.
    #[doc(hidden)]
    pub fn set_last_render(&mut self, lines: usize, now: Timestamp) {
        self.rest.insert("last_line_count".to_owned(), lines.into());
        self.rest.insert("last_render_ts".to_owned(), now.into());
    }
}

fn read_news(value: &Json) -> PhaseNews {
    PhaseNews {
        activity: value.text("text").unwrap_or_default(),
        first: value.get("first_ts").and_then(Json::to_time),
        latest: value.get("ts").and_then(Json::to_time),
        complete: value.get("complete") == Some(&Json::Bool(true)),
        reported: value.get("seconds").and_then(Json::to_f64).and_then(|took| Duration::try_from_secs_f64(took).ok()),
    }
}

#[derive(Serialize)]
struct Saved<'a> {
    pinned: Vec<&'a Pin>,
    #[serde(flatten)]
    rest: IndexMap<&'a str, &'a Json>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    activity: IndexMap<&'a PhaseId, SavedNews<'a>>,
}

#[derive(Serialize)]
struct SavedNews<'a> {
    text: &'a str,
    ts: Option<Iso>,
    first_ts: Option<Iso>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
}

fn write_news(news: &PhaseNews) -> SavedNews<'_> {
    SavedNews {
        text: news.activity(),
        ts: news.latest.map(Iso),
        first_ts: news.first.map(Iso),
        complete: news.complete,
        seconds: news.reported.map(|took| took.as_secs_f64()),
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (no_lines, never) = (0_u32.into(), Json::Null);
        let defaults = [("last_line_count", &no_lines), ("last_render_ts", &never)];
        Saved {
            pinned: self.pins(),
            rest: defaults.into_iter().chain(self.rest.iter().map(|(key, value)| (key.as_str(), value))).collect(),
            activity: self.news.iter().map(|(phase, news)| (phase, write_news(news))).collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, Self::from_json)
    }
}
