//! A team as JSON. Keys may be added; none may change.

use super::{Member, Ruling, Team};
use crate::json::Json;

impl Team {
    /// The snapshot that `mow team --json` prints. It holds no times, so equal input gives an equal snapshot.
    pub fn to_json(&self) -> Json {
        let ruling = |ruling: &Ruling| {
            Json::object([
                ("verdict", ruling.verdict().into()),
                ("confidence", ruling.confidence().into()),
                ("reason", ruling.reason().into()),
            ])
        };
        Json::object([
            ("title", self.title().into()),
            ("round", self.round().into()),
            ("members", self.members().iter().map(member).collect()),
            ("judge", self.ruling().map(ruling).into()),
        ])
    }
}

fn member(member: &Member) -> Json {
    let reading = member.reading();
    let references = reading
        .references()
        .map(|(partner, stance)| Json::object([("partner", partner.into()), ("stance", stance.name().into())]));
    Json::object([
        ("key", member.key().into()),
        ("label", member.label().into()),
        ("status", member.status().name().into()),
        ("phase", member.phase().name().into()),
        ("round", member.round().into()),
        ("partners", member.partners().iter().map(String::as_str).collect()),
        ("summary", reading.summary().into()),
        ("claim", reading.claim().into()),
        ("evidence", reading.evidence().into()),
        ("confidence", reading.confidence().into()),
        ("discussion", reading.discussion().into()),
        ("consensus", reading.consensus().into()),
        ("references", references.collect()),
        ("result", reading.result().into()),
        ("next_step", reading.next_step().into()),
        ("error", member.error().into()),
    ])
}
