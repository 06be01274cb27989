use std::{
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use clap::Args;
use mow_core::{
    fleet::{Host, Report},
    reviews::LastWords,
};
use mow_store::Machine;

use crate::{
    Context,
    failure::{Failure, Outcome},
    options::host_names,
    stdin,
};

const PAYLOAD_WITHIN: Duration = Duration::from_secs(1);

#[derive(Args, Debug, PartialEq)]
#[command(after_help = "\
`mow setup --write` has the host call this. It always exits 0, and prints nothing on standard output.

Example:
  echo '{\"hook_event_name\":\"Stop\",\"session_id\":\"s1\"}' | mow hook")]
pub(crate) struct Hook {
    #[arg(long, help = format!("{} [default: {}]", host_names(), Host::DEFAULT), allow_hyphen_values = true)]
    host: Option<Host>,
    /// Also record the review verdicts of Claude Code's subagents
    #[arg(long)]
    reviews: bool,
    /// Find the terminal of this session, which runs in a daemon
    #[arg(long, hide = true, allow_hyphen_values = true)]
    find_client: Option<String>,
}

impl Hook {
    /// The hook for the options that set-up writes, and `None` for any others.
    pub(crate) fn as_installed(options: &[&str]) -> Option<Self> {
        let without_reviews = options.strip_suffix(&["--reviews"]);
        let host = match without_reviews.unwrap_or(options) {
            [] => None,
            ["--host", name] => Some(name.parse().ok()?),
            _ => return None,
        };
        Some(Self { host, reviews: without_reviews.is_some(), find_client: None })
    }

    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        if let Some(id) = &self.find_client {
            return Ok(machine.find_client(id)?);
        }
        let host = self.host.unwrap_or(Host::DEFAULT);
        let setup = host.setup();
        context.silent = setup.is_some_and(|setup| setup.shows_hook_output);
        let text = stdin::first_value(PAYLOAD_WITHIN)?
            .ok_or_else(|| Failure::new("no hook payload came on standard input"))?;
        let Some(report) = host.report(&text)? else { return Ok(()) };
        let cwd = report.cwd().map_or(context.cwd.clone(), |cwd| context.cwd.join(cwd));
        let cwd = cwd.to_string_lossy();
        let begins_or_ends_a_turn = report.begins_or_ends_a_turn();
        let reported = take(&machine, report.with_cwd(&cwd));
        if !setup.is_some_and(|setup| setup.tells_reviews) {
            return reported;
        }
        let last_words = if self.reviews { LastWords::parse(&text) } else { None };
        if let Some(words) = &last_words {
            mow_store::append_last_words(None, &cwd, words)?;
        }
        if begins_or_ends_a_turn || last_words.is_some() {
            machine.remember_checkout(Path::new(&*cwd));
        }
        reported
    }
}

fn take(machine: &Machine, report: Report) -> Outcome {
    let turned = report.begins_or_ends_a_turn().then(|| report.id());
    let is_a_turning_point = report.is_a_turning_point();
    let taken = machine.hook(report);
    // A report that cannot be written is a problem, which only a running process can tell the person of.
    if is_a_turning_point || taken.is_err() {
        super::start_alerts_if_missing(machine);
    }
    taken?;
    // Finding a daemon's client takes a scan of every process, which the host should not wait for.
    if let Some(id) = turned.filter(|id| machine.lacks_client(id)) {
        let mut finder = Command::new(std::env::current_exe()?);
        finder.args(["hook", "--find-client", &id]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut finder, 0);
        finder.spawn()?;
    }
    Ok(())
}
