//! The library's dispatcher, with one route that is written in JavaScript.

use std::{
    sync::{Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};

use mow_core::alerts::Alert;
use mow_store::{Deliver, Delivery, Dispatcher, Notice, RouteOptions, Stopper};
use napi::{
    Result, Status,
    threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode},
};
use napi_derive::napi;
use serde::Serialize;

use crate::{
    convert::{Code, failed, invalid},
    fleet::length,
};

/// What JavaScript is asked to do. It answers each but a warning, and one at a time.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Call<'a> {
    Deliver(&'a Alert),
    Withdraw(&'a str),
    Warn(String),
}

type Callback = ThreadsafeFunction<String, (), String, Status, false>;

fn send(callback: &Callback, call: &Call) -> bool {
    callback.call(serde_json::to_string(call).unwrap_or_default(), ThreadsafeFunctionCallMode::NonBlocking)
        == Status::Ok
}

struct ScriptedRoute {
    callback: std::sync::Arc<Callback>,
    answers: Mutex<mpsc::Receiver<Delivery>>,
}

impl ScriptedRoute {
    fn ask(&self, call: &Call) -> Delivery {
        let answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = send(&self.callback, call).then(|| answers.recv().ok()).flatten();
        answer.unwrap_or_else(|| Delivery::Retry("the delivery has been stopped".to_owned()))
    }
}

impl Deliver for ScriptedRoute {
    fn deliver(&self, notice: &Notice) -> Delivery {
        self.ask(&Call::Deliver(notice.alert()))
    }

    fn withdraw(&self, receipt: &str) -> std::result::Result<(), String> {
        match self.ask(&Call::Withdraw(receipt)) {
            Delivery::Retry(cause) => Err(cause),
            _ => Ok(()),
        }
    }
}

#[napi]
#[derive(Debug)]
pub struct AlertDelivery {
    stopper: Stopper,
    /// It is `None` once the delivery has been stopped, which ends a call that waits for its answer.
    answers: Option<mpsc::Sender<Delivery>>,
}

#[napi]
impl AlertDelivery {
    /// Calls `take` with each thing to do, as JSON. The process stays alive until `stop`.
    #[napi(constructor, catch_unwind)]
    pub fn new(
        home: Option<String>,
        name: String,
        kinds: Option<Vec<String>>,
        after_ms: f64,
        take: ThreadsafeFunction<String, (), String, Status, false>,
    ) -> Result<Self, Code> {
        let options = options(&name, kinds, length("afterMs", after_ms)?)?;
        let (callback, (answers, answered)) = (std::sync::Arc::new(take), mpsc::channel());
        let no_thread = |error: std::io::Error| napi::Error::new("ERR_MOW_LIMIT", error.to_string());

        let for_failures = callback.clone();
        let mut dispatcher = Dispatcher::new(&crate::convert::machine(home.as_deref())).on_failure(move |route| {
            send(
                &for_failures,
                &Call::Warn(format!("{} failed: {}", route.name(), route.failure().unwrap_or_default())),
            );
        });
        let route = ScriptedRoute { callback: callback.clone(), answers: Mutex::new(answered) };
        dispatcher.add(options, route).map_err(no_thread)?;
        let watcher = dispatcher.watch().map_err(failed)?;
        let stopper = watcher.stopper();
        let follow = move || {
            let mut standing = Vec::new();
            for update in watcher {
                dispatcher.take(&update);
                for warning in update.warnings().iter().filter(|warning| !standing.contains(*warning)) {
                    send(&callback, &Call::Warn(warning.to_string()));
                }
                standing = update.warnings().to_vec();
            }
        };
        thread::Builder::new().spawn(follow).map_err(no_thread)?;
        Ok(Self { stopper, answers: Some(answers) })
    }

    /// Answers the call that is under way. `text` is the receipt, or the cause of a failure.
    #[napi(catch_unwind)]
    pub fn answer(&self, outcome: String, text: String) {
        let delivery = match &*outcome {
            "retry" => Delivery::Retry(text),
            "give-up" => Delivery::GiveUp(text),
            "withdrawable" => Delivery::Withdrawable(text),
            _ => Delivery::Delivered,
        };
        if let Some(answers) = &self.answers {
            // The route is gone only once the delivery has been stopped.
            let _ = answers.send(delivery);
        }
    }

    #[napi(catch_unwind)]
    pub fn stop(&mut self) {
        self.stopper.stop();
        self.answers = None;
    }
}

/// A worker thread that is ended never calls `stop`.
impl Drop for AlertDelivery {
    fn drop(&mut self) {
        self.stop();
    }
}

fn options(name: &str, kinds: Option<Vec<String>>, after: Duration) -> Result<RouteOptions, Code> {
    let options = RouteOptions::new(name).after(after);
    let Some(kinds) = kinds else { return Ok(options) };
    let kinds: std::result::Result<Vec<mow_core::alerts::AlertKind>, _> =
        kinds.iter().map(|kind| kind.parse()).collect();
    Ok(options.on(kinds.map_err(|problem| invalid("on", problem))?))
}
