//! How a route has fared.

use mow_core::{Timestamp, time};
use serde::{Deserialize, Serialize};

/// A route's last delivery, and its failure since then. It serializes as `{name, delivered, failure}`.
///
/// ```
/// let status: mow_store::RouteStatus =
///     serde_json::from_str(r#"{"name": "ntfy", "delivered": null, "failure": "the server cannot be reached"}"#)?;
/// assert_eq!(status.failure(), Some("the server cannot be reached"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct RouteStatus {
    name: String,
    #[serde(serialize_with = "iso")]
    pub(crate) delivered: Option<Timestamp>,
    pub(crate) failure: Option<String>,
}

fn iso<S: serde::Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(time::format).serialize(serializer)
}

impl RouteStatus {
    pub(crate) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), delivered: None, failure: None }
    }

    /// Returns the route's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns when the route last delivered.
    pub fn delivered(&self) -> Option<Timestamp> {
        self.delivered
    }

    /// Returns why the route has failed, unless it has delivered since.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}
