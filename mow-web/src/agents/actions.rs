//! What the page does for the person. Nothing here answers an agent.
//!
//! The key is in a header, which another site cannot make a browser send.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Extension,
    extract::{Path, Query, State},
    http::StatusCode,
    response::Response,
};
use mow_core::{Timestamp, time};
use serde::Serialize;

use super::{Agents, Refusal, json};
use crate::guard::Visitor;

pub(super) const NAMES: [&str; 6] = ["read", "dismiss", "mute", "unmute", "rename", "jump"];

#[derive(Default, Serialize)]
struct Done {
    /// What to tell the person, such as where the agent is if a jump has not arrived.
    note: Option<String>,
}

type Parameters = HashMap<String, String>;

fn bad_request(cause: &str) -> Refusal {
    (StatusCode::BAD_REQUEST, cause.to_owned())
}

fn has_failed(error: mow_store::Error) -> Refusal {
    (StatusCode::BAD_GATEWAY, error.to_string())
}

/// Returns the time of the board that the person was looking at. What has happened since is not dismissed.
fn seen_until(query: &Parameters) -> Result<Timestamp, Refusal> {
    let Some(text) = query.get("until") else { return Ok(Timestamp::MAX) };
    time::parse(text).ok_or_else(|| bad_request("until must be a time, such as 2026-02-20T10:00:00Z"))
}

fn dismiss_finished(agents: &Agents, until: Timestamp) -> Result<Done, Refusal> {
    let fleet = agents.machine.fleet_as_heard(Timestamp::now(), &mut Vec::new());
    let finished = fleet.agents().iter().filter(|agent| agent.has_only_finished() && agent.since() <= until);
    // A machine that is out of reach must not keep the others' agents unread.
    let failures: Vec<_> = finished.filter_map(|agent| agents.machine.mark_seen(agent).err()).collect();
    failures.into_iter().next().map_or(Ok(Done::default()), |error| Err(has_failed(error)))
}

fn run(agents: &Agents, action: &str, query: &Parameters, visitor: Visitor) -> Result<Done, Refusal> {
    let until = seen_until(query)?;
    if action == "dismiss" && query.contains_key("finished") {
        return dismiss_finished(agents, until);
    }
    if action == "jump" && visitor == Visitor::ThroughATunnel {
        return Err((StatusCode::FORBIDDEN, "Through a tunnel there is no jump".to_owned()));
    }
    let (machine, agent) = (&agents.machine, agents.find(query)?);
    let has_news = agent.since() > until || agent.requests().iter().any(|request| request.since() > until);
    let done = match action {
        "read" | "dismiss" if has_news => {
            return Err((StatusCode::CONFLICT, format!("{} has just changed. Look at it again", agent.label())));
        }
        "read" => machine.mark_seen(&agent),
        "dismiss" => machine.dismiss(&agent),
        "mute" => machine.mute(&agent, None),
        "unmute" => machine.unmute(&agent),
        "rename" => machine.rename(&agent, query.get("name").ok_or_else(|| bad_request("rename needs a name"))?),
        "jump" => return Ok(Done { note: machine.go_to(&agent) }),
        _ => return Err((StatusCode::NOT_FOUND, "No such action".to_owned())),
    };
    done.map(|()| Done::default()).map_err(has_failed)
}

pub(super) async fn act(
    State(agents): State<Arc<Agents>>,
    Extension(visitor): Extension<Visitor>,
    Path(action): Path<String>,
    Query(query): Query<Parameters>,
) -> Response {
    json(move || run(&agents, &action, &query, visitor)).await
}
