pub(super) mod checks;
mod exclude;
pub(super) mod folders;
pub(super) mod hosts;
mod install;
pub(super) mod project;
mod settings_file;
pub(super) mod user;

use std::path::Path;

use clap::Args;
use mow_core::{fleet::Host, setup::Hooks};
use mow_store::Machine;
pub(super) use project::local_settings;
pub(super) use settings_file::SettingsFile;

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::host_names,
};

const TMUX: &str = "\
# For ~/.tmux.conf. Prefix, J goes to the next agent that needs you, and prefix, A picks one.
bind J run-shell 'TMUX_PANE=#{pane_id} mow jump --all'
bind A display-popup -E -w 90% -h 70% 'mow watch --all --pick'
set -g status-right '#(mow statusline --all --tmux)  %H:%M'
set -g status-right-length 100
set -g status-interval 2
# While alerts or a board run, @mow marks each window whose agent needs you.
set -g window-status-format '#I:#W#F#{@mow}'
set -g window-status-current-format '#I:#W#F#{@mow}'
";

#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  mow setup --write --user                 Hook every repository, for each host that is installed
  mow setup --write --user --host codex    Hook one host
  mow setup --undo --user                  Take that out again
  mow setup --write                        Hook Claude Code in this project alone
  mow setup                                Only print the settings
  mow setup --tmux                         Print the keys and the status bar for tmux")]
pub(crate) struct Setup {
    /// Merge the settings into those that are there; safe to repeat
    #[arg(long)]
    write: bool,
    /// Remove what --write added
    #[arg(long)]
    undo: bool,
    /// Change the user's own settings, which serve every repository
    #[arg(long)]
    user: bool,
    #[arg(long, help = host_names(), allow_hyphen_values = true)]
    host: Option<Host>,
    /// Also record the review verdicts of Claude Code's subagents
    #[arg(long)]
    reviews: bool,
    /// Keep your own status line, and give mow a copy of its input, for context use and cost
    #[arg(long, requires = "user")]
    wrap_statusline: bool,
    /// Print the lines for ~/.tmux.conf
    #[arg(long, conflicts_with_all = ["write", "undo", "user", "host"])]
    tmux: bool,
    /// Has no effect, since every event is hooked
    #[arg(long, hide = true)]
    all_events: bool,
}

impl Setup {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let host = self.host.unwrap_or(Host::DEFAULT);
        match (self.write || self.undo, self.user) {
            _ if self.tmux => context.print(TMUX),
            (false, _) => context.print(&self.hooks(host).add_to("")?),
            (true, true) if self.undo => self.undo_for_user(context),
            (true, true) => self.write_for_user(context),
            (true, false) if project::file_of(host).is_none() => {
                Err(Failure::new(format!("{} is hooked in the user's own settings; add --user", host.title())))
            }
            (true, false) if self.undo => context.print_notes(&or_nothing(project::undo(&context.project(), host)?)),
            (true, false) => {
                let (has_added, mut notes) = project::write(&context.project(), host, self.hooks(host))?;
                checks::link_program()?;
                let hooked = local_settings(&context.project(), host)?.path;
                notes.extend(warn_of_obstacles(host, &checks::printed_version(host), &hooked, context));
                notes.extend(hosts::restart_note(has_added.then_some(host).as_slice(), &Machine::from_env()));
                notes.push("Run `mow watch` in a spare terminal".to_owned());
                context.print_notes(&notes)
            }
        }
    }

    fn hooks(&self, host: Host) -> Hooks {
        Hooks::new(host).with_status_line(true).wrapping_status_line(self.wrap_statusline).with_reviews(self.reviews)
    }
}

/// Warns of each obstacle to the hooks in the file at `hooked`, and returns the cautions as notes.
fn warn_of_obstacles(host: Host, version: &str, hooked: &Path, context: &Context) -> Vec<String> {
    let mut cautions = Vec::new();
    for obstacle in checks::obstacles(host, version, hooked, context.project().main_checkout().or(Some(&context.cwd))) {
        match obstacle.fix {
            Some(fix) if !obstacle.is_next_step => {
                context.warn(format!("{}: {}; {fix}", host.title(), obstacle.problem))
            }
            Some(fix) => cautions.push(format!("{}; {fix}", obstacle.problem)),
            None => cautions.push(obstacle.problem),
        }
    }
    cautions
}

fn or_nothing(notes: Vec<String>) -> Vec<String> {
    if notes.is_empty() { vec!["Nothing to undo".to_owned()] } else { notes }
}
