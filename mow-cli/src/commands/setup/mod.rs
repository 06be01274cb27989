mod exclude;
mod project;
mod settings_file;

use clap::Args;
use mow_core::{fleet::Host, hosts::Hooks};
use mow_store::Machine;
pub(super) use project::local_settings;
pub(super) use settings_file::SettingsFile;

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::host_names,
    program::on_path,
};

const TMUX: &str = "\
# For ~/.tmux.conf. Prefix, J goes to the next agent that needs you, and prefix, A picks one.
bind J run-shell 'TMUX_PANE=#{pane_id} mow jump --all'
bind A display-popup -E -w 90% -h 70% 'mow watch --all --pick'
set -g status-right '#(mow statusline --all --tmux)  %H:%M'
set -g status-right-length 100
set -g status-interval 2
";

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow setup --write --user                 Hook every repository, for Claude Code and each other host that has a settings folder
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
            (true, true) => self.for_user(context),
            (true, false) if project::file_of(host).is_none() => {
                Err(Failure::new(format!("{} is hooked in the user's own settings; add --user", host.title())))
            }
            (true, false) if self.undo => context.print_notes(&or_nothing(project::undo(&context.project(), host)?)),
            (true, false) => {
                let mut notes = project::write(&context.project(), host, self.hooks(host))?;
                notes.extend(missing_from_path());
                notes.push(format!("{}, then run `mow watch` in a spare terminal", self.hooks(host).next_step()));
                context.print_notes(&notes)
            }
        }
    }

    fn hooks(&self, host: Host) -> Hooks {
        Hooks::new(host).with_status_line(true).with_reviews(self.reviews)
    }

    /// One host's file that cannot be changed does not stop the others.
    fn for_user(&self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let (mut notes, mut outcome, mut absent) = (Vec::new(), Ok(()), Vec::new());
        for host in self.host.as_ref().map_or(Host::HOOKABLE, std::slice::from_ref) {
            let folder = machine
                .settings_folder(*host)
                .ok_or_else(|| Failure::new("a custom agent needs no set-up; see `mow agents report`"))?;
            if self.host.is_none() && *host != Host::DEFAULT && !folder.is_dir() {
                absent.push(host.title());
                continue;
            }
            let hooks = self.hooks(*host);
            let file = SettingsFile::read(folder.join(hooks.file()));
            let done = file.and_then(|file| if self.undo { undo(&file, hooks, &folder) } else { write(&file, hooks) });
            match done {
                Ok(done) => notes.extend(done.into_iter().map(|note| format!("{}: {note}", host.title()))),
                Err(Failure::Message(cause)) => {
                    context.complain("Error", &cause);
                    outcome = Err(Failure::Exit(1));
                }
                Err(other) => return Err(other),
            }
        }
        if self.undo && outcome.is_ok() {
            notes = or_nothing(notes);
        } else if !notes.is_empty() && !self.undo {
            notes.extend(
                (!absent.is_empty()).then(|| format!("Skipped, with no settings folder: {}", absent.join(", "))),
            );
            notes.extend(missing_from_path());
            notes.push("Then run `mow watch --all` in a spare terminal".to_owned());
        }
        context.print_notes(&notes).and(outcome)
    }
}

fn write(file: &SettingsFile, hooks: Hooks) -> Outcome<Vec<String>> {
    let done = if file.change(|text| hooks.add_to(text))? { "added mow to" } else { "mow is already in" };
    let mut notes = vec![format!("{done} {}. {}", file.path.display(), hooks.next_step())];
    let keeps_line = file.text.contains("statusLine") && Hooks::has_other_status_line(&file.text) == Ok(true);
    notes.extend(
        keeps_line.then(|| {
            "kept your status line; pass its input to `mow statusline` too, for context use and cost".to_owned()
        }),
    );
    Ok(notes)
}

fn undo(file: &SettingsFile, hooks: Hooks, folder: &std::path::Path) -> Outcome<Vec<String>> {
    let changed = file.change(|text| hooks.remove_from(text))?;
    // Only an empty folder goes, and never the host's own.
    let _ = file.path.parent().filter(|parent| changed && *parent != folder).map(std::fs::remove_dir);
    Ok(Vec::from_iter(changed.then(|| format!("removed mow from {}", file.path.display()))))
}

fn or_nothing(notes: Vec<String>) -> Vec<String> {
    if notes.is_empty() { vec!["Nothing to undo".to_owned()] } else { notes }
}

fn missing_from_path() -> Option<String> {
    on_path("mow").is_none().then(|| "`mow` is not on your PATH, and the hooks need it there".to_owned())
}
