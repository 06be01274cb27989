//! What the list says of mow itself: its own problems, and whether the person has paused its alerts.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{agents::reports::excerpt, time};

/// Something that may keep mow from telling the person. It serializes as an entry of `problems`.
///
/// ```
/// let fleet: mow_core::Fleet = serde_json::from_str(r#"{"now": "2026-02-20T10:05:00Z", "agents": [],
///     "problems": [{"id": "process", "text": "Alerts are on, but nothing runs them", "fix": "Run `mow alerts on`"}]}"#)?;
/// assert_eq!(fleet.problems()[0].fix(), "Run `mow alerts on`");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Trouble {
    /// It stays the same for as long as the problem does, such as `settings` or `route:ntfy`.
    id: String,
    /// What is wrong. The part before the first colon holds nothing private.
    text: String,
    /// What the person can do about it.
    fix: String,
    /// When it arose, which tells it from an earlier problem with the same id.
    #[serde(serialize_with = "time::iso", default)]
    #[cfg_attr(feature = "schema", schemars(with = "time::Iso"))]
    since: Timestamp,
}

impl Trouble {
    /// Returns a problem whose text is `headline`, followed by `cause` unless that is empty.
    #[doc(hidden)]
    pub fn new(id: &str, headline: &str, cause: &str, fix: &str, since: Timestamp) -> Self {
        let text = if cause.is_empty() { headline.to_owned() } else { format!("{headline}: {cause}") };
        Self { id: id.to_owned(), text, fix: fix.to_owned(), since: time::to_millisecond(since) }
    }

    /// Returns the id, which stays the same for as long as the problem does.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Returns what is wrong.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns what the person can do about it.
    pub fn fix(&self) -> &str {
        &self.fix
    }

    pub(crate) fn since(&self) -> Timestamp {
        self.since
    }

    /// Returns the headline and the detail of the problem's alert. A brief route sends only the first.
    pub(crate) fn words(&self) -> (String, String) {
        match self.text.split_once(": ") {
            Some((headline, cause)) => (headline.to_owned(), format!("{cause}. {}", self.fix)),
            None => (self.text.clone(), self.fix.clone()),
        }
    }

    /// Returns a problem that the machine `name` has told of, cleaned and under that name.
    pub(crate) fn on_machine(&self, name: &str) -> Self {
        Self {
            id: format!("{name}/{}", excerpt::name(&self.id)),
            text: format!("On {name}, {}", excerpt::detail(&self.text)),
            fix: excerpt::detail(&self.fix),
            since: self.since,
        }
    }
}

/// The person has paused the alerts. It serializes as `{until}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[doc(hidden)]
pub struct Pause {
    /// When the alerts go on by themselves. With `null`, only `mow alerts resume` ends the pause.
    #[serde(serialize_with = "time::optional_iso")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<time::Iso>"))]
    pub until: Option<Timestamp>,
}

/// All that the list says of mow itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[doc(hidden)]
pub struct Health {
    /// What may keep mow from telling the person.
    pub problems: Vec<Trouble>,
    /// It is `null` unless the person has paused the alerts.
    pub paused: Option<Pause>,
}
