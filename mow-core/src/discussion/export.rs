//! A team as JSON. Keys may be added; none may change.

use serde::{Serialize, Serializer};

use super::{Reading, Ruling, Team};
use crate::json::Json;

#[derive(Serialize)]
struct Snapshot<'a> {
    title: &'a str,
    round: Option<u32>,
    members: Vec<MemberSnapshot<'a>>,
    judge: Option<&'a Ruling>,
}

#[derive(Serialize)]
struct MemberSnapshot<'a> {
    key: &'a str,
    label: &'a str,
    status: &'static str,
    phase: &'static str,
    round: Option<u32>,
    partners: &'a [String],
    summary: Option<&'a str>,
    claim: Option<&'a str>,
    evidence: Option<&'a str>,
    confidence: Option<f64>,
    discussion: Option<&'a str>,
    consensus: Option<&'a str>,
    references: Vec<Reference<'a>>,
    result: Option<&'a str>,
    next_step: Option<&'a str>,
    error: Option<&'a str>,
    counter_evidence: Option<&'a str>,
}

#[derive(Serialize)]
struct Reference<'a> {
    partner: &'a str,
    stance: &'static str,
}

impl Team {
    /// Returns the snapshot that `mow team --json` prints. It holds no times, so equal input gives an equal snapshot.
    #[doc(hidden)]
    pub fn to_json(&self) -> Json {
        Json::of(self)
    }
}

/// The snapshot of [`Team::to_json`].
impl Serialize for Team {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let readings: Vec<_> = self.members().iter().map(|member| member.reading()).collect();
        let members = readings.iter().map(member).collect();
        Snapshot { title: self.title(), round: self.round(), members, judge: self.ruling() }.serialize(serializer)
    }
}

fn member<'a>(reading: &'a Reading<'a>) -> MemberSnapshot<'a> {
    let member = reading.member();
    MemberSnapshot {
        key: member.key(),
        label: member.label(),
        status: member.status().name(),
        phase: member.phase().name(),
        round: member.round(),
        partners: member.partners(),
        summary: reading.summary(),
        claim: reading.claim(),
        evidence: reading.evidence(),
        confidence: reading.confidence(),
        discussion: reading.discussion(),
        consensus: reading.consensus(),
        references: reading
            .references()
            .map(|(partner, stance)| Reference { partner, stance: stance.name() })
            .collect(),
        result: reading.result(),
        next_step: reading.next_step(),
        error: member.error(),
        counter_evidence: reading.counter_evidence(),
    }
}
