//! The review page's files, built into the binary.

use axum::{Router, http::header, response::Html, routing::get};

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => {
        [$($((concat!("/", $name), $kind, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/page/", $name))),)*)*]
    };
}

pub(crate) use files;

/// Adds a route for each file: its path, its type and its text.
pub(crate) fn with_files(
    router: Router,
    files: impl IntoIterator<Item = (&'static str, &'static str, &'static str)>,
) -> Router {
    files
        .into_iter()
        .fold(router, |router, (path, kind, text)| router.route(path, get(([(header::CONTENT_TYPE, kind)], text))))
}

pub(crate) fn routes(chat_port: u16, record_option: &str) -> Router {
    let chat = ["ws://127.0.0.1", "ws://localhost", "wss://127.0.0.1", "wss://localhost"]
        .map(|host| format!("{host}:{chat_port}"));
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self' {}; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
        chat.join(" ")
    );
    let headers = [(header::CONTENT_SECURITY_POLICY, policy), (header::X_FRAME_OPTIONS, "DENY".to_owned())];
    let page = Html(
        include_str!("../page/index.html")
            .replace("CHAT_PORT", &chat_port.to_string())
            .replace("RECORD_OPTION", record_option),
    );

    let files = files! {
        "text/javascript; charset=utf-8": "main.js" "chart.js" "chat.js" "dom.js" "doubts.js" "drift.js" "key.js" "metrics.js" "projects.js" "warnings.js";
        "text/css; charset=utf-8": "style.css";
        "image/svg+xml": "icon.svg";
    };
    with_files(Router::new().route("/", get((headers, page))), files)
}
