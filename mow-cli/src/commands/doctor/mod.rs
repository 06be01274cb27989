mod alerts;
mod hosts;

use clap::Args;
use mow_core::{Fleet, Timestamp, fleet::Host};
use mow_render::{Line, Style};
use mow_store::{Machine, routes::advice_on_clicks};

use crate::{Context, failure::Outcome};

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

/// Checks all hosts at once, since some of them take seconds to say their version.
fn check_hosts(machine: &Machine, fleet: &Fleet, context: &Context) -> Vec<(Host, Finding)> {
    std::thread::scope(|scope| {
        let start = |host: Host| (host, scope.spawn(move || hosts::check(host, machine, fleet, context)));
        let checks: Vec<_> = Host::HOOKABLE.iter().copied().map(start).collect();
        let mut findings = Vec::new();
        for (host, check) in checks {
            findings.extend(check.join().unwrap_or_default().into_iter().map(|finding| (host, finding)));
        }
        findings
    })
}

impl Doctor {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let machine = Machine::from_env();
        let config = machine.config(&mut context.warnings);
        if self.alert {
            return alerts::trial(&machine, &config, context);
        }
        let fleet = machine.clone().local().fleet(Timestamp::now(), &mut context.warnings);
        let mut findings = vec![("mow", hosts::own_path())];
        let health = machine.examine(Timestamp::now());
        let of_hosts = check_hosts(&machine, &fleet, context);
        let is_said_of_its_host = |id: &str| {
            let is_about = |host: &Host| id.strip_prefix("hooks:") == Some(host.name());
            of_hosts.iter().any(|(host, finding)| is_about(host) && matches!(finding, Finding::Bad(..)))
        };
        for problem in health.problems.iter().filter(|problem| !is_said_of_its_host(problem.id())) {
            findings.push(("Problem", Finding::Bad(problem.text().to_owned(), problem.fix().to_owned())));
        }
        if health.paused.is_some() {
            findings.push(("Alerts", Finding::Bad("are paused".to_owned(), "mow alerts resume".to_owned())));
        }
        if of_hosts.is_empty() {
            findings.push(("Hosts", Finding::Unused("none is installed; `mow help setup` lists them".to_owned())));
        }
        findings.extend(of_hosts.into_iter().map(|(host, finding)| (host.title(), finding)));
        findings.push(("Notifications", alerts::notifications(&config, &machine)));
        findings.extend(advice_on_clicks().map(|advice| ("Notifications", Finding::Unused(advice.to_owned()))));
        findings.extend(alerts::in_background(&machine).into_iter().map(|finding| ("Alerts", finding)));
        findings.extend(alerts::of_tmux(&config).into_iter().map(|finding| ("tmux", finding)));
        let mend = |problem| {
            ("Terminals", Finding::Bad(problem, "mend it as mow's manual describes, under Settings".to_owned()))
        };
        findings.extend(machine.terminal_problems().into_iter().map(mend));
        context.print_lines(&findings.into_iter().flat_map(lines).collect::<Vec<_>>())
    }
}
