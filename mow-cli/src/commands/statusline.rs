use std::time::Duration;

use clap::Args;
use mow_core::{Timestamp, json::Json};
use mow_store::Project;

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
Outside a project it prints nothing.

Example, in ~/.tmux.conf:
  set -g status-right '#(cd #{q:pane_current_path} && mow statusline </dev/null)'")]
pub(crate) struct Statusline;

fn told_folder() -> Outcome<Option<String>> {
    let Some(text) = stdin::first_value(PAYLOAD_WITHIN)? else { return Ok(None) };
    let payload @ Json::Object(_) = Json::parse(&text)? else { return Err(Failure::new("not a JSON object")) };
    Ok(payload.get("workspace").and_then(|workspace| workspace.text("current_dir")).or_else(|| payload.text("cwd")))
}

impl Statusline {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let folder = told_folder().unwrap_or_else(|failure| {
            if let Failure::Message(cause) = failure {
                context.warn(format!("standard input is ignored: {cause}"));
            }
            None
        });
        let project = Project::find(&context.cwd.join(folder.unwrap_or_default()));
        if !project.exists() {
            return Ok(());
        }
        // A prompt is no place for warnings; `mow dashboard render` shows them.
        context.print_lines(&[mow_render::status_line(&project.dashboard(Timestamp::now(), &mut Vec::new()))])
    }
}
