//! Many agents, many worktrees and many waits.

use std::{
    fmt::Write,
    fs,
    path::Path,
    process::{Child, Command},
    time::Duration,
};

use mow_core::{
    TimeZone, Timestamp,
    fleet::{Host, Process, Report},
    sessions::Session,
};
use mow_store::Machine;

use crate::{
    Result, fixtures,
    measure::{Started, bare, costs, in_turns, mow, on_path, output, under},
    screen::Screen,
};

/// Processes for the agents to have, since mow looks each one up.
#[derive(Default)]
pub struct Sleepers(pub Vec<Child>);

impl Sleepers {
    /// Returns the process that is so many from the end, counted from 1.
    pub fn process(&self, from_the_end: usize) -> Process {
        Process::new(self.0[self.0.len() - from_the_end].id(), None)
    }
}

impl Drop for Sleepers {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| drop(child.kill().and_then(|()| child.wait())));
    }
}

fn report(event: &str, session: usize, command: &str) -> Result<Report> {
    let payload = serde_json::json!({
        "hook_event_name": event, "session_id": format!("session-{session}"), "tool_name": "Bash", "tool_input": {"command": command}
    });
    Ok(Host::Claude.report(&payload.to_string())?.ok_or("the payload was ignored")?)
}

/// Agents in ten repositories, of which one in five waits.
pub fn agents(home: &Path, count: usize, sleepers: &mut Sleepers) -> Result {
    for index in 0..count {
        let root = home.join(format!("project-{}", index % 10));
        fs::create_dir_all(root.join(".git"))?;
        fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n")?;
        let child = Command::new("sleep").arg("600").spawn()?;
        let report = report(if index % 5 == 0 { "PermissionRequest" } else { "PreToolUse" }, index, "npm test")?;
        let report = report.with_cwd(&root.to_string_lossy()).with_process(Some(Process::new(child.id(), None)));
        sleepers.0.push(child);
        Machine::in_home(home).report(report)?;
    }
    Ok(())
}

/// Waits of 50 agents for 200 commands, over the last six days.
fn waits(home: &Path, count: usize) -> Result {
    let folder = home.join(".local/state/mow/waits");
    fs::create_dir_all(&folder)?;
    let mut now = Timestamp::now() - Duration::from_secs(6 * 24 * 3600);
    let mut sessions = (0..50).map(|id| Ok(Session::new(&report("Stop", id, "")?, now))).collect::<Result<Vec<_>>>()?;
    let mut days = std::collections::BTreeMap::<_, String>::new();
    for index in 0..count {
        for event in ["PermissionRequest", "PostToolUse"] {
            now += Duration::from_millis(2000 + index as u64 % 900);
            for wait in
                sessions[index % 50].apply(&report(event, index % 50, &format!("make target-{}", index % 200))?, now)
            {
                writeln!(days.entry(TimeZone::UTC.to_datetime(now).date()).or_default(), "{wait}")?;
            }
        }
    }
    days.iter().try_for_each(|(day, text)| fs::write(folder.join(format!("{day}.tsv")), text))?;
    let counted = Machine::in_home(home).waits(8, now, &TimeZone::UTC, &mut Vec::new()).count();
    if counted == count { Ok(()) } else { Err(format!("{counted} waits were counted").into()) }
}

/// A new session in one of the repositories where the others work. It ends after each round, so their number stays.
fn first_hook(folder: &Path) -> Result {
    let mut sleepers = Sleepers::default();
    let mut cases = Vec::new();
    for count in [100, 1000] {
        let home = folder.join(format!("first-{count}"));
        agents(&home, count, &mut sleepers)?;
        cases.push(Started {
            input: r#"{"hook_event_name":"SessionStart","session_id":"new-{round}","cwd":"project-0"}"#,
            after: r#"{"hook_event_name":"SessionEnd","session_id":"new-{round}"}"#,
            ..Started::new(&[mow()], "hook", &home)
        });
    }
    let took = in_turns(300, &cases)?;
    costs("a session's first `hook`, among 1,000 sessions", took[1], ("among 100", took[0]), 1.5);
    Ok(())
}

pub fn run(folder: &Path) -> Result {
    first_hook(folder)?;
    let [few, many, watched, waited, trees] = ["50", "500", "100", "waits", "trees"].map(|name| folder.join(name));
    let mut sleepers = Sleepers::default();
    [(&few, 50), (&many, 500), (&watched, 100)]
        .into_iter()
        .try_for_each(|(home, count)| agents(home, count, &mut sleepers))?;
    waits(&waited, 100_000)?;
    let took = in_turns(
        300,
        &[
            Started::new(&[on_path("true")?], "", folder),
            Started::new(&[mow()], "agents --json", &few),
            Started::new(&[mow()], "agents --json", &many),
            Started::new(&[mow()], "waits --json --days 8", &waited),
        ],
    )?;
    costs("`agents --json`, 50 agents", took[1], ("`true`", took[0]), 2.0);
    costs("`agents --json`, 500 agents", took[2], ("50 agents", took[1]), 10.0);
    costs("`waits`, 100,000 waits", took[3], ("`true`", took[0]), 25.0);

    let screen = Screen::start(&watched, &["watch", "--all"])?;
    under("`watch --all`, 100 agents, idle", screen.idle_percent()?, "% of a core", 0.5);
    under("`watch --all`, 100 agents, private memory", screen.megabytes()?, "MB", 5.0);
    drop((screen, sleepers));

    fixtures::project(&trees, 12, 100)?;
    let git = |line: &str| output(bare(on_path("git")?, &trees).args(line.split(' ')));
    for line in ["init -q", "add -A", "-c user.name=bench -c user.email=bench@example.invalid commit -q -m start"] {
        git(line)?;
    }
    for index in 1..=200 {
        git(&format!("worktree add -q .claude/worktrees/phase-{index:02}"))?;
    }
    let screen = Screen::start(&trees, &["watch"])?;
    under("`watch`, 200 worktrees, idle", screen.idle_percent()?, "% of a core", 0.5);
    under("`watch`, 200 worktrees", screen.watches()? as f64 / 200.0, "inotify watches each", 5.0);
    Ok(())
}
