//! One HTTP request through the person's own `curl`, which knows the system's certificates and proxy.
//!
//! The URL and the token are secrets. They go on standard input, and no error repeats them.

use std::{process::Command, time::Duration};

use crate::program::{on_path, output_for};
use mow_core::{Timestamp, time};

const TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct Request<'a> {
    pub(super) method: &'static str,
    pub(super) url: &'a str,
    pub(super) headers: Vec<String>,
    pub(super) body: Option<String>,
}

/// A line of curl's settings.
fn setting(name: &str, value: &str) -> String {
    let escaped = value.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n").replace('\r', r"\r");
    format!("{name} = \"{escaped}\"\n")
}

impl Request<'_> {
    /// Sends it. A redirect is a failure, since it would take the alert and the token to another address.
    pub(super) fn send(&self) -> Answer {
        if on_path("curl").is_none() {
            return Answer::Refused("curl is not installed".to_owned());
        }
        let mut settings = setting("url", self.url) + &setting("request", self.method);
        settings.extend(self.headers.iter().map(|header| setting("header", header)));
        settings.extend(self.body.iter().map(|body| setting("data-raw", body)));

        let mut curl = Command::new("curl");
        // `-q` leaves out the person's `.curlrc`, which might follow redirects or keep a trace.
        curl.args(["-q", "--silent", "--show-error", "--globoff", "--proto", "=http,https", "--config", "-"]);
        curl.args([
            "--max-time",
            &TIMEOUT.as_secs().to_string(),
            "--dump-header",
            "-",
            "--write-out",
            "\n%{http_code}",
            "--output",
        ]);
        curl.arg(if cfg!(windows) { "NUL" } else { "/dev/null" });
        match output_for(&mut curl, &settings, TIMEOUT * 2) {
            Ok(printed) => answer_in(&printed),
            Err(complaint) if complaint.starts_with("cannot run") => Answer::Failed(complaint),
            Err(complaint) => Answer::Failed(cause_of(&complaint)),
        }
    }
}

/// How a request has ended.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Taken,
    NotFound,
    /// The server will refuse the same request again.
    Refused(String),
    /// The server asks for a rest, of this length if it names one.
    Busy(String, Option<Duration>),
    Failed(String),
}

/// Reads what curl has printed: the headers, and then the status on a line of its own.
fn answer_in(printed: &str) -> Answer {
    let status: u16 = printed.lines().last().and_then(|line| line.trim().parse().ok()).unwrap_or_default();
    let headers = printed.lines().filter_map(|line| line.split_once(':'));
    let asked = headers
        .filter(|(name, _)| name.eq_ignore_ascii_case("retry-after"))
        .find_map(|(_, value)| rest_in(value.trim()));
    let words = format!("the server answers {status}");
    match status {
        200..=299 => Answer::Taken,
        300..=399 => Answer::Refused(format!("the server redirects ({status}); add the address that it leads to")),
        401 | 403 => Answer::Refused(format!("the server refuses ({status}); check the token")),
        404 => Answer::NotFound,
        429 => Answer::Busy(words, asked),
        _ if asked.is_some() => Answer::Busy(words, asked),
        400..=499 if status != 408 => Answer::Refused(words),
        _ => Answer::Failed(words),
    }
}

/// Reads `Retry-After`, which is a number of seconds or a date.
fn rest_in(value: &str) -> Option<Duration> {
    let seconds = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| Some(time::since(Timestamp::now(), time::parse(value)?)))
}

/// Words for curl's exit code, which its complaint has in brackets. The complaint itself may name the server.
fn cause_of(complaint: &str) -> String {
    let code = complaint.split_once('(').and_then(|(_, rest)| rest.split_once(')')?.0.parse::<u8>().ok());
    match code {
        Some(3) => "the URL is not well formed".to_owned(),
        Some(5) => "the proxy's name is not known".to_owned(),
        Some(6) => "the server's name is not known".to_owned(),
        Some(7) => "the server cannot be reached".to_owned(),
        Some(28) | None => "the server does not answer".to_owned(),
        Some(35) => "no secure connection could be made".to_owned(),
        Some(52 | 55 | 56) => "the connection broke".to_owned(),
        Some(60) => "the server's certificate is not trusted".to_owned(),
        Some(code) => format!("curl failed with code {code}"),
    }
}
