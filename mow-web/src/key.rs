//! The key to all the server's data. That is private, and every user of a machine can reach 127.0.0.1.

use std::{
    fs::{self, File},
    io,
    path::PathBuf,
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use mow_store::Machine;
use subtle::ConstantTimeEq;

const BYTES: usize = 32;

/// The file that holds the key. It is read for each request, so a new key holds at once in every server.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct KeyFile(PathBuf);

impl KeyFile {
    /// That of this machine's user.
    pub fn of(machine: &Machine) -> Self {
        Self(machine.state_folder().join("page-key"))
    }

    fn read(&self) -> Option<String> {
        let key = fs::read_to_string(&self.0).ok()?.trim().to_owned();
        (key.len() == 2 * BYTES && key.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(key)
    }

    /// The key, which is made if there is none.
    ///
    /// # Errors
    ///
    /// When a new one cannot be written.
    pub fn get(&self) -> io::Result<String> {
        if let Some(key) = self.read() {
            return Ok(key);
        }
        // Servers that start together take turns, so that both print the same key.
        let folder = self.0.parent().and_then(|folder| File::open(folder).ok());
        let _ = folder.as_ref().map(File::lock);
        self.read().map_or_else(|| self.renew(), Ok)
    }

    /// Replaces the key, and returns the new one.
    ///
    /// # Errors
    ///
    /// When it cannot be written.
    pub fn renew(&self) -> io::Result<String> {
        let mut bytes = [0; BYTES];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        let key: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        // A replaced file would keep its permissions, whatever those have become.
        let _ = fs::remove_file(&self.0);
        mow_store::replace::replace_private(&self.0, &format!("{key}\n")).map_err(io::Error::other)?;
        Ok(key)
    }

    /// Whether a request's headers hold the key as it is now.
    pub(crate) fn admits(&self, headers: &HeaderMap) -> bool {
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, key)| key);
        given.zip(self.read()).is_some_and(|(given, key)| given.as_bytes().ct_eq(key.as_bytes()).into())
    }
}

/// Passes a request on only if it has the key.
pub(crate) async fn require_key(State(key): State<KeyFile>, request: Request, next: Next) -> Response {
    if key.admits(request.headers()) {
        return next.run(request).await;
    }
    let advice = "This needs the key in the link that `mow serve` prints\n";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], advice).into_response()
}
