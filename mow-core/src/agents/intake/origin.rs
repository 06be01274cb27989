//! Which process and which pane an agent really has, and how it was started. None is better than a wrong one.

use std::path::{Path, PathBuf};

use crate::agents::{
    hosts::{ProcessLookup, is_launcher_of, read_launch},
    list::Agent,
    reports::{Host, Report},
    system::{Origin, Pane, Process, ProcessInfo, Role, System, may_be_in, pane_of},
};

/// A hook is at most a shell or two below its host.
const HOOK_DEPTH: usize = 4;

/// The process of the host whose hook this process is.
pub(crate) struct HostProcess<'a> {
    system: &'a dyn System,
    host: Host,
    /// The id that the host gave, which may not be in the process table.
    told: Option<u32>,
    entry: Option<ProcessInfo>,
    role: Role,
}

impl<'a> HostProcess<'a> {
    pub(crate) fn of_hook(system: &'a dyn System, report: &Report) -> Self {
        let variable = |name: &str| system.own_variable(name);
        let host = report.host();
        let lookup = host.adapter().map_or(ProcessLookup::Payload, |adapter| adapter.process().lookup);
        let told = match lookup {
            ProcessLookup::Variable(name) => variable(name).and_then(|pid| pid.parse().ok()),
            ProcessLookup::Payload | ProcessLookup::Ancestor => report.process().map(Process::pid),
        };
        let entry = match (told, lookup) {
            (Some(pid), _) => system.look(pid),
            (None, ProcessLookup::Ancestor) => system
                .ancestors(system.own_pid())
                .take(HOOK_DEPTH)
                .find(|entry| host.arguments_of(&system.arguments(entry.pid)).is_some()),
            (None, _) => None,
        };
        let role = report.role().unwrap_or_else(|| role_of(system, host, entry, &variable));
        Self { system, host, told, entry, role }
    }

    /// Returns whether another host has run this hook, as Grok Build and Copilot CLI do with those in Claude Code's settings.
    /// Such a host may also have inherited the variable that names this one's process.
    pub(crate) fn is_another_hosts_hook(&self) -> bool {
        let system = self.system;
        for ancestor in system.ancestors(system.own_pid()).take(HOOK_DEPTH) {
            if self.entry.is_some_and(|entry| entry.pid == ancestor.pid) {
                return false;
            }
            let command_line = system.arguments(ancestor.pid);
            if let Some(caller) = Host::HOOKABLE.iter().find(|host| host.arguments_of(&command_line).is_some()) {
                return *caller != self.host;
            }
            if !is_a_shell(&command_line) {
                return false;
            }
        }
        false
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.role.is_shared()
    }

    fn process(&self) -> Option<Process> {
        let system = self.system;
        self.entry
            .map(|entry| system.identity_of(entry))
            .or_else(|| Some(system.identify(Process::new(self.told?, None))))
    }

    /// Names the process in `report`.
    pub(crate) fn identify(&self, report: Report) -> Report {
        match self.process() {
            Some(process) if self.is_shared() => report.with_shared_process(process),
            process => report.with_process(process),
        }
    }

    /// Adds the pane, the phase, the origin and a teammate's name. `settings_folder` is the one that the hook's variables name.
    pub(crate) fn describe(&self, report: Report, settings_folder: Option<PathBuf>) -> Report {
        let system = self.system;
        let has_status_files = self.host.adapter().is_some_and(|adapter| adapter.status_files().is_some());
        let variable = |name: &str| system.own_variable(name);
        let read_teammate = self.host.adapter().map(|adapter| adapter.process().teammate);
        let (name, lead) =
            read_teammate.and_then(|read| read_launch(system, self.host, self.entry, &variable, read)).unzip();
        let origin = Origin {
            lead,
            settings_folder: settings_folder.filter(|folder| has_status_files && folder.to_str().is_some()),
            account: self.host.adapter().and_then(|adapter| system.own_variable(adapter.folder().variable)),
            ..origin_of(system, self.host, self.entry, self.role)
        };
        let mut report = report.with_origin(origin);
        if let Some(name) = name {
            report = report.with_name(&name);
        }
        // A server's variables are those of whichever session started it.
        if self.is_shared() {
            return report;
        }
        let pane =
            Pane::from_env(variable).filter(|pane| self.entry.is_none_or(|entry| may_be_in(system, entry, pane)));
        report.with_pane(pane).with_phase(variable("MOW_PHASE").and_then(|phase| phase.parse().ok()))
    }
}

fn is_a_shell(command_line: &[String]) -> bool {
    let program = command_line.first().and_then(|program| Path::new(program).file_stem()?.to_str());
    program.is_some_and(|name| ["sh", "bash", "dash", "zsh", "fish", "pwsh", "powershell", "cmd"].contains(&name))
}

/// Returns what a process of `host` was started as. `variable` gives the variables that it passes on.
pub(crate) fn role_of(
    system: &dyn System,
    host: Host,
    entry: Option<ProcessInfo>,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Role {
    host.adapter()
        .map_or(Role::Interactive, |adapter| read_launch(system, host, entry, variable, adapter.process().role))
}

pub(crate) fn origin_of(system: &dyn System, host: Host, entry: Option<ProcessInfo>, role: Role) -> Origin {
    let Some(entry) = entry else { return Origin { role, ..Origin::default() } };
    if role.is_shared() {
        return Origin {
            role,
            has_terminal: role == Role::Daemon,
            server: Some(system.identity_of(entry)),
            ..Origin::default()
        };
    }
    // A client in a terminal of its own is an agent of its own, whoever started it.
    let is_a_tool =
        |above: &ProcessInfo| role == Role::Headless || entry.terminal.is_none() || entry.terminal == above.terminal;
    let parent = agent_above(system, host, entry).filter(is_a_tool).map(|entry| system.identity_of(entry));
    Origin { role, has_terminal: system.has_terminal(entry), parent, ..Origin::default() }
}

/// The nearest process above `entry` that runs any host, leaving out its own launcher.
fn agent_above(system: &dyn System, host: Host, entry: ProcessInfo) -> Option<ProcessInfo> {
    let mut above = system.ancestors(entry.pid).peekable();
    while above.next_if(|launcher| is_launcher_of(system, host, *launcher, entry)).is_some() {}
    above.find(|ancestor| {
        let command_line = system.arguments(ancestor.pid);
        Host::HOOKABLE.iter().any(|host| host.arguments_of(&command_line).is_some())
    })
}

/// Returns an agent's pane with its server, which a status file does not name but its living process does.
/// An agent of another machine has none here.
pub fn pane_of_agent(system: &dyn System, agent: &Agent) -> Option<Pane> {
    let noted = agent.pane().filter(|_| agent.machine().is_none())?;
    if noted.server().is_some() {
        return Some(noted.clone());
    }
    let own = agent.process().and_then(|process| pane_of(system, system.find(process)?));
    own.filter(|own| own.may_be(noted)).or_else(|| Some(noted.clone()))
}
