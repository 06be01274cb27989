//! The agents page and its data. The page's files are public; every route with data is behind the key.

mod actions;
mod board;
mod feed;

use std::{
    collections::HashMap,
    convert::Infallible,
    sync::{Arc, OnceLock},
    time::Duration,
};

use axum::{
    Router,
    body::Body,
    extract::{Query, State},
    http::{HeaderMap, Method, StatusCode, header},
    middleware,
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use board::Board;
use futures_util::{StreamExt, stream};
use mow_core::{Timestamp, fleet::Agent};
use mow_store::Machine;
use serde::Serialize;
use tokio::sync::watch;

use crate::{
    key::{KeyFile, require_key},
    page::{files, with_files},
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
/// How far back an agent's part of the log goes.
const LOGGED: Duration = Duration::from_secs(24 * 3600);

struct Agents {
    machine: Machine,
    key: KeyFile,
    /// It starts with the first stream, so a server that only shows reviews watches nothing and connects nowhere.
    feed: OnceLock<watch::Receiver<Arc<Board>>>,
}

/// Whether a path is the agents page's, or its data's.
pub(crate) fn owns(path: &str) -> bool {
    ["/agents", "/api/agents"]
        .iter()
        .filter_map(|own| path.strip_prefix(own))
        .any(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a request asks for something to be done to an agent. Each such path is behind the key.
pub(crate) fn is_an_action(method: &Method, path: &str) -> bool {
    method == Method::POST && path.strip_prefix("/api/agents/").is_some_and(|name| actions::NAMES.contains(&name))
}

pub(crate) fn routes(machine: Machine) -> Router {
    let agents = Arc::new(Agents { key: KeyFile::of(&machine), machine, feed: OnceLock::new() });
    let data = Router::new()
        .route("/api/agents", get(list))
        .route("/api/agents/events", get(events))
        .route("/api/agents/log", get(log))
        .route("/api/agents/show", get(show))
        .route("/api/agents/{action}", post(actions::act))
        .route("/api/agents/key", get(StatusCode::NO_CONTENT))
        .route_layer(middleware::from_fn_with_state(agents.key.clone(), require_key))
        .with_state(agents);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    let files = files! {
        "text/javascript; charset=utf-8":
            "agents/actions.js" "agents/details.js" "agents/keys.js" "agents/loader.js" "agents/pointer.js" "agents/unseen.js" "agents/main.js" "agents/notify.js" "agents/row.js" "agents/tabs.js" "agents/rows.js" "agents/stream.js" "agents/summary.js" "agents/words.js";
        "text/css; charset=utf-8": "agents/style.css";
    };
    // A tunnel reaches nothing outside /agents, so what the two pages share is served there too.
    let shared = [
        ("/agents/dom.js", "text/javascript; charset=utf-8", include_str!("../../page/dom.js")),
        ("/agents/key.js", "text/javascript; charset=utf-8", include_str!("../../page/key.js")),
        ("/agents/base.css", "text/css; charset=utf-8", include_str!("../../page/style.css")),
    ];
    let index = get((headers, Html(include_str!("../../page/agents/index.html"))));
    let page = data.route("/agents", index.clone()).route("/agents/", index);
    with_files(page, files.into_iter().chain(shared))
}

/// Why there is no answer, in words for the person.
type Refusal = (StatusCode, String);

/// Answers with the JSON of what `read` gives, which may wait for other machines.
async fn json<T: Serialize>(read: impl FnOnce() -> Result<T, Refusal> + Send + 'static) -> Response {
    let text = move || read().map(|value| serde_json::to_string(&value).unwrap_or_default());
    match tokio::task::spawn_blocking(text).await {
        Ok(Ok(text)) => ([(header::CONTENT_TYPE, "application/json")], text).into_response(),
        Ok(Err((status, cause))) => (status, cause + "\n").into_response(),
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "The agents could not be read\n").into_response(),
    }
}

impl Agents {
    /// The agent that a query names.
    fn find(&self, query: &HashMap<String, String>) -> Result<Agent, Refusal> {
        let fleet = self.machine.fleet_as_heard(Timestamp::now(), &mut Vec::new());
        let found = query.get("agent").and_then(|id| fleet.find(id).ok());
        found.cloned().ok_or((StatusCode::NOT_FOUND, "No such agent".to_owned()))
    }
}

async fn list(State(agents): State<Arc<Agents>>) -> Response {
    json(move || Ok(agents.machine.fleet(Timestamp::now(), &mut Vec::new()))).await
}

async fn log(State(agents): State<Arc<Agents>>, Query(query): Query<HashMap<String, String>>) -> Response {
    json(move || {
        let log = agents.machine.try_log_of(&agents.find(&query)?, Timestamp::now() - LOGGED);
        log.map_err(|cause| (StatusCode::BAD_GATEWAY, cause))
    })
    .await
}

/// With `git=no` it answers at once, without the counts of lines.
async fn show(State(agents): State<Arc<Agents>>, Query(query): Query<HashMap<String, String>>) -> Response {
    json(move || {
        let (machine, agent) = (&agents.machine, agents.find(&query)?);
        let is_quick = query.get("git").is_some_and(|wanted| wanted == "no");
        let details = if is_quick { machine.show_without_git(&agent) } else { machine.show(&agent) };
        details.map_err(|error| (StatusCode::BAD_GATEWAY, error.to_string()))
    })
    .await
}

/// The key is checked again before each event, so a new key ends the streams that used the old one.
async fn events(State(agents): State<Arc<Agents>>, headers: HeaderMap) -> Response {
    let boards = agents.feed.get_or_init(|| feed::start(&agents.machine)).clone();
    let next = |(mut boards, sent, agents, headers): (watch::Receiver<Arc<Board>>, u64, Arc<Agents>, HeaderMap)| async move {
        let board = boards.wait_for(|board| board.number > sent).await.ok()?.clone();
        let event = agents.key.admits(&headers).then(|| board.event(sent))?;
        Some((stream::iter(event), (boards, board.number, agents, headers)))
    };
    let body = Body::from_stream(stream::unfold((boards, 0, agents, headers), next).flatten().map(Ok::<_, Infallible>));
    ([("content-type", "text/event-stream"), ("x-accel-buffering", "no")], body).into_response()
}
