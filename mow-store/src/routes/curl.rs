//! One HTTP request through the person's own `curl`, which knows the system's certificates and proxy.
//!
//! The URL and the token are secrets. They go on standard input, and no error repeats them.

use std::{process::Command, time::Duration};

use crate::program::{on_path, output_for};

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
    pub(super) fn send(&self) -> Result<(), String> {
        if on_path("curl").is_none() {
            return Err("curl is not installed".to_owned());
        }
        let mut settings = setting("url", self.url) + &setting("request", self.method);
        settings.extend(self.headers.iter().map(|header| setting("header", header)));
        settings.extend(self.body.iter().map(|body| setting("data-raw", body)));

        let mut curl = Command::new("curl");
        // `-q` leaves out the person's `.curlrc`, which might follow redirects or keep a trace.
        curl.args(["-q", "--silent", "--show-error", "--globoff", "--proto", "=http,https", "--config", "-"]);
        curl.args(["--max-time", &TIMEOUT.as_secs().to_string(), "--write-out", "%{http_code}", "--output"]);
        curl.arg(if cfg!(windows) { "NUL" } else { "/dev/null" });
        let status = output_for(&mut curl, &settings, TIMEOUT * 2).map_err(|complaint| cause_of(&complaint))?;
        match status.trim().parse::<u16>().unwrap_or_default() {
            200..=299 => Ok(()),
            status @ 300..=399 => Err(format!("the server redirects ({status}); add the address that it leads to")),
            status @ (401 | 403) => Err(format!("the server refuses ({status}); check the token")),
            status => Err(format!("the server answers {status}")),
        }
    }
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
