//! The one type that a program starts with. Each method hands its work to the part that owns those files.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use mow_core::{
    Config, Fleet, TimeZone, Timestamp,
    fleet::{Agent, Details, EndedAgents, Explanation, Health, Host, Pane, Pause, Place, Report, mask},
    intake::read_details,
    json::Json,
    log::Log,
    system::System,
    waits::Summary,
};

use super::{health, pause, projects::Projects, route::Route, settings::UserSettings, state::StateFolder};
use crate::{
    Error, Warning,
    line_counts::count_lines,
    machine::{
        remote::{Act, Connection, FarAgent, LinkError, OtherMachines},
        survey::{Sight, Survey, fleet_of_one},
        watch::{WatchOptions, Watcher},
    },
    panes::{Arrival, EditorListener, EditorQuestion, EditorWindow, Editors, Focus, PaneError, Terminals},
};

/// Every agent that one user runs on this machine. No daemon is needed: a hook writes down what it heard,
/// and a reader sets that beside the processes and the hosts' own files. Reading changes nothing.
///
/// ```
/// use mow_core::{Timestamp, fleet::{Report, State}};
/// use mow_store::Machine;
///
/// # let home = tempfile::tempdir()?;
/// let machine = Machine::from_env();
/// # let machine = Machine::in_home(home.path());
/// machine.report(Report::custom("deploy", State::Waiting).with_detail("Promote to production?"))?;
///
/// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
/// assert_eq!(fleet.find("deploy")?.requests()[0].detail(), "Promote to production?");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Machine {
    state: StateFolder,
    others: OtherMachines,
    terminals: Terminals,
}

/// Where things are.
impl Machine {
    pub(crate) fn new(settings: UserSettings, system: &'static dyn System, projects: &'static dyn Projects) -> Self {
        let state = StateFolder::new(settings.clone(), system, projects);
        let editors = Editors { folder: state.path.join("editors"), system };
        let terminals = Terminals { system, editors, settings: settings.config_file(), activation_token: None };
        Self { others: OtherMachines::new(settings, state.path.clone()), terminals, state }
    }

    /// Returns the private folder that holds the sessions and the records.
    #[doc(hidden)]
    pub fn state_folder(&self) -> &Path {
        &self.state.path
    }

    /// Returns the folder of the user's own settings for `host`.
    #[doc(hidden)]
    pub fn settings_folder(&self, host: Host) -> Option<PathBuf> {
        self.state.settings.host_folder(host)
    }

    /// Returns the user's own settings, `config.json`.
    #[doc(hidden)]
    pub fn config_file(&self) -> PathBuf {
        self.state.settings.config_file()
    }

    /// Returns the user's own settings.
    #[doc(hidden)]
    pub fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        self.state.settings.config(warnings)
    }

    /// Whether its lists also find running clients that no hook has told of.
    #[doc(hidden)]
    pub fn is_discovering(&self) -> bool {
        self.state.discovers
    }

    pub(crate) fn discovering(mut self, discovers: bool) -> Self {
        self.state.discovers = discovers;
        self
    }

    /// Returns all of `config.json`, for the settings that are no part of [`Config`].
    pub(crate) fn all_settings(&self) -> Result<Json, Error> {
        self.state.settings.json()
    }

    /// Works like [`all_settings`](Self::all_settings), but fails where that takes the last settings that could be read.
    pub(crate) fn all_settings_as_they_are(&self) -> Result<Json, Error> {
        self.state.settings.json_as_it_is()
    }

    /// Changes a part of `config.json`.
    pub(crate) fn change_settings<T>(&self, change: impl FnOnce(&mut Json) -> T) -> Result<T, Error> {
        self.state.settings.change(change)
    }

    pub(crate) fn system(&self) -> &'static dyn System {
        self.state.system
    }

    /// Says why agents cannot report, if the state folder is full, read-only or no folder. A hook has nowhere to say so.
    ///
    /// It writes to a file that has no name, so it leaves nothing behind.
    #[doc(hidden)]
    pub fn check_state_folder(&self) -> Option<Warning> {
        health::check_folder(&self.state)
    }
}

/// Reporting.
impl Machine {
    /// Takes in a report. Its place, unless it has one, is that of its [`cwd`](Report::cwd).
    ///
    /// # Errors
    ///
    /// When the report fails its [check](Report::check), or the session's file cannot be changed.
    pub fn report(&self, report: Report) -> Result<(), Error> {
        self.state.writer_for(&report)?.report(report)
    }

    /// Takes in a report as its host's hook: the process, the pane and the phase are found from this process.
    /// A hook that another host has run is ignored.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`report`](Self::report).
    #[doc(hidden)]
    pub fn hook(&self, report: Report) -> Result<(), Error> {
        self.state.writer_for(&report)?.hook(report)
    }

    /// Returns when `host`'s hooks last reported, as far as is still known.
    #[doc(hidden)]
    pub fn last_report(&self, host: Host) -> Option<Timestamp> {
        self.state.last_report(host)
    }
}

/// Listing and following.
impl Machine {
    /// Every agent at `now`. It asks any other machines at once, and waits 3 seconds at most for them.
    pub fn fleet(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        self.with_other_machines(self.own_fleet(now, warnings), warnings)
    }

    /// Works like [`fleet`](Self::fleet), and never connects: of other machines it has what a running watcher last heard.
    #[doc(hidden)]
    pub fn fleet_as_heard(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        let remotes = self.others.as_heard(warnings);
        self.own_fleet_after(Sight::Files, Survey::leave_out_conflicts, now, warnings).with_remotes(&remotes)
    }

    /// Returns the same as [`fleet`](Self::fleet), and also reads the planning files of each agent that has a phase, for its progress.
    #[doc(hidden)]
    pub fn fleet_with_progress(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        self.with_other_machines(self.own_fleet_after(Sight::Terminals, Survey::read_progress, now, warnings), warnings)
    }

    fn own_fleet(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> Fleet {
        self.own_fleet_after(Sight::Terminals, |_| {}, now, warnings)
    }

    /// Returns this machine's agents. `read_more` may add to the survey that they are taken from.
    fn own_fleet_after(
        &self,
        sight: Sight,
        read_more: fn(&mut Survey),
        now: Timestamp,
        warnings: &mut Vec<Warning>,
    ) -> Fleet {
        let stall_after = self.config(warnings).stall_after();
        let read_fleet = |warnings: &mut Vec<Warning>| {
            let mut survey = Survey::read(&self.state, sight, |_| true, warnings);
            read_more(&mut survey);
            survey.fleet(stall_after, now)
        };
        let fleet = read_fleet(warnings);
        let is_too_early = Survey::has_read_a_death_too_early(&fleet, &self.state);
        if is_too_early { read_fleet(&mut Vec::new()) } else { fleet }.with_health(self.health(now))
    }

    /// Returns the fleet in which to find the agent that `id` names. No other machine is asked if that is one of this machine.
    #[doc(hidden)]
    pub fn fleet_for(&self, id: &str, warnings: &mut Vec<Warning>) -> Fleet {
        if let Some(fleet) = self.fleet_of_one(id) {
            return fleet;
        }
        let own = self.own_fleet(Timestamp::now(), warnings);
        // The first few characters of an id here may well be the whole name of an agent elsewhere.
        let is_meant = |agent: &Agent| {
            let starts_its_id = agent.id().starts_with(id) || agent.host_id().starts_with(id);
            (id.len() >= 4 && starts_its_id) || id == agent.name() || id == agent.host_id()
        };
        if own.find(id).is_ok_and(is_meant) { own } else { self.with_other_machines(own, warnings) }
    }

    /// Reads every session's file, and the hosts' status files.
    pub(crate) fn survey(&self, warnings: &mut Vec<Warning>) -> Survey {
        Survey::read(&self.state, Sight::Terminals, |_| true, warnings)
    }

    /// Returns a survey that may leave out the sessions at other places than are `wanted`.
    pub(crate) fn survey_where(&self, wanted: impl Fn(&Place) -> bool, warnings: &mut Vec<Warning>) -> Survey {
        Survey::read(&self.state, Sight::Files, wanted, warnings)
    }

    /// Follows every agent, those of other machines too, with the usual alerts. What is open at the start is no alert.
    ///
    /// # Errors
    ///
    /// When there is no home folder to watch. Whatever else cannot be read is a [warning](crate::Update::warnings).
    pub fn watch(&self) -> Result<Watcher, Error> {
        self.watch_with(WatchOptions::new())
    }

    /// Works like [`watch`](Self::watch), but with options.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`watch`](Self::watch).
    pub fn watch_with(&self, options: WatchOptions) -> Result<Watcher, Error> {
        Watcher::new(self.state.clone(), self.others.clone(), options)
    }

    /// Opens the route with this name. One that has never run owes only the alerts that fall due from now on.
    ///
    /// # Errors
    ///
    /// When its record cannot be written.
    pub fn route(&self, name: &str) -> Result<Route, Error> {
        Route::open(&self.state.path, name, None)
    }
}

/// What has happened.
impl Machine {
    /// Returns what has happened on this machine since `since`, oldest first. It reaches back seven days at most.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}, log::Event};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// machine.report(Report::custom("backup", State::Failed).with_detail("The disk is full"))?;
    /// let log = machine.log(Timestamp::UNIX_EPOCH, &mut Vec::new());
    /// assert_eq!((log.entries()[0].name(), log.entries()[0].event()), ("backup", Event::Failed));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn log(&self, since: Timestamp, warnings: &mut Vec<Warning>) -> Log {
        let fleet = self.own_fleet(Timestamp::now(), warnings);
        self.state.log.read(fleet.agents(), since, warnings).with_current_names(fleet.agents())
    }

    /// One agent's part of the log. That of another machine is asked for there, and is empty if no answer comes.
    #[doc(hidden)]
    pub fn log_of(&self, agent: &Agent, since: Timestamp) -> Log {
        self.try_log_of(agent, since).unwrap_or_else(|_| Log::new([]))
    }

    /// All that an agent asks for, its last reply, the files that it has edited and its task list.
    /// It runs git for the lines of those files, and asks another machine for an agent of that machine.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{OwnAgent, RequestKind}};
    ///
    /// # let home = tempfile::tempdir()?;
    /// let machine = mow_store::Machine::in_home(home.path());
    /// machine.report(OwnAgent::new("bot", "7")?.asks("a", RequestKind::Permission, "Bash: set -e\ngit push")?)?;
    /// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
    /// assert_eq!(machine.show(&fleet.agents()[0])?.requests()[0].text(), "set -e\ngit push");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When the agent has left the board, or its machine does not answer.
    pub fn show(&self, agent: &Agent) -> Result<Details, Error> {
        let details = self.show_without_git(agent)?;
        if agent.machine().is_some() || details.agent().place().head().is_none() {
            return Ok(details);
        }
        let lines = count_lines(details.agent().place().folder(), details.files());
        Ok(details.with_lines(lines))
    }

    /// Returns why an agent's row is as it is now. An agent of another machine is explained there.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// machine.report(Report::custom("deploy", State::Waiting))?;
    /// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
    /// assert_eq!(machine.explain(&fleet.agents()[0])?.rule(), "a_request_is_open");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When the agent has left the board, or its machine does not answer.
    pub fn explain(&self, agent: &Agent) -> Result<Explanation, Error> {
        let explained = if agent.machine().is_some() {
            self.on_its_machine(agent, |far| far.ask(&Act::Explain))
        } else {
            let stall_after = self.config(&mut Vec::new()).stall_after();
            let explained =
                self.survey(&mut Vec::new()).explain(&self.state, agent.id(), stall_after, Timestamp::now());
            explained.ok_or_else(|| "it has left the board".to_owned())
        };
        explained.map_err(std::io::Error::other).map_err(Error::to("explain", agent.id().as_ref()))
    }

    /// This machine's interactive sessions of the last seven days that had a prompt and are over.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::Host};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// for event in ["UserPromptSubmit", "SessionEnd"] {
    ///     let payload = format!(r#"{{"hook_event_name": "{event}", "session_id": "s1", "cwd": "/shop", "prompt": "Fix the login"}}"#);
    ///     machine.report(Host::Claude.report(&payload)?.unwrap())?;
    /// }
    /// let ended = machine.ended(Timestamp::now(), &mut Vec::new());
    /// assert!(ended.agents()[0].was_cut_short());
    /// assert_eq!(ended.agents()[0].resume(), "cd /shop && claude --resume s1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ended(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> EndedAgents {
        self.state.resumable.without_cleared(self.all_ended(now, warnings), now, warnings)
    }

    fn all_ended(&self, now: Timestamp, warnings: &mut Vec<Warning>) -> EndedAgents {
        let recorded = self.state.resumable.read(warnings);
        self.survey(warnings).ended(recorded, now)
    }

    /// Forgets the [ended](Self::ended) sessions and their resume commands, and returns how many there were.
    ///
    /// # Errors
    ///
    /// When their record cannot be changed.
    pub fn clear_ended(&self) -> Result<usize, Error> {
        let now = Timestamp::now();
        let all = self.all_ended(now, &mut Vec::new());
        let listed = self.state.resumable.without_cleared(all.clone(), now, &mut Vec::new());
        self.state.resumable.clear(&all)?;
        Ok(listed.agents().len())
    }

    /// Removes the log, and says whether there was one.
    ///
    /// # Errors
    ///
    /// When it cannot be removed.
    pub fn clear_log(&self) -> Result<bool, Error> {
        self.state.log.clear()
    }

    /// Returns what waiting cost in the last `days` days of `zone`, today included.
    #[doc(hidden)]
    pub fn waits(&self, days: u32, now: Timestamp, zone: &TimeZone, warnings: &mut Vec<Warning>) -> Summary {
        self.state.waits.summary(days, now, zone, warnings)
    }

    /// Removes the record of waits, and says whether there was one.
    ///
    /// # Errors
    ///
    /// When it cannot be removed.
    #[doc(hidden)]
    pub fn clear_waits(&self) -> Result<bool, Error> {
        self.state.waits.clear()
    }
}

/// Acting on an agent, here or on another machine.
impl Machine {
    /// Does something for an agent of another machine. The error is a message for the person.
    fn on_its_machine<T>(
        &self,
        agent: &Agent,
        work: impl FnOnce(&FarAgent) -> Result<T, LinkError>,
    ) -> Result<T, String> {
        let done = self.others.far_agent(agent).and_then(|far| work(&far));
        done.map_err(|cause| {
            format!("{}: {}", agent.machine().unwrap_or_default(), mow_render::clean(&mask(&cause.to_string())))
        })
    }

    fn act_remotely(&self, agent: &Agent, act: &Act) -> Result<(), Error> {
        let done = self.on_its_machine(agent, |far| far.ask(act));
        done.map_err(std::io::Error::other).map_err(Error::to("change", agent.id().as_ref()))
    }

    /// Clears an agent's requests, its failure or its loop, and marks its finished turn as seen.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`report`](Self::report).
    pub fn dismiss(&self, agent: &Agent) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Dismiss(agent.on_own_clock(agent.since())));
        }
        if agent.is_stuck() { self.report(Report::dismissal_of(agent)) } else { self.mark_seen(agent) }
    }

    /// Notes that the person has seen an agent's finished turn, so that it is no longer [unread](Agent::is_unread).
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`report`](Self::report).
    #[doc(hidden)]
    pub fn mark_seen(&self, agent: &Agent) -> Result<(), Error> {
        match agent.machine() {
            _ if !agent.is_unread() => Ok(()),
            None => self.report(Report::seen(agent)),
            Some(_) => self.act_remotely(agent, &Act::Seen(agent.on_own_clock(agent.since()))),
        }
    }

    /// Mutes an agent for a time, or until it is unmuted. The mute goes with its client, so it lasts through `/clear`.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// let fleet = || machine.fleet(Timestamp::now(), &mut Vec::new());
    /// machine.report(Report::custom("deploy", State::Waiting))?;
    /// machine.mute(fleet().find("deploy")?, None)?;
    /// assert_eq!(fleet().count(State::Waiting), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When the list of mutes cannot be changed.
    pub fn mute(&self, agent: &Agent, length: Option<Duration>) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Mute(length));
        }
        let until = length.and_then(|length| Timestamp::now().checked_add(length).ok());
        self.state.mutes.change(self.state.system, |mutes| mutes.add(agent, until))
    }

    /// Takes back a [`mute`](Self::mute).
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`mute`](Self::mute).
    pub fn unmute(&self, agent: &Agent) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Unmute);
        }
        self.state.mutes.change(self.state.system, |mutes| mutes.remove(agent))
    }

    /// Names an agent. The name lasts through `/clear`, until the person gives another here or in the host.
    /// An empty one takes it back.
    ///
    /// # Errors
    ///
    /// When the list of names cannot be changed.
    pub fn rename(&self, agent: &Agent, name: &str) -> Result<(), Error> {
        if agent.machine().is_some() {
            return self.act_remotely(agent, &Act::Rename(name.to_owned()));
        }
        // A row that was read from JSON lacks the name in its host.
        self.state.renames.change(|names| names.set(self.current_row(agent).as_ref().unwrap_or(agent), name))
    }

    /// Returns the same machine, whose next jump may use the token of a click on a notification.
    #[cfg_attr(not(all(feature = "dbus", target_os = "linux")), allow(dead_code))]
    pub(crate) fn with_activation_token(mut self, token: Option<String>) -> Self {
        self.terminals.activation_token = token;
        self
    }

    pub(crate) fn terminals(&self) -> &Terminals {
        &self.terminals
    }

    /// Brings the pane of an agent of this machine to the front, and marks nothing as read.
    pub(super) fn show_pane(&self, agent: &Agent) -> Result<Arrival, PaneError> {
        self.terminals.jump(agent)
    }

    /// Whether the agent's pane shows this agent, and not another session of the same client.
    fn is_on_show(&self, agent: &Agent) -> bool {
        agent.machine().is_some()
            || self.terminals.is_on_show(agent, self.own_fleet(Timestamp::now(), &mut Vec::new()).agents())
    }

    fn current_row(&self, agent: &Agent) -> Option<Agent> {
        let fleet = self.fleet_of_one(agent.id()).unwrap_or_else(|| self.own_fleet(Timestamp::now(), &mut Vec::new()));
        fleet.into_agents().into_iter().find(|now| now.id() == agent.id())
    }

    fn fleet_of_one(&self, id: &str) -> Option<Fleet> {
        fleet_of_one(&self.state, id, self.config(&mut Vec::new()).stall_after())
    }

    /// Brings an agent's pane to the front, and marks its finished turn as seen.
    /// For one that [is detached](Agent::is_detached) it opens a window in tmux that attaches, and elsewhere gives the command.
    ///
    /// ```
    /// use mow_core::{Timestamp, fleet::{Report, State}};
    /// use mow_store::Arrival;
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let machine = mow_store::Machine::in_home(home.path());
    /// machine.report(Report::custom("deploy", State::Waiting))?;
    /// let fleet = machine.fleet(Timestamp::now(), &mut Vec::new());
    /// let arrival = machine.jump(fleet.jump_order(mow_store::current_pane().as_ref())[0])?;
    /// assert_eq!(arrival, Arrival::Elsewhere("no terminal or folder is known for deploy".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// When its pane in tmux, kitty or a terminal that the settings describe is gone, or that does not answer. Any other terminal that fails gives [`Arrival::Elsewhere`].
    pub fn jump(&self, agent: &Agent) -> Result<Arrival, PaneError> {
        let arrival = match agent.machine() {
            Some(_) => self.on_its_machine(agent, |far| far.jump()).map_err(PaneError)?,
            None => self.show_pane(agent)?,
        };
        if arrival == Arrival::There && agent.is_unread() && self.is_on_show(agent) {
            // The person is there whether or not that can be written down.
            let _ = self.mark_seen(agent);
        }
        Ok(arrival)
    }

    /// Works like [`jump`](Self::jump), and returns what to tell the person if they are not there now.
    #[doc(hidden)]
    pub fn go_to(&self, agent: &Agent) -> Option<String> {
        match self.jump(agent) {
            Ok(Arrival::There) => None,
            Ok(Arrival::ByHand(command)) => Some(format!("To get there, run: {command}")),
            Ok(Arrival::Elsewhere(whereabouts) | Arrival::Near(whereabouts)) => Some(whereabouts),
            Err(cause) => Some(format!("{}: {cause}", agent.name())),
        }
    }

    /// Returns the text of an agent's pane, masked. It is `None` if the agent has no pane.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`jump`](Self::jump).
    pub fn peek(&self, agent: &Agent) -> Result<Option<String>, PaneError> {
        if agent.machine().is_none() {
            return self.terminals.peek(agent);
        }
        let text: Option<String> = self.on_its_machine(agent, |far| far.ask(&Act::Peek)).map_err(PaneError)?;
        Ok(text.map(|text| mask(&text).into_owned()))
    }

    /// Returns an agent's pane with its server, which a status file does not name but its living process does.
    /// An agent of another machine has none here.
    pub(crate) fn pane_of(&self, agent: &Agent) -> Option<Pane> {
        self.terminals.pane_of(agent)
    }

    /// Returns a look at which panes are in front now.
    #[doc(hidden)]
    pub fn focus(&self) -> Focus {
        Focus::new(self.terminals.clone())
    }
}

/// Other machines.
impl Machine {
    /// Returns the same machine, with no others on its board.
    #[must_use]
    #[doc(hidden)]
    pub fn local(mut self) -> Self {
        self.others.are_left_out = true;
        self
    }

    /// Tries a connection as a watcher would make it, for as long as `timeout`. The fleet has that machine and its agents alone.
    #[doc(hidden)]
    pub fn reach(&self, connection: &Connection, timeout: Duration) -> Fleet {
        let remote = self.others.try_link(connection, timeout);
        Fleet::new([], Timestamp::now()).with_remotes([&remote])
    }

    /// Saves a machine in the user's settings, in place of any of that name. [`reach`](Self::reach) tries one first.
    ///
    /// # Errors
    ///
    /// When the settings cannot be read or written.
    #[doc(hidden)]
    pub fn add_connection(&self, connection: &Connection) -> Result<(), Error> {
        self.others.add(connection)
    }

    /// Removes a machine from the user's settings, and says whether it was there.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`add_connection`](Self::add_connection).
    #[doc(hidden)]
    pub fn remove_connection(&self, name: &str) -> Result<bool, Error> {
        self.others.remove(name)
    }

    /// Asks every other machine at once, and adds their agents to `own`.
    fn with_other_machines(&self, own: Fleet, warnings: &mut Vec<Warning>) -> Fleet {
        own.with_remotes(&self.others.ask_all(warnings))
    }
}

/// What the commands and the page need beside the documented methods.
impl Machine {
    /// Returns mow's own problems and any pause, as a list has them.
    #[doc(hidden)]
    pub fn health(&self, now: Timestamp) -> Health {
        health::look_once(&self.state, now)
    }

    /// Works like [`health`](Self::health), but takes any folder that this process cannot write for a problem.
    #[doc(hidden)]
    pub fn examine(&self, now: Timestamp) -> Health {
        self.survey(&mut Vec::new()).fleet(None, now).with_health(health::examine(&self.state, now)).health().clone()
    }

    /// Pauses every route, or with `None` lets them go on. What is still open alerts after the pause.
    ///
    /// # Errors
    ///
    /// When the state folder cannot be written.
    #[doc(hidden)]
    pub fn set_pause(&self, pause: Option<Pause>) -> Result<(), Error> {
        pause::write(&self.state.path, pause)
    }

    /// Returns whether the session with this id runs in a daemon, and its client has yet to be found.
    #[doc(hidden)]
    pub fn lacks_client(&self, id: &str) -> bool {
        self.state.writer().lacks_client(id)
    }

    /// Finds that client and writes it down, so that its death shows and its name lasts.
    #[doc(hidden)]
    pub fn find_client(&self, id: &str) -> Result<(), Error> {
        self.state.writer().find_client(id)
    }

    /// Works like [`Machine::show`], but at once. Only an agent of another machine comes with git's counts.
    #[doc(hidden)]
    pub fn show_without_git(&self, agent: &Agent) -> Result<Details, Error> {
        let details = if agent.machine().is_some() {
            self.on_its_machine(agent, |far| far.ask(&Act::Show)).map(|details: Details| details.of_remote(agent))
        } else {
            let row = self.current_row(agent).ok_or_else(|| "it has left the board".to_owned());
            row.map(|row| read_details(&self.state, row))
        };
        details.map_err(std::io::Error::other).map_err(Error::to("show", agent.id().as_ref()))
    }

    /// Works like [`Machine::log_of`], and says why another machine has not answered.
    #[doc(hidden)]
    pub fn try_log_of(&self, agent: &Agent, since: Timestamp) -> Result<Log, String> {
        if agent.machine().is_some() {
            let log: Log = self.on_its_machine(agent, |far| far.ask(&Act::Log(agent.on_own_clock(since))))?;
            return Ok(log.of_remote(agent));
        }
        let own = std::slice::from_ref(agent);
        Ok(self.state.log.read(own, since, &mut Vec::new()).of_agent(agent.id()).with_current_names(own))
    }

    /// Lets other programs reach an editor's window. `answer` gives `None` if the window does not.
    ///
    /// # Errors
    ///
    /// When its socket cannot be made.
    #[doc(hidden)]
    pub fn join_as_editor(
        &self,
        answer: impl Fn(EditorQuestion) -> Option<EditorWindow> + Send + Sync + 'static,
    ) -> Result<EditorListener, Error> {
        self.terminals.editors.join(answer)
    }

    /// Returns why a terminal that the settings describe cannot be used, for each such.
    #[doc(hidden)]
    pub fn terminal_problems(&self) -> Vec<String> {
        self.terminals.problems()
    }
}
