use std::time::Duration;

use clap::Args;
use mow_core::{Fleet, Timestamp, fleet::Agent, intake::StatusLine};
use mow_render::Line;
use mow_store::{Machine, Project};

use crate::{
    Context,
    failure::{Failure, Outcome},
    stdin,
};

/// Short, since tmux and shell prompts may pass a pipe on which nothing ever comes.
const PAYLOAD_WITHIN: Duration = Duration::from_millis(200);

#[derive(Args)]
#[command(after_help = "\
The folder is workspace.current_dir or cwd of the JSON on standard input, else the current one.
Outside a project it prints only mow's own problems, and a pause. From Claude Code's JSON it also notes the session's context use and cost, and counts only the other agents.

Examples:
  mow statusline </dev/null
  mow statusline --all --tmux    For tmux's status bar; `mow setup --tmux` prints the line")]
pub(crate) struct Statusline {
    /// Count every agent on the machine
    #[arg(long)]
    all: bool,
    /// Write for tmux's status bar, and read no input
    #[arg(long)]
    tmux: bool,
}

fn input() -> Outcome<Option<StatusLine>> {
    Ok(stdin::first_value(PAYLOAD_WITHIN)?.map(|text| StatusLine::parse(&text)).transpose()?)
}

/// A project with planning files counts its phases, and any other repository its agents.
fn project_line(project: &Project, is_another: impl Fn(&Agent) -> bool) -> Option<Line> {
    if project.exists() {
        return Some(mow_render::status_line(&project.dashboard(Timestamp::now(), &mut Vec::new())));
    }
    project.main_checkout()?;
    let fleet = project.fleet(Timestamp::now(), &mut Vec::new()).filtered(is_another);
    (!fleet.agents().is_empty()).then(|| mow_render::fleet_status_line(&fleet))
}

impl Statusline {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let input = if self.tmux { Ok(None) } else { input() }.unwrap_or_else(|failure| {
            if let Failure::Message(cause) = failure {
                context.warn(format!("standard input is ignored: {cause}"));
            }
            None
        });
        // A prompt is no place for warnings; `mow doctor` and `mow dashboard render` show them.
        let (machine, warnings) = (Machine::from_env(), &mut Vec::new());
        let _ = input.as_ref().and_then(StatusLine::report).map(|report| machine.hook(report));
        // The person who reads an agent's own status line can see that agent.
        let own_id = input.as_ref().and_then(StatusLine::report).map(|report| report.id());
        let is_another = |agent: &Agent| Some(agent.id()) != own_id.as_deref();
        let line = if self.all {
            let others = machine.fleet_as_heard(Timestamp::now(), warnings).filtered(is_another);
            if own_id.is_some() && others.agents().is_empty() {
                mow_render::health_mark(&others).text("No other agents")
            } else {
                mow_render::fleet_status_line(&others)
            }
        } else {
            let project =
                Project::find(&context.cwd.join(input.as_ref().and_then(StatusLine::folder).unwrap_or_default()));
            let now = Timestamp::now();
            let mark = mow_render::health_mark(&Fleet::new([], now).with_health(machine.health(now)));
            match project_line(&project, is_another) {
                Some(line) => mark.append(&line),
                None if mark.width() > 0 => mark.text("`mow alerts` says more"),
                None => return Ok(()),
            }
        };
        if self.tmux { context.print(&(line.paint_for_tmux() + "\n")) } else { context.print_lines(&[line]) }
    }
}
