//! Accepting connections, so that idle ones can never use up the process's files.

use std::{
    collections::VecDeque,
    convert::Infallible,
    time::{Duration, Instant},
};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, task::JoinHandle, time};

/// How long a connection may take to ask, at first and between requests. The page asks every two seconds.
const IDLE: Duration = Duration::from_secs(5);
/// When there is no room, the oldest connection is closed once it has had this long.
const CROWDED: Duration = Duration::from_millis(250);

/// Half of the files that the process may have open; the rest are for the records.
fn most_connections() -> usize {
    #[cfg(unix)]
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let files = None::<u64>;
    (files.unwrap_or(u64::MAX).saturating_sub(16) / 2).clamp(2, 512) as usize
}

pub(crate) async fn serve(listener: TcpListener, app: Router) -> Infallible {
    let (most, mut open) = (most_connections(), VecDeque::<(Instant, JoinHandle<_>)>::new());
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            time::sleep(CROWDED).await;
            continue;
        };
        open.retain(|(_, task)| !task.is_finished());
        if let Some((since, oldest)) = (open.len() >= most).then(|| open.pop_front()).flatten() {
            time::sleep(CROWDED.saturating_sub(since.elapsed())).await;
            oldest.abort();
            let _ = oldest.await;
        }
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(IDLE);
        let connection = builder.serve_connection(TokioIo::new(socket), TowerToHyperService::new(app.clone()));
        open.push_back((Instant::now(), tokio::spawn(connection)));
    }
}
