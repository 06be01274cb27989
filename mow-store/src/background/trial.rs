//! Lets `mow alerts test` try the routes in the process that delivers, whose desktop and proxy may differ from its own.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{Error, file, replace::replace_private};

/// The process looks for a request every second, and may first have to start anew on another desktop.
const TAKEN_WITHIN: Duration = Duration::from_secs(6);
/// Each route gives up by itself before this.
const ANSWERED_WITHIN: Duration = Duration::from_secs(45);

/// How the trial of one route has ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TrialResult {
    /// The alert has arrived.
    Sent,
    /// The alert was handed over, but nothing tells whether it showed. The text says what to do.
    Unconfirmed(String),
    /// The route has failed for this reason.
    Failed(String),
}

/// Each route's name, and how its trial has ended.
pub type TrialResults = Vec<(String, TrialResult)>;

/// A request that the process has taken, and must answer.
#[derive(Debug)]
pub struct TrialRequest(PathBuf);

impl TrialRequest {
    /// If the answer cannot be written, the command that asked says that none came.
    pub fn answer(self, results: &TrialResults) {
        let _ = replace_private(&self.0, &file::json(results));
    }
}

fn folder(state: &Path) -> PathBuf {
    state.join("trials")
}

/// Asks the process for a trial, and waits for its results. It returns `None` if the process does not answer.
pub(super) fn ask(state: &Path) -> Result<Option<TrialResults>, Error> {
    let request = folder(state).join(format!("{}.asked", std::process::id()));
    let answer = request.with_extension("answered");
    file::remove(&answer)?;
    replace_private(&request, "")?;
    let began = Instant::now();
    let results = loop {
        let results = file::read(&answer)?.and_then(|text| serde_json::from_str(&text).ok());
        let patience = if request.exists() { TAKEN_WITHIN } else { ANSWERED_WITHIN };
        if results.is_some() || began.elapsed() > patience {
            break results;
        }
        thread::sleep(Duration::from_millis(20));
    };
    file::remove(&request)?;
    file::remove(&answer)?;
    let _ = fs::remove_dir(folder(state));
    Ok(results)
}

/// Takes the next request, if there is one.
pub(super) fn take(state: &Path) -> Option<TrialRequest> {
    let request = crate::machine::private::files(&folder(state), ".asked").next()?;
    fs::remove_file(&request).ok().map(|()| TrialRequest(request.with_extension("answered")))
}
