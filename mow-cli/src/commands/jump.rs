use std::process::{Command, Stdio};

use clap::Args;
use mow_core::{PinKind, Timestamp};

use crate::{
    Context,
    failure::{Failure, Outcome},
};

#[derive(Args)]
#[command(after_help = "\
Example, in ~/.tmux.conf:
  bind J run-shell 'cd #{q:pane_current_path} && mow jump'")]
pub(crate) struct Jump;

impl Jump {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let dashboard = context.project().dashboard(Timestamp::now(), &mut Vec::new());
        let mut pins = dashboard.board().pins();
        pins.sort_by_key(|pin| (pin.kind() != PinKind::InputNeeded, pin.ts()));
        let mut idle: Vec<_> =
            dashboard.rows().iter().filter(|row| row.state() == mow_core::dashboard::RowState::Idle).collect();
        idle.sort_by_key(|row| std::cmp::Reverse(row.elapsed()));
        if pins.is_empty() && idle.is_empty() {
            return context.print("No agent is waiting\n");
        }
        let panes =
            pins.iter().filter_map(|pin| dashboard.pane_of(pin)).chain(idle.iter().filter_map(|row| row.pane()));
        // A killed agent's pane may be gone; the next one that waits is then the best answer.
        let mut failure =
            "no tmux pane is known for a waiting agent; `mow setup` adds the hooks that note it".to_owned();
        for pane in panes {
            match to_pane(pane) {
                Ok(()) => return Ok(()),
                Err(cause) => failure = cause,
            }
        }
        Err(Failure::new(failure))
    }
}

/// Shows `pane`. Its id comes from a project's file, so nothing but an id is passed on.
pub(super) fn to_pane(pane: &str) -> Result<(), String> {
    if pane
        .strip_prefix('%')
        .is_none_or(|number| number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_digit()))
    {
        return Err(format!("'{pane}' is not a tmux pane id"));
    }
    let tmux = |action: &str| {
        let output = Command::new("tmux").args([action, "-t", pane]).stdin(Stdio::null()).output();
        let output = output.map_err(|error| format!("cannot run tmux: {error}"))?;
        if output.status.success() {
            Ok(())
        } else {
            Err(format!("tmux: {}", String::from_utf8_lossy(&output.stderr).trim()))
        }
    };
    tmux("select-window")?;
    tmux("select-pane")?;
    // This fails when no client is attached, and the pane is then ready for the next that is.
    let _ = tmux("switch-client");
    Ok(())
}
