use std::time::Duration;

use clap::Args;
use mow_core::agents::{HookPayload, Post};
use mow_store::Project;

use crate::{
    Context,
    context::env,
    failure::{Failure, Outcome},
    stdin,
};

const PAYLOAD_WITHIN: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(after_help = "\
`mow setup --write` has Claude Code call this. It always exits 0, and prints nothing on standard output.
The phase is MOW_PHASE, else the worktree's name.

Example:
  echo '{\"hook_event_name\":\"Stop\",\"session_id\":\"s1\"}' | MOW_PHASE=7 mow hook")]
pub(crate) struct Hook;

impl Hook {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let text = stdin::first_value(PAYLOAD_WITHIN)?
            .ok_or_else(|| Failure::new("no hook payload came on standard input"))?;
        let Some(payload) = HookPayload::parse(&text)? else { return Ok(()) };
        let project = Project::find(&context.cwd.join(payload.cwd().unwrap_or(".")));
        let told = env("MOW_PHASE").filter(|phase| !phase.trim().is_empty());
        // A hook in the user's own settings runs in every folder, and must not litter them all.
        if told.is_none() && project.main_checkout().is_none() && !project.exists() {
            return Ok(());
        }
        let checkout = || project.main_checkout().unwrap_or(project.root()).file_name()?.to_str();
        let phase = told.as_deref().or(project.worktree_name()).or_else(checkout).unwrap_or("agent").parse()?;
        let post =
            Post::new(&phase).with_worktree(project.worktree_name().map(str::to_owned)).with_pane(env("TMUX_PANE"));
        Ok(project.observe(&payload, post, &mut context.warnings)?)
    }
}
