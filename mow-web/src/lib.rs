//! The server and pages behind `mow serve`.
//!
//! **This API is internal** and may change in any release; the HTTP API is the one that is kept.
//!
//! ```
//! use std::{io::Write, net::{TcpListener, TcpStream}};
//!
//! let listener = TcpListener::bind("127.0.0.1:0")?;
//! let address = listener.local_addr()?;
//! std::thread::spawn(|| mow_web::serve(listener, mow_store::Reviews::new([]), 4001));
//!
//! let mut socket = TcpStream::connect(address)?;
//! write!(socket, "GET / HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
//! assert!(std::io::read_to_string(socket)?.contains("Review trends"));
//! # Ok::<(), std::io::Error>(())
//! ```
#![forbid(unsafe_code)]

mod agents;
mod connections;
mod guard;
mod key;
mod metrics;
mod page;

use std::{io, net::TcpListener};

use axum::{http::StatusCode, middleware};
pub use key::KeyFile;
use mow_store::{Machine, Reviews};

/// Serves on `listener` until the process ends. The page's chat panel connects to `chat_port`.
///
/// # Errors
///
/// When the runtime cannot start.
#[doc(hidden)]
pub fn serve(listener: TcpListener, reviews: Reviews, chat_port: u16) -> io::Result<()> {
    serve_with(listener, reviews, chat_port, "")
}

/// [`serve`], where the command that an empty page offers needs `record_option` to reach the served root.
///
/// # Errors
///
/// The same as [`serve`].
#[doc(hidden)]
pub fn serve_with(listener: TcpListener, reviews: Reviews, chat_port: u16, record_option: &str) -> io::Result<()> {
    serve_through(listener, reviews, chat_port, record_option, &[])
}

/// [`serve_with`], where the hosts of these `tunnels` reach the agents page too.
///
/// # Errors
///
/// The same as [`serve`].
#[doc(hidden)]
pub fn serve_through(
    listener: TcpListener,
    reviews: Reviews,
    chat_port: u16,
    record_option: &str,
    tunnels: &[String],
) -> io::Result<()> {
    let addresses = guard::Addresses { port: listener.local_addr()?.port(), tunnels: tunnels.into() };
    let machine = Machine::from_env();
    let routes = page::routes(chat_port, record_option)
        .merge(metrics::routes(reviews, KeyFile::of(&machine)))
        .merge(agents::routes(machine))
        .fallback((StatusCode::NOT_FOUND, "Not found\n"));
    let app = routes.layer(middleware::from_fn_with_state(addresses, guard::guard));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().max_blocking_threads(16).enable_all().build()?;
    runtime.block_on(async { match connections::serve(tokio::net::TcpListener::from_std(listener)?, app).await {} })
}
