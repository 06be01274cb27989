mod hosts;

use clap::Args;
use mow_core::{Config, DesktopNotification, Timestamp, fleet::Host};
use mow_render::{
    Line, Style,
    alert::{BELL, Notifier},
};
use mow_store::Machine;

use crate::{
    Context,
    context::{env, is_terminal},
    failure::{Failure, Outcome},
    notifier,
    panes::tmux,
    program::{on_path, output},
};

#[derive(Args)]
#[command(after_help = "Examples:\n  mow doctor\n  mow doctor --alert")]
pub(crate) struct Doctor {
    /// Send a trial alert by each route that is on
    #[arg(long)]
    alert: bool,
}

/// What is so of one subject.
enum Finding {
    Good(String),
    /// It is neither in use nor a problem.
    Unused(String),
    /// With the command that fixes it.
    Bad(String, String),
}

fn lines((subject, finding): (&str, Finding)) -> Vec<Line> {
    let (mark, style, text, fix) = match finding {
        Finding::Good(text) => ("✓ ", Style::PLAIN.fg(2), text, None),
        Finding::Unused(text) => ("· ", Style::PLAIN.dim(), text, None),
        Finding::Bad(text, fix) => ("✗ ", Style::PLAIN.fg(1), text, Some(fix)),
    };
    let start = Line::new().styled(mark, style).styled(subject, Style::PLAIN.bold()).pad_end(16);
    let fix = fix.map(|fix| Line::new().pad_end(start.width()).text("Fix: ").text(&fix));
    [start.text(&text)].into_iter().chain(fix).collect()
}

impl Doctor {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let config = machine.config(&mut context.warnings);
        if self.alert {
            return trial(&config, context);
        }
        machine.survey(&mut context.warnings);
        let mut findings = vec![("mow", hosts::own_path())];
        if let Some(warning) = machine.check_state_folder() {
            let fix = "make room there or make it writable, or set XDG_STATE_HOME to another folder".to_owned();
            findings.push(("State", Finding::Bad(warning.to_string(), fix)));
        }
        // Each host is asked for its version, which takes some of them seconds.
        std::thread::scope(|scope| {
            let (machine, context) = (&machine, &*context);
            let checks: Vec<_> = Host::HOOKABLE
                .iter()
                .map(|host| (host, scope.spawn(move || hosts::check(*host, machine, context))))
                .collect();
            for (host, check) in checks {
                findings.extend(check.join().unwrap_or_default().into_iter().map(|finding| (host.title(), finding)));
            }
        });
        findings.push(("Notifications", notifications(&config, &machine)));
        findings.extend(of_tmux(&config).into_iter().map(|finding| ("tmux", finding)));
        context.print_lines(&findings.into_iter().flat_map(lines).collect::<Vec<_>>())
    }
}

fn notifications(config: &Config, machine: &Machine) -> Finding {
    if config.desktop_notification() == DesktopNotification::Off {
        return Finding::Unused(format!("off, by {}", machine.config_file().display()));
    }
    let trial = "; `mow doctor --alert` sends one";
    match notifier::PROGRAM.filter(|program| on_path(program).is_some()) {
        _ if Notifier::new(config.desktop_notification(), env).has_sequence() => {
            Finding::Good(format!("through this terminal{trial}"))
        }
        Some(program) => {
            Finding::Good(format!("through {program}, since this terminal has no sequence for them{trial}"))
        }
        None => Finding::Bad(
            "this terminal has no sequence for them, and there is no notify-send".to_owned(),
            "sudo apt-get install libnotify-bin, or your system's package with notify-send".to_owned(),
        ),
    }
}

fn of_tmux(config: &Config) -> Vec<Finding> {
    if env("TMUX").is_none() {
        return vec![Finding::Unused(
            "this is not inside it; `mow jump` needs an agent to run in tmux or kitty".to_owned(),
        )];
    }
    let needs = [
        (
            Notifier::new(config.desktop_notification(), env).has_sequence(),
            "allow-passthrough",
            "notifications do not get through",
        ),
        (config.terminal_title(), "set-titles", "the window's title does not say who waits"),
    ];
    let off = needs.into_iter().filter(|(is_needed, name, _)| {
        *is_needed && tmux::option(name).is_some_and(|value| matches!(&*value, "0" | "off"))
    });
    let problems: Vec<_> = off
        .map(|(_, name, effect)| Finding::Bad(format!("{name} is off, so {effect}"), format!("tmux set -g {name} on")))
        .collect();
    if problems.is_empty() {
        vec![Finding::Good("alerts get through; `mow setup --tmux` prints its keys".to_owned())]
    } else {
        problems
    }
}

fn trial(config: &Config, context: &mut Context) -> Outcome {
    let (headline, detail) = ("a trial alert", "If you see this, mow can reach you");
    let terminal = Notifier::new(config.desktop_notification(), env);
    let mut findings = Vec::new();
    if is_terminal() && terminal.has_sequence() {
        context.print(&terminal.say(headline, detail, Timestamp::now().as_millisecond().unsigned_abs()))?;
        findings.push(("Notification", Finding::Good("sent through this terminal".to_owned())));
    } else if config.desktop_notification() != DesktopNotification::Off {
        let sent =
            notifier::command(headline, detail).ok_or_else(|| "this system has no notifier that mow knows".to_owned());
        findings.push((
            "Notification",
            match sent.and_then(|mut command| output(&mut command)) {
                Ok(_) => Finding::Good(format!("sent through {}", notifier::PROGRAM.unwrap_or_default())),
                Err(cause) => Finding::Bad(
                    cause,
                    "install notify-send and a notification daemon, or use `mow watch --exec`".to_owned(),
                ),
            },
        ));
    }
    if is_terminal() && config.terminal_bell() {
        context.print(BELL)?;
        findings.push(("Bell", Finding::Good("rung".to_owned())));
    }
    if is_terminal() && config.terminal_title() {
        context.print("\x1b]2;⚠ a trial alert - mow\x1b\\")?;
        findings.push(("Title", Finding::Good("set".to_owned())));
    }
    let has_failed = findings.iter().any(|(_, finding)| matches!(finding, Finding::Bad(..)));
    findings.extend(findings.is_empty().then(|| ("Alerts", Finding::Unused("no route is on".to_owned()))));
    context.print_lines(&findings.into_iter().flat_map(lines).collect::<Vec<_>>())?;
    if has_failed { Err(Failure::Exit(1)) } else { Ok(()) }
}
