//! `mow agents report`, which Node's `reportAgent` shares.

use clap::Args;
use mow_core::{
    Problem,
    fleet::{Answer, OwnAgent, Pane, Process, Report, RequestKind, State},
};
use serde::Deserialize;

use crate::{context::env, options::not_empty};

/// What a program of one's own says of itself.
#[derive(Args, Debug, Deserialize)]
#[doc(hidden)]
pub struct Statement {
    /// Any text that stays the same for it
    #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
    id: String,
    /// waiting, failed, idle, stalled or working; gone takes the row away
    #[arg(long, allow_hyphen_values = true, required_unless_present_any = ["request", "prompt", "reply"])]
    state: Option<String>,
    /// The name of your host [default: custom]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    host: Option<String>,
    /// Its name [default: its id]
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// What it asks or does
    #[arg(long, allow_hyphen_values = true)]
    detail: Option<String>,
    /// Begin a turn with this prompt, which becomes its task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Open the request with this id, beside any others
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    request: Option<String>,
    /// That request's kind: permission, question, plan or other [default: other]
    #[arg(long, allow_hyphen_values = true)]
    kind: Option<String>,
    /// Close that request instead, with the person's answer: yes or no
    #[arg(long, allow_hyphen_values = true)]
    answer: Option<String>,
    /// End the turn with this reply
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reply: Option<String>,
    /// Its process, so that the row ends with that
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..), allow_hyphen_values = true)]
    pid: Option<u32>,
}

impl Statement {
    /// Its report, for a program that runs here, in `cwd`.
    ///
    /// # Errors
    ///
    /// When a value is wrong, or it says several things at once.
    pub fn report(&self, cwd: &str) -> Result<Report, String> {
        let host = self.host.as_deref().unwrap_or("custom");
        let id = self.id.strip_prefix(&format!("{host}:")).unwrap_or(&self.id);
        let report = self.news(&OwnAgent::new(host, id).map_err(|problem| problem.to_string())?)?;
        Ok(report
            .with_name(self.name.as_deref().unwrap_or_default())
            .with_cwd(cwd)
            .with_pane(Pane::from_env(env))
            .with_process(self.pid.map(|pid| Process::new(pid, None)))
            .with_phase(env("MOW_PHASE").and_then(|phase| phase.parse().ok())))
    }

    fn news(&self, agent: &OwnAgent) -> Result<Report, String> {
        let detail = self.detail.as_deref().unwrap_or_default();
        let word = |text: &String| text.trim().to_lowercase();
        if self.request.is_none() && (self.kind.is_some() || self.answer.is_some()) {
            return Err("a kind or an answer needs the id of its request".to_owned());
        }
        match (self.state.as_ref().map(word).as_deref(), &self.request, &self.prompt, &self.reply) {
            (Some("gone"), None, None, None) => Ok(agent.ended()),
            (Some(state), None, None, None) => {
                let state: State = state.parse().map_err(|problem| format!("{problem}; or gone"))?;
                Ok(agent.is(state, detail))
            }
            (None | Some("waiting"), Some(request), None, None) => match self.answer.as_ref().map(word).as_deref() {
                None => self.ask(agent, request, detail).map_err(|problem| problem.to_string()),
                Some("yes") => Ok(agent.answered(request, Answer::Approved)),
                Some("no") => Ok(agent.answered(request, Answer::Refused)),
                Some(_) => Err("the answer must be yes or no".to_owned()),
            },
            (None | Some("working"), None, Some(prompt), None) => Ok(agent.prompted(prompt)),
            (None | Some("idle"), None, None, Some(reply)) => Ok(agent.finished(reply)),
            _ => Err("give one of a state, a request, a prompt and a reply".to_owned()),
        }
    }

    fn ask(&self, agent: &OwnAgent, request: &str, detail: &str) -> Result<Report, Problem> {
        agent.asks(request, self.kind.as_deref().map_or(Ok(RequestKind::Other), str::parse)?, detail)
    }
}
