//! A host of one's own: a release script that asks twice. Keep `mow watch --all` open beside it.

use std::{error::Error, io};

use mow_core::fleet::{Answer, OwnAgent, Pane, Process, Report, RequestKind};
use mow_store::Machine;

fn main() -> Result<(), Box<dyn Error>> {
    let (machine, agent) = (Machine::from_env(), OwnAgent::new("releasebot", "release")?);
    // With its process, the row ends with this program. With its pane, `mow jump` leads here.
    let tell = |report: Report| {
        let report = report.with_process(Some(Process::new(std::process::id(), None)));
        machine.report(report.with_pane(Pane::from_env(|name| std::env::var(name).ok())))
    };
    tell(agent.prompted("Release 2.4"))?;

    let requests =
        [("db", RequestKind::Permission, "Bash: make migrate"), ("plan", RequestKind::Plan, "Roll out to all?")];
    for (id, kind, detail) in requests {
        tell(agent.asks(id, kind, detail)?)?;
    }
    for (id, _, detail) in requests {
        println!("{detail} [y/N]");
        let is_yes = io::stdin().lines().next().transpose()?.is_some_and(|line| line.trim() == "y");
        tell(agent.answered(id, if is_yes { Answer::Approved } else { Answer::Refused }))?;
    }
    tell(agent.finished("The release is over."))?;
    Ok(tell(agent.ended())?)
}
