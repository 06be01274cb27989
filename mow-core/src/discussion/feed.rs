//! The controller's calls as JSON, one a line, so that any language can drive a team.

use jiff::Timestamp;

use super::{MemberSpec, Queue, Stream, Team, Update};
use crate::{Problem, json::Json, text::quote};

fn text<'a>(call: &'a Json, key: &str) -> Result<Option<&'a str>, Problem> {
    call.get(key)
        .map(|value| value.as_str().ok_or_else(|| Problem::new(format!("\"{key}\" must be a string"))))
        .transpose()
}

fn required<'a>(call: &'a Json, key: &str) -> Result<&'a str, Problem> {
    text(call, key)?.ok_or_else(|| Problem::new(format!("\"{key}\" is missing")))
}

fn spec(item: &Json) -> Result<MemberSpec, Problem> {
    let spec = MemberSpec::new(required(item, "key")?).with_label(text(item, "label")?.unwrap_or_default());
    match item.get("partners") {
        None => Ok(spec),
        Some(Json::Array(partners)) => Ok(spec.with_partners(partners.iter().map(Json::to_text))),
        Some(_) => Err(Problem::new("\"partners\" must be a list")),
    }
}

fn queue(status: &Json) -> Result<Option<Queue>, Problem> {
    let Some(Json::Bool(is_waiting)) = status.get("isWaiting") else {
        return Err(Problem::new("\"isWaiting\" must be true or false"));
    };
    let number = |key| status.get(key).and_then(Json::to_f64).filter(|number| *number >= 0.0);
    let waited = number("waitedMs").and_then(|waited| std::time::Duration::try_from_secs_f64(waited / 1000.0).ok());
    Ok(is_waiting.then(|| {
        Queue::new(waited, number("queuePosition").map(|it| it as u32), number("queuedAhead").map(|it| it as u32))
    }))
}

impl Team {
    /// Returns a team from `{title, items: [{key, label, partners}]}`.
    ///
    /// # Errors
    ///
    /// When the value has another shape, or as [`new`](Self::new).
    #[doc(hidden)]
    pub fn from_json(value: &Json) -> Result<Self, Problem> {
        let Some(Json::Array(items)) = value.get("items") else {
            return Err(Problem::new("\"items\" must be a list of members"));
        };
        Self::new(text(value, "title")?.unwrap_or_default(), items.iter().map(spec).collect::<Result<Vec<_>, _>>()?)
    }

    /// Takes in one line of a feed: `{"call": "start", "items": […]}` first, then the controller's calls by name.
    ///
    /// # Errors
    ///
    /// When the line cannot be read, or names no member. The team is then as it was.
    pub fn feed(&mut self, line: &str, now: Timestamp) -> Result<(), Problem> {
        let call = &Json::parse(line).map_err(|problem| Problem::new(problem.reason()))?;
        let (need, maybe) = (|key| required(call, key), |key| text(call, key));
        let update = match need("call")? {
            _ if self.closed => return Ok(()),
            "start" if self.members.is_empty() => {
                *self = Self::from_json(call)?.with_cleaner(self.clean);
                return Ok(());
            }
            "start" => return Err(Problem::new("the team has started already")),
            "markStarted" => Update::Started(need("key")?),
            "markPhase" => {
                let round = call.get("round").map(|round| {
                    round
                        .to_text()
                        .trim_end_matches(".0")
                        .parse()
                        .map_err(|_| Problem::new("\"round\" must be a whole number"))
                });
                Update::Phase(need("key")?, need("phase")?.parse()?, round.transpose()?)
            }
            "appendEvent" => Update::Event(need("key")?, need("text")?),
            "appendBroadcastEvent" => Update::Broadcast(need("text")?),
            "appendChunk" => {
                let stream = maybe("stream")?.map_or(Ok(Stream::Stdout), str::parse)?;
                Update::Chunk(need("key")?, stream, need("text")?.as_bytes())
            }
            "appendDiscussion" => Update::Discussion(need("key")?, need("text")?),
            "markFinished" => Update::Finished(
                need("key")?,
                need("status")?.parse()?,
                maybe("summary")?.unwrap_or_default(),
                maybe("error")?,
            ),
            "judge" => Update::Ruling(
                need("verdict")?,
                call.get("confidence").and_then(Json::to_f64),
                maybe("reason")?.unwrap_or_default(),
            ),
            "updateQueueStatus" => Update::Queue(queue(call.get("status").unwrap_or(call))?),
            "close" => Update::Close,
            other => return Err(Problem::new(format!("{} is not a known call", quote(other)))),
        };
        if self.apply(update, now) {
            Ok(())
        } else {
            Err(Problem::new(format!("no \"start\" call named the member {}", quote(need("key")?))))
        }
    }
}
