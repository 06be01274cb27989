//! The board as `dashboard-state.json` holds it. Keys may be added, but `mow-tools.cjs` reads the first three.

use std::time::Duration;

use jiff::Timestamp;

use super::{Board, Event, PhaseNews, Pin};
use crate::{Problem, json::Json, time};

impl Board {
    /// Reads a saved board, as this crate or `mow-tools.cjs` wrote it.
    ///
    /// # Errors
    ///
    /// When `value` is not an object whose `pinned`, if it has one, is a list of objects.
    pub fn from_json(value: &Json) -> Result<Self, Problem> {
        let Json::Object(members) = value else { return Err(Problem::new("not a JSON object")) };
        let mut board = Self::new();
        let not_pins = || Problem::new("\"pinned\" is not a list of pins");
        match value.get("pinned") {
            None => {}
            Some(Json::Array(pins)) => {
                // `mow-tools.cjs` lists a repeat as another pin; raising merges them.
                let any_time = Event::new("", Timestamp::UNIX_EPOCH);
                for pin in pins {
                    board.raise(Pin::from_json(pin).ok_or_else(not_pins)?, &any_time);
                }
            }
            Some(_) => return Err(not_pins()),
        }
        if let Some(Json::Object(phases)) = value.get("activity") {
            board.news =
                phases.iter().filter_map(|(phase, news)| Some((phase.parse().ok()?, read_news(news)))).collect();
        }
        let others = members.iter().filter(|(key, _)| !["pinned", "activity"].contains(&key.as_str()));
        board.rest = others.map(|(key, value)| (key.clone(), value.clone())).collect();
        Ok(board)
    }

    /// The board as `dashboard-state.json` holds it.
    pub fn to_json(&self) -> Json {
        let mut value = Json::object([
            ("pinned", self.pins().into_iter().map(Pin::to_json).collect()),
            ("last_line_count", 0_u32.into()),
            ("last_render_ts", Json::Null),
        ]);
        for (key, other) in &self.rest {
            value.set(key, Some(other.clone()));
        }
        let news = self.news.iter().map(|(phase, news)| (phase.as_str(), write_news(news)));
        value.set("activity", (!self.news.is_empty()).then(|| Json::object(news)));
        value
    }

    /// How many lines the last frame had, and when it was drawn.
    pub fn last_render(&self) -> Option<(usize, Timestamp)> {
        Some((self.rest.get("last_line_count")?.to_f64()? as usize, time::from_json(self.rest.get("last_render_ts")?)?))
    }

    /// Notes a frame, so that the next one can overwrite it.
    pub fn set_last_render(&mut self, lines: usize, now: Timestamp) {
        self.rest.insert("last_line_count".to_owned(), lines.into());
        self.rest.insert("last_render_ts".to_owned(), now.into());
    }
}

fn read_news(value: &Json) -> PhaseNews {
    PhaseNews {
        activity: value.text("text").unwrap_or_default(),
        first: value.get("first_ts").and_then(time::from_json),
        latest: value.get("ts").and_then(time::from_json),
        complete: value.get("complete") == Some(&Json::Bool(true)),
        reported: value.get("seconds").and_then(Json::to_f64).and_then(|took| Duration::try_from_secs_f64(took).ok()),
    }
}

fn write_news(news: &PhaseNews) -> Json {
    let mut value =
        Json::object([("text", news.activity().into()), ("ts", news.latest.into()), ("first_ts", news.first.into())]);
    value.set("complete", news.complete.then_some(true));
    value.set("seconds", news.reported.map(|took| took.as_secs_f64()));
    value
}
