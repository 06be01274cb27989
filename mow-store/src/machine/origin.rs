//! Which process and which pane an agent really has, and how it was started. None is better than a wrong one.

use std::path::PathBuf;

use mow_core::{
    fleet::{
        Host, Pane, Process, Report,
        internal::{Origin, Role},
    },
    hosts::internal::{Finding, Launch},
};

use super::process::{self, Entry};

/// A hook is at most a shell or two below its host.
const HOOK_DEPTH: usize = 4;

/// A variable of this process, unless it is blank.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// The process of the host whose hook this process is.
pub(super) struct HostProcess {
    host: Host,
    /// The id that the host gave, which may not be in the process table.
    told: Option<u32>,
    entry: Option<Entry>,
    role: Role,
}

impl HostProcess {
    pub(super) fn of_hook(report: &Report) -> Self {
        let host = report.host();
        let finding = host.adapter().map_or(Finding::Payload, |adapter| adapter.process.finding);
        let told = match finding {
            Finding::Variable(name) => variable(name).and_then(|pid| pid.parse().ok()),
            Finding::Payload | Finding::Ancestor => report.process().map(Process::pid),
        };
        let entry = match (told, finding) {
            (Some(pid), _) => process::look(pid),
            (None, Finding::Ancestor) => process::ancestors(std::process::id())
                .take(HOOK_DEPTH)
                .find(|entry| host.arguments_of(&process::arguments(entry.pid)).is_some()),
            (None, _) => None,
        };
        let role = report.role().unwrap_or_else(|| role_of(host, entry, &variable));
        Self { host, told, entry, role }
    }

    pub(super) fn is_shared(&self) -> bool {
        self.role.is_shared()
    }

    fn process(&self) -> Option<Process> {
        self.entry.map(Entry::process).or_else(|| Some(process::identify(Process::new(self.told?, None))))
    }

    /// Names the process in `report`.
    pub(super) fn identify(&self, report: Report) -> Report {
        match self.process() {
            Some(process) if self.is_shared() => report.with_shared_process(process),
            process => report.with_process(process),
        }
    }

    /// Adds the pane, the phase and the origin. `settings_folder` is the one that the hook's variables name.
    pub(super) fn describe(&self, report: Report, settings_folder: Option<PathBuf>) -> Report {
        let has_status_files = self.host.adapter().is_some_and(|adapter| adapter.witnesses.status_files.is_some());
        let origin = Origin {
            settings_folder: settings_folder.filter(|folder| has_status_files && folder.to_str().is_some()),
            ..origin_of(self.host, self.entry, self.role)
        };
        let report = report.with_origin(origin);
        // A server's variables are those of whichever session started it.
        if self.is_shared() {
            return report;
        }
        let pane = Pane::from_env(variable).filter(|pane| self.entry.is_none_or(|entry| may_be_in(entry, pane)));
        report.with_pane(pane).with_phase(variable("MOW_PHASE").and_then(|phase| phase.parse().ok()))
    }
}

/// What a process of `host` was started as. `variable` gives the variables that it passes on.
pub(super) fn role_of(host: Host, entry: Option<Entry>, variable: &dyn Fn(&str) -> Option<String>) -> Role {
    let Some(adapter) = host.adapter() else { return Role::Interactive };
    let command_line = entry.map(|entry| process::arguments(entry.pid)).unwrap_or_default();
    // A host's program may have any name, such as that of its version.
    let arguments = host.arguments_of(&command_line).or(command_line.get(1..)).unwrap_or_default();
    (adapter.process.role)(&Launch { arguments, variable })
}

pub(super) fn origin_of(host: Host, entry: Option<Entry>, role: Role) -> Origin {
    let Some(entry) = entry else { return Origin { role, ..Origin::default() } };
    if role.is_shared() {
        return Origin { role, has_terminal: role == Role::Daemon, server: Some(entry.process()), ..Origin::default() };
    }
    // A client in a terminal of its own is an agent of its own, whoever started it.
    let is_a_tool =
        |above: &Entry| role == Role::Headless || entry.terminal.is_none() || entry.terminal == above.terminal;
    let parent = agent_above(host, entry).filter(is_a_tool).map(Entry::process);
    Origin { role, has_terminal: process::has_terminal(entry), parent, ..Origin::default() }
}

/// The nearest process above `entry` that runs any host, leaving out its own launcher.
fn agent_above(host: Host, entry: Entry) -> Option<Entry> {
    let mut above = process::ancestors(entry.pid).peekable();
    while above.next_if(|launcher| is_launcher_of(host, *launcher, entry)).is_some() {}
    above.find(|ancestor| {
        let command_line = process::arguments(ancestor.pid);
        Host::HOOKABLE.iter().any(|host| host.arguments_of(&command_line).is_some())
    })
}

/// A launcher has the host's name too, and passes its arguments on.
pub(super) fn is_launcher_of(host: Host, launcher: Entry, entry: Entry) -> bool {
    if !host.adapter().is_some_and(|adapter| adapter.process.has_launcher) {
        return false;
    }
    let [launchers, own] = [launcher, entry].map(|process| process::arguments(process.pid));
    host.arguments_of(&launchers)
        .is_some_and(|passed_on| own.ends_with(passed_on) && host.arguments_of(&own).is_none_or(|own| own == passed_on))
}

/// An editor that was started from tmux hands that pane's variables to its own terminals and extensions.
/// Those are not below tmux's server.
fn may_be_in(entry: Entry, pane: &Pane) -> bool {
    match pane.server_pid().filter(|server| process::look(*server).is_some()) {
        Some(server) => process::ancestors(entry.pid).any(|above| above.pid == server),
        None => true,
    }
}

/// The pane that a living process is in, by its own variables.
pub(super) fn pane_of(entry: Entry) -> Option<Pane> {
    Pane::from_env(|name| process::variable(entry.pid, name)).filter(|pane| may_be_in(entry, pane))
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use super::{super::process::testing::Tree, *};

    fn origin(host: Host, entry: Entry) -> Origin {
        origin_of(host, Some(entry), role_of(host, Some(entry), &|_| None))
    }

    #[test]
    fn a_hosts_arguments_tell_its_role() {
        for (host, command_line, role) in [
            (Host::Claude, "claude --continue", Role::Interactive),
            (Host::Claude, "2.1.358 -p hello", Role::Headless),
            (Host::Claude, "claude --print --permission-prompt-tool=stdio", Role::Interactive),
            (Host::Codex, "codex -c a=b exec hello", Role::Headless),
            (Host::Codex, "codex app-server --listen unix://", Role::Daemon),
            (Host::Codex, "codex app-server", Role::Server),
            (Host::Gemini, "node --no-warnings /bin/gemini --prompt=hello", Role::Headless),
            (Host::OpenCode, "opencode serve", Role::Server),
            (Host::OpenCode, "opencode run hello", Role::Headless),
            (Host::OpenCode, "opencode --auto", Role::SelfApproving),
        ] {
            let tree = Tree::start(&[command_line]);
            assert_eq!(origin(host, tree.entries[0]).role, role, "{command_line}");
        }
    }

    #[test]
    fn a_run_below_an_agent_is_its_tool() {
        let tree = Tree::start(&["pi", "bash -c x", "claude -p hello"]);
        assert_eq!(origin(Host::Claude, tree.entries[2]).parent, Some(tree.entries[0].process()));
    }

    #[test]
    fn a_launcher_is_no_agent_above_but_the_same_host_with_other_arguments_is() {
        let tree = Tree::start(&["codex", "node /bin/codex.js exec hello", "codex exec hello"]);
        assert_eq!(origin(Host::Codex, tree.entries[2]).parent, Some(tree.entries[0].process()));
    }

    #[test]
    fn an_editor_with_a_file_of_a_hosts_name_is_no_agent() {
        let tree = Tree::start(&["pi", "vim claude.md", "claude -p hello"]);
        assert_eq!(origin(Host::Claude, tree.entries[2]).parent, Some(tree.entries[0].process()));
    }
}
