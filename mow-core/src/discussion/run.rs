//! A saved run of pi's `agent-teams` extension.

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;

use super::{Cleaner, MemberPhase, MemberSpec, MemberStatus, Stream, Team, Update, grammar};
use crate::{
    Problem,
    json::{self, Json},
};

/// The parts that must have their shape, so that an error has its line. The others may be anything.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a run: an object with \"memberResults\"")]
struct Run {
    member_results: Vec<MemberResult>,
    #[serde(default)]
    communication_audit: Json,
    #[serde(default)]
    final_judge: Json,
    #[serde(default)]
    run: Json,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a member's result: an object with \"memberId\"")]
struct MemberResult {
    member_id: String,
    role: Option<String>,
    summary: Option<String>,
    output: Option<String>,
    status: Option<String>,
    error: Option<Json>,
    latency_ms: Option<Json>,
}

impl Run {
    fn audit_of<'a>(&'a self, member: &'a str) -> impl Iterator<Item = &'a Json> {
        self.communication_audit
            .items()
            .iter()
            .filter(move |entry| entry.get("memberId").and_then(Json::as_str) == Some(member))
    }

    fn spec(&self, member: &MemberResult) -> MemberSpec {
        let id = &member.member_id;
        let label =
            member.role.as_ref().filter(|role| !role.is_empty() && *role != id).map(|role| format!("{id} ({role})"));
        let spec = MemberSpec::new(id).with_label(&label.unwrap_or_default());
        let mut lists: Vec<_> = self.audit_of(id).filter_map(|entry| entry.get("partnerIds")).collect();
        if lists.is_empty() {
            lists.extend(self.run.get("communicationLinks").and_then(|links| links.get(id)));
        }
        let partners: indexmap::IndexSet<_> = lists.iter().flat_map(|list| list.items()).map(Json::to_text).collect();
        if lists.is_empty() { spec } else { spec.with_partners(partners) }
    }
}

impl Team {
    /// Reads a run file's text, passing each line of output through `clean`.
    ///
    /// # Errors
    ///
    /// When the text is not JSON, has no `memberResults`, or as [`new`](Self::new).
    #[doc(hidden)]
    pub fn from_run(text: &str, clean: Cleaner) -> Result<Self, Problem> {
        json::check_size(text)?;
        let run: Run = serde_json::from_str(&json::repair(text)).map_err(|error| json::problem(&error, text))?;
        let title = ["teamId", "runId"].iter().filter_map(|key| run.run.text(key)).collect::<Vec<_>>().join(" ");
        let mut team = Self::new(&title, run.member_results.iter().map(|member| run.spec(member)))?.with_cleaner(clean);
        for member in &run.member_results {
            let (key, start) = (&*member.member_id, Timestamp::UNIX_EPOCH);
            let latency = member
                .latency_ms
                .as_ref()
                .and_then(Json::to_f64)
                .and_then(|ms| Duration::try_from_secs_f64(ms / 1000.0).ok());
            let error = member.error.as_ref().map(Json::to_text);
            let unstated = if error.is_some() { MemberStatus::Failed } else { MemberStatus::Completed };
            let status = member.status.as_ref().and_then(|status| status.parse().ok()).unwrap_or(unstated);

            team.apply(Update::Started(key), start);
            if let Some(round) = run.audit_of(key).filter_map(|entry| Some(entry.get("round")?.to_f64()? as u32)).max()
            {
                team.apply(Update::Phase(key, MemberPhase::Communication, Some(round)), start);
            }
            team.apply(
                Update::Chunk(key, Stream::Stdout, member.output.as_deref().unwrap_or_default().as_bytes()),
                start,
            );
            let end = latency.and_then(|latency| start.checked_add(latency).ok()).unwrap_or(start);
            team.apply(
                Update::Finished(key, status, member.summary.as_deref().unwrap_or_default(), error.as_deref()),
                end,
            );
        }
        if let Some(verdict) = run.final_judge.text("verdict") {
            let confidence = run.final_judge.text("confidence").and_then(|text| grammar::confidence(&text));
            team.apply(
                Update::Ruling(&verdict, confidence, &run.final_judge.text("reason").unwrap_or_default()),
                Timestamp::UNIX_EPOCH,
            );
        }
        Ok(team)
    }
}
