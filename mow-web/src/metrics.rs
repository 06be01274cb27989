//! `GET /api/metrics`.

use std::sync::{Arc, Mutex, PoisonError};

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use mow_core::{
    TimeZone, Timestamp,
    reviews::{Calendar, Report},
};
use mow_store::Reviews;

struct Metrics {
    reviews: Reviews,
    zone: TimeZone,
    last: Option<Reply>,
}

#[derive(Clone)]
struct Reply {
    report: Arc<Report>,
    tag: String,
    body: Bytes,
}

impl Metrics {
    fn current(&mut self) -> Reply {
        let now = Timestamp::now();
        let report = self.reviews.refresh(&Calendar::new(now, self.zone.clone()));
        let unchanged = self.last.take().filter(|last| Arc::ptr_eq(&last.report, &report));
        let reply = unchanged.unwrap_or_else(|| Reply {
            body: report.to_json_text().into(),
            tag: format!("\"{:x}\"", now.as_nanosecond()),
            report,
        });
        self.last.insert(reply).clone()
    }
}

pub(crate) fn routes(reviews: Reviews) -> Router {
    let metrics = Metrics { reviews, zone: mow_store::system_zone(), last: None };
    Router::new().route("/api/metrics", get(answer)).with_state(Arc::new(Mutex::new(metrics)))
}

/// The page asks every two seconds, with the tag that it has, so an unchanged report is not sent again.
async fn answer(State(metrics): State<Arc<Mutex<Metrics>>>, headers: HeaderMap) -> Response {
    let read = tokio::task::spawn_blocking(move || metrics.lock().unwrap_or_else(PoisonError::into_inner).current());
    match read.await {
        Ok(Reply { tag, .. }) if headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) => {
            (StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response()
        }
        Ok(Reply { tag, body, .. }) => {
            ([(header::ETAG, &*tag), (header::CONTENT_TYPE, "application/json")], body).into_response()
        }
        Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "The records could not be read\n").into_response(),
    }
}
