use std::time::Duration;

use clap::Args;
use mow_core::{fleet::Host, reviews::LastWords};
use mow_store::Machine;

use crate::{
    Context,
    failure::{Failure, Outcome},
    stdin,
};

const PAYLOAD_WITHIN: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(after_help = "\
`mow setup --write` has the host call this. It always exits 0, and prints nothing on standard output.

Example:
  echo '{\"hook_event_name\":\"Stop\",\"session_id\":\"s1\"}' | mow hook")]
pub(crate) struct Hook {
    /// claude, codex, gemini, opencode or pi [default: claude]
    #[arg(long, allow_hyphen_values = true)]
    host: Option<Host>,
    /// Also record the review verdicts of Claude Code's subagents
    #[arg(long)]
    reviews: bool,
}

impl Hook {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let host = self.host.unwrap_or(Host::Claude);
        // Gemini CLI shows the person whatever a hook writes to either stream.
        context.silent = host == Host::Gemini;
        let text = stdin::first_value(PAYLOAD_WITHIN)?
            .ok_or_else(|| Failure::new("no hook payload came on standard input"))?;
        let report = host.report(&text)?;
        let cwd =
            report.as_ref().and_then(|report| report.cwd()).map_or(context.cwd.clone(), |cwd| context.cwd.join(cwd));
        let cwd = cwd.to_string_lossy();
        let reported = report.map_or(Ok(()), |report| Machine::from_env().hook(report.with_cwd(&cwd)));
        if let Some(words) = (self.reviews && host == Host::Claude).then(|| LastWords::parse(&text)).flatten() {
            mow_store::append_last_words(None, &cwd, &words)?;
        }
        Ok(reported?)
    }
}
