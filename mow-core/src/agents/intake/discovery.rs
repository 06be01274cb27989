//! Finds the clients of known hosts among the person's processes, and tells which of them no session stands for.

use std::{collections::HashSet, path::Path};

use super::origin::role_of;
use crate::agents::{
    hosts::{described::DescribedHost, may_run_a_host, read_launch},
    reports::{Host, Report},
    sessions::{FOUND_MARK, Merged, Session},
    system::{Origin, Process, ProcessInfo, Role, System, pane_of},
};

/// A client's own process is at most this far below the launcher that the person started.
const LAUNCHERS: usize = 3;

/// An interactive client of a known host, by the process that the person started.
#[derive(Clone, Debug)]
pub struct Client {
    pub(super) host: Host,
    /// The name of its host, if the person has described that.
    described_as: Option<String>,
    pub(super) process: ProcessInfo,
}

impl Client {
    /// Returns whether a process that is called so may be a client. Most are ruled out by that alone.
    pub fn may_be_called(name: &str) -> bool {
        may_run_a_host(name)
    }

    /// Returns the client that `process` is, if it runs in a terminal and with this `home`.
    pub fn of(system: &dyn System, process: ProcessInfo, home: &Path, described: &[DescribedHost]) -> Option<Self> {
        let has_the_home = || system.variable(process.pid, "HOME").is_some_and(|own| Path::new(&own) == home);
        let above = || system.ancestors(process.pid).take_while(|above| above.terminal == process.terminal);
        // A description wins, so that the person can mend a host that has changed its screen.
        let description_of =
            |process: ProcessInfo| described.iter().find(|host| host.is_run_by(&system.arguments(process.pid)));
        if let Some(host) = process.terminal.and_then(|_| description_of(process)) {
            let is_a_client =
                has_the_home() && !above().any(|above| description_of(above).is_some()) && system.has_terminal(process);
            return is_a_client.then(|| Self { host: Host::Custom, described_as: Some(host.name.clone()), process });
        }
        let host_of = |process: ProcessInfo| {
            let command_line = system.arguments(process.pid);
            Host::HOOKABLE.iter().copied().find(|host| host.arguments_of(&command_line).is_some())
        };
        let host = process.terminal.and_then(|_| host_of(process))?;
        if !has_the_home() {
            return None;
        }
        // Below a host in the same terminal there are only its own further processes, and the agents that it runs as tools.
        let is_interactive =
            matches!(role_of(system, host, Some(process), &|_| None), Role::Interactive | Role::SelfApproving);
        let viewers = host.adapter()?.process().viewers.as_ref().filter(|viewers| viewers.attach.is_some());
        let only_shows =
            viewers.is_some_and(|viewers| read_launch(system, host, Some(process), &|_| None, viewers.is_viewer));
        let runs_no_agent = read_launch(system, host, Some(process), &|_| None, |launch| launch.runs_no_agent());
        let is_a_client =
            is_interactive && !only_shows && !runs_no_agent && !above().any(|above| host_of(above).is_some());
        (is_a_client && system.has_terminal(process)).then_some(Self { host, described_as: None, process })
    }

    /// Returns the note that opens the session which stands for it.
    pub(super) fn first_note(&self, system: &dyn System) -> Report {
        let note = Report::note(self.host, &format!("{FOUND_MARK}{}.{}", self.process.pid, self.process.started));
        let note = note.of_host_named(self.described_as.as_deref().unwrap_or(self.host.name()));
        let origin = Origin {
            role: role_of(system, self.host, Some(self.process), &|_| None),
            has_terminal: true,
            ..Origin::default()
        };
        let note = note
            .with_process(Some(system.identity_of(self.process)))
            .with_pane(pane_of(system, self.process))
            .with_origin(origin);
        match system.folder(self.process.pid) {
            Some(folder) => note.with_place(system.place(&folder)),
            None => note,
        }
    }
}

/// The processes that a hook's session or a status file stands for, with their launchers.
pub(super) struct Accounted {
    pids: HashSet<u32>,
    /// The start times of those in a container. Such a process has another id out here, but the same start time.
    contained_starts: HashSet<u64>,
}

impl Accounted {
    pub(super) fn new<'a>(
        system: &dyn System,
        sessions: impl Iterator<Item = &'a Session>,
        with_files: impl Iterator<Item = Process>,
    ) -> Self {
        let told = sessions.filter(|session| !session.is_found_by_process() && session.keeps_its_client());
        let processes: HashSet<_> = told.filter_map(|session| session.client.own_process()).chain(with_files).collect();
        let with_launchers = |own: ProcessInfo| {
            let above =
                system.ancestors(own.pid).take(LAUNCHERS).take_while(move |above| above.terminal == own.terminal);
            above.chain([own]).map(|process| process.pid)
        };
        let contained = processes.iter().filter(|process| !system.can_look_up(**process));
        Self {
            contained_starts: contained.filter_map(|process| process.started()).collect(),
            pids: processes.into_iter().filter_map(|process| system.find(process)).flat_map(with_launchers).collect(),
        }
    }

    pub(super) fn has(&self, system: &dyn System, pid: u32) -> bool {
        self.pids.contains(&pid) || self.has_in_a_container(system, pid)
    }

    fn has_in_a_container(&self, system: &dyn System, pid: u32) -> bool {
        if self.contained_starts.is_empty() {
            return false;
        }
        let mut generation = Vec::from_iter(system.look(pid));
        for _ in 0..=LAUNCHERS {
            if generation.iter().any(|process| self.contained_starts.contains(&process.started)) {
                return true;
            }
            generation = generation.iter().flat_map(|process| system.children(process.pid)).collect();
        }
        false
    }
}

/// Drops each session that stood for a client, once a hook or a status file tells of that client.
pub(super) fn drop_superseded(system: &dyn System, all: &mut Vec<Merged>) {
    let hosts: HashSet<_> =
        all.iter().map(|merged| &merged.session).filter(|it| it.is_found_by_process()).map(Session::host).collect();
    if hosts.is_empty() {
        return;
    }
    let of_those_hosts = all.iter().map(|merged| &merged.session).filter(|session| hosts.contains(&session.host()));
    let accounted = Accounted::new(system, of_those_hosts, std::iter::empty());
    all.retain(|Merged { session, .. }| {
        !(session.is_found_by_process() && session.process().is_some_and(|it| accounted.has(system, it.pid())))
    });
}
