//! The person's own command, which `--exec` runs for each alert.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use mow_core::{
    alerts::Alert,
    fleet::{Agent, State},
    text::shorten,
    time,
};
use mow_render::{alert_line, clean, pin_line};

use crate::delivery::{Deliver, Delivery, Notice, RouteOptions, Sharing};

/// Systems limit the size of a variable.
const VALUE_CHARS: usize = 4000;
const MOST_RUNNING: usize = 64;
/// The exit code with which a command asks for another try, as `sysexits.h` has it.
const TRY_AGAIN: i32 = 75;
/// The exit code that a shell gives for a command whose terminal has closed.
const HUNG_UP: i32 = 129;

/// Runs a shell command for each alert.
#[derive(Debug)]
pub struct Exec {
    script: String,
    /// The project that the board shows.
    root: Option<PathBuf>,
}

impl Exec {
    /// Returns the route for `script`, on the board of the project at `root`, if any.
    pub fn new(script: String, root: Option<&Path>) -> Self {
        Self { script, root: root.map(Path::to_owned) }
    }

    /// `chosen` describes which alerts the watcher raises. Watchers that agree in it and in the command share one record.
    pub fn options(&self, chosen: &str) -> RouteOptions {
        let record = format!("exec {chosen} {:?} {}", self.root, self.script);
        RouteOptions::new("--exec").at_once(MOST_RUNNING).shared_as(&record, Sharing::Once)
    }

    /// The shell that runs the script. It holds the claim, and notes there that the script has ended by itself.
    /// So if this process is killed meanwhile, the next watcher neither repeats the alert nor loses it.
    #[cfg(not(windows))]
    fn shell(&self, notice: &Notice) -> Command {
        let mut shell = Command::new("/bin/sh");
        match notice.claim.as_ref().and_then(|claim| claim.try_clone().ok()) {
            None => shell.args(["-c", &self.script]).stdin(Stdio::null()),
            Some(claim) => {
                let done = crate::delivery::DONE;
                let note_end = format!("case $code in {TRY_AGAIN}|{HUNG_UP}) ;; *) echo {done} >&0 ;; esac");
                let wrapper = format!(r#"/bin/sh -c "$1" </dev/null; code=$?; {note_end}; exit $code"#);
                shell.args(["-c", &wrapper, "sh", &self.script]).stdin(claim)
            }
        };
        shell
    }

    /// cmd has its own rules for quotes, and would keep the backslash that [`Command::arg`] puts before each.
    #[cfg(windows)]
    fn shell(&self, _: &Notice) -> Command {
        use std::os::windows::process::CommandExt;

        let mut shell = Command::new("cmd");
        shell.raw_arg(format!("/S /C \"{}\"", self.script)).stdin(Stdio::null());
        shell
    }
}

/// `text` with a look-alike in place of each character that cmd would act on.
///
/// cmd expands `%NAME%` before it parses the line, and a batch file or a pipe parses it again. No way of quoting survives that.
fn inert_in_cmd(text: &str) -> String {
    let look_alike = |c| match c {
        '&' => '＆',
        '|' => '¦',
        '<' => '‹',
        '>' => '›',
        '(' => '⟮',
        ')' => '⟯',
        '^' => 'ˆ',
        '%' => '％',
        '!' => 'ǃ',
        // A program that takes its arguments in a legacy code page would get any double quote's look-alike as a real one.
        '"' => '\'',
        other => other,
    };
    let mut inert: String = text.chars().map(look_alike).collect();
    // A backslash at the end would escape the quote that follows the variable.
    if inert.ends_with('\\') {
        inert.push(' ');
    }
    inert
}

impl Deliver for Exec {
    /// The alert goes in variables and never into the command's text, so nothing in it can run.
    fn deliver(&self, notice: &Notice) -> Delivery {
        let (alert, mut shell) = (notice.alert(), self.shell(notice));
        let root = self.root.as_deref().or_else(|| Some(alert.agent()?.place().root()));
        let root = ("MOW_PROJECT", root.map(|root| root.to_string_lossy().into_owned()));
        for (name, value) in variables(alert).into_iter().chain([root]) {
            let value = shorten(&clean(&value.unwrap_or_default()), VALUE_CHARS).into_owned();
            // A folder such as `C:\Program Files (x86)` must stay usable, and brackets alone start no command.
            let is_a_plain_folder = name == "MOW_PROJECT" && !value.contains(['&', '|', '<', '>', '^', '%', '!', '"']);
            shell.env(name, if cfg!(windows) && !is_a_plain_folder { inert_in_cmd(&value) } else { value });
        }
        match shell.stdout(Stdio::null()).stderr(Stdio::null()).status() {
            Err(error) => Delivery::Retry(format!("it cannot start: {error}")),
            Ok(status) => match status.code() {
                Some(0) => Delivery::Delivered,
                None | Some(TRY_AGAIN | HUNG_UP) => Delivery::Retry(status.to_string()),
                Some(_) => Delivery::GiveUp(status.to_string()),
            },
        }
    }
}

fn variables(alert: &Alert) -> [(&'static str, Option<String>); 16] {
    let (pin, agent) = (alert.pin(), alert.agent());
    let of_agent = |read: fn(&Agent) -> &str| agent.map(|agent| read(agent).to_owned());
    let kind = match alert.state() {
        State::Waiting => "input_needed",
        State::Failed => "error",
        other => other.name(),
    };
    let text = pin.map_or_else(|| alert_line(alert, VALUE_CHARS), |pin| pin_line(pin, VALUE_CHARS));
    // A pager that prints only the agent's variables must not page a problem as an empty line.
    let of_problem = |text: &str| alert.problem().map(|_| text.to_owned());
    [
        ("MOW_PIN_TEXT", Some(text.to_string())),
        ("MOW_PIN_PHASE", alert.phase().map(ToString::to_string)),
        ("MOW_PIN_TYPE", Some(pin.map_or(kind, |pin| pin.kind().name()).to_owned())),
        ("MOW_PIN_INPUT_TYPE", pin.and_then(|pin| pin.input_type()).map(str::to_owned)),
        ("MOW_PIN_DETAIL", Some(pin.map_or(alert.detail(), |pin| pin.detail()).to_owned())),
        ("MOW_PIN_TS", alert.since().map(time::format)),
        ("MOW_PIN_AGENT", pin.and_then(|pin| pin.agent()).map(str::to_owned).or_else(|| of_agent(Agent::host_id))),
        (
            "MOW_PIN_PANE",
            pin.and_then(|pin| pin.pane()).map(str::to_owned).or_else(|| Some(agent?.pane()?.to_string())),
        ),
        ("MOW_AGENT_ID", of_agent(Agent::id)),
        ("MOW_AGENT_NAME", of_agent(Agent::name).or_else(|| of_problem("mow"))),
        ("MOW_AGENT_MACHINE", agent.and_then(Agent::machine).map(str::to_owned)),
        ("MOW_AGENT_STATE", of_agent(|agent| agent.state().name()).or_else(|| of_problem(alert.state().name()))),
        ("MOW_AGENT_TASK", agent.and_then(Agent::task).map(str::to_owned)),
        ("MOW_AGENT_BRANCH", agent.and_then(Agent::branch).map(str::to_owned)),
        ("MOW_AGENT_PROJECT", of_agent(|agent| agent.place().project())),
        (
            "MOW_AGENT_DETAIL",
            agent
                .map(|_| alert.detail().to_owned())
                .or_else(|| of_problem(&format!("{}: {}", alert.headline(), alert.detail()))),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::inert_in_cmd;

    #[test]
    fn nothing_that_cmd_acts_on_is_left_in_a_text() {
        let every_ascii_character: String = (' '..='~').collect();
        let inert = inert_in_cmd(&every_ascii_character);
        assert!(!inert.contains(['&', '|', '<', '>', '(', ')', '^', '%', '!', '"']), "{inert}");
        assert_eq!(inert.chars().count(), every_ascii_character.len());
        assert_eq!(inert_in_cmd(r#"Bash: echo "a" & del C:\"#), r"Bash: echo 'a' ＆ del C:\ ");
    }
}
