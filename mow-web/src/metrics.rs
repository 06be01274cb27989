//! `GET /api/metrics`.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use axum::{
    Router,
    body::Bytes,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use mow_core::{
    TimeZone, Timestamp,
    reviews::{Calendar, Report},
};
use mow_store::Reviews;

use crate::key::{KeyFile, require_key};

struct Metrics {
    reviews: Reviews,
    zone: TimeZone,
    /// For everyone, and by member.
    last: HashMap<Option<String>, Reply>,
}

#[derive(Clone)]
struct Reply {
    report: Arc<Report>,
    tag: String,
    body: Bytes,
}

impl Metrics {
    /// `None` for an unknown member.
    fn current(&mut self, member: Option<String>) -> Option<Reply> {
        let now = Timestamp::now();
        let calendar = Calendar::new(now, self.zone.clone());
        let report = match &member {
            Some(member) => self.reviews.refresh_member(member, &calendar)?,
            None => self.reviews.refresh(&calendar),
        };
        let unchanged = self.last.remove(&member).filter(|last| Arc::ptr_eq(&last.report, &report));
        let reply = unchanged.unwrap_or_else(|| Reply {
            body: report.to_json_text().into(),
            tag: format!("\"{:x}\"", now.as_nanosecond()),
            report,
        });
        Some(self.last.entry(member).or_insert(reply).clone())
    }
}

pub(crate) fn routes(reviews: Reviews, key: KeyFile) -> Router {
    let metrics = Metrics { reviews, zone: mow_store::system_zone(), last: HashMap::new() };
    Router::new()
        .route("/api/metrics", get(answer))
        .route_layer(middleware::from_fn_with_state(key, require_key))
        .with_state(Arc::new(Mutex::new(metrics)))
}

/// The page asks every two seconds, with the tag that it has, so an unchanged report is not sent again.
async fn answer(
    State(metrics): State<Arc<Mutex<Metrics>>>,
    Query(mut query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Response {
    let member = query.remove("member").filter(|member| !member.is_empty());
    let read =
        tokio::task::spawn_blocking(move || metrics.lock().unwrap_or_else(PoisonError::into_inner).current(member));
    match read.await {
        Ok(None) => (StatusCode::NOT_FOUND, "No such member\n").into_response(),
        Ok(Some(Reply { tag, .. })) if headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) => {
            (StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response()
        }
        Ok(Some(Reply { tag, body, .. })) => {
            ([(header::ETAG, &*tag), (header::CONTENT_TYPE, "application/json")], body).into_response()
        }
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "The records could not be read\n").into_response(),
    }
}
