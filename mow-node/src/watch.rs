//! The library's watcher on a thread of its own. It takes none of Node's pool, which a long wait would starve.

use mow_store::Stopper;
use napi::{
    Result, Status,
    threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode},
};
use napi_derive::napi;

use crate::convert::{self, Code, Reply, failed};

#[napi]
#[derive(Debug)]
pub struct AgentWatch(Stopper);

#[napi]
impl AgentWatch {
    /// Calls `take` with each update as JSON. The process stays alive until `stop`.
    #[napi(constructor, catch_unwind)]
    pub fn new(home: Option<String>, take: ThreadsafeFunction<Reply, (), Reply, Status, false>) -> Result<Self, Code> {
        let watcher = convert::machine(home.as_deref()).watch().map_err(failed)?;
        let stopper = watcher.stopper();
        let hand_over = move || {
            for update in watcher {
                let reply = Reply::new(serde_json::to_string(&update).unwrap_or_default(), update.warnings());
                if take.call(reply, ThreadsafeFunctionCallMode::NonBlocking) != Status::Ok {
                    break;
                }
            }
        };
        let started = std::thread::Builder::new().spawn(hand_over);
        started.map(|_| Self(stopper)).map_err(|error| napi::Error::new("ERR_MOW_LIMIT", error.to_string()))
    }

    #[napi(catch_unwind)]
    pub fn stop(&self) {
        self.0.stop();
    }
}

/// A worker thread that is ended never calls `stop`.
impl Drop for AgentWatch {
    fn drop(&mut self) {
        self.stop();
    }
}
