//! Chooses the sessions whose terminals are read, and turns what those show into reports.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use jiff::Timestamp;

use super::{
    discovery::{Accounted, Client},
    observed::Observed,
};
use crate::{
    agents::{
        hosts::{described::DescribedHost, read_launch, screen::Screen},
        reports::{Host, Report, Sighting, Sign, Signal, StatusFile},
        sessions::{Session, TurnState},
        system::{Pane, Process, ProcessInfo, Role, System},
    },
    time,
};

/// A client that is given a prompt starts its session within this time, unless it asks something first.
const START: Duration = Duration::from_secs(10);

/// A session whose terminal is worth reading.
#[derive(Debug)]
pub struct Subject {
    session: Session,
    process: ProcessInfo,
    /// The note that opens the session, if its file lacks that so far.
    first_note: Option<Report>,
    /// Its transcript shows how its turn ended, so the sight of the prompt is no sign of an interrupt.
    is_end_known: bool,
}

/// A screen, and how it was come by.
#[derive(Clone, Copy, Debug)]
pub struct Reading<'a> {
    /// What the terminal showed.
    pub screen: &'a Screen,
    /// When the reading began.
    pub at: Timestamp,
    /// The terminal showed the same at the reading before.
    pub is_still: bool,
}

/// Returns the session that a client shows, of all that it has. Codex keeps those that the person has left, and may run several.
fn on_show<'a>(sessions: &[&'a Session]) -> Option<&'a Session> {
    let latest = *sessions.iter().max_by_key(|session| session.times.attended)?;
    let is_at_work = |session: &&Session| session.turn.is(TurnState::Working) && session.id() != latest.id();
    (!sessions.iter().any(is_at_work)).then_some(latest)
}

impl Subject {
    /// Returns the subjects among `all` sessions, and a new one for each of the `clients` that no session stands for.
    pub fn all(system: &dyn System, all: &[Observed], files: &[&StatusFile], clients: &[Client]) -> Vec<Self> {
        let mut by_process = HashMap::<Process, Vec<&Session>>::new();
        // A status file tells all that the screen could.
        for session in all.iter().filter(|observed| !observed.has_status()).map(Observed::session) {
            let client = &session.client;
            let is_in_a_terminal = client.origin().is_some_and(|origin| origin.has_terminal && origin.parent.is_none());
            let is_readable = is_in_a_terminal
                && (!session.host().is_custom() || session.is_found_by_process())
                && client.role() != Role::Headless
                && !session.is_over();
            if let Some(process) = client.own_process().filter(|_| is_readable) {
                by_process.entry(process).or_default().push(session);
            }
        }
        let with_known_end: HashSet<_> =
            all.iter().filter(|it| it.is_silent_end_in_transcript(system)).map(|it| it.session().id()).collect();
        let mut subjects = Self::new_ones(system, all, files, clients, &by_process);
        for (process, sessions) in by_process {
            let living = system.find(process).filter(|process| !process.is_stopped);
            subjects.extend(on_show(&sessions).zip(living).map(|(session, process)| Self {
                session: session.clone(),
                process,
                first_note: None,
                is_end_known: with_known_end.contains(&session.id()),
            }));
        }
        subjects
    }

    fn new_ones(
        system: &dyn System,
        all: &[Observed],
        files: &[&StatusFile],
        clients: &[Client],
        known: &HashMap<Process, Vec<&Session>>,
    ) -> Vec<Self> {
        let unknown: Vec<_> =
            clients.iter().filter(|client| !known.contains_key(&system.identity_of(client.process))).collect();
        if unknown.is_empty() {
            return Vec::new();
        }
        let sessions = || {
            all.iter()
                .map(Observed::session)
                .filter(|session| unknown.iter().any(|client| client.host == session.host()))
        };
        let accounted = Accounted::new(system, sessions(), files.iter().filter_map(|file| file.report().process()));
        let subject = |client: &Client| {
            let note = client.first_note(system);
            // A session in a daemon may be this client's, though nothing has settled that.
            let may_be_its_own = |session: &Session| {
                let is_later =
                    system.started_at(client.process).is_some_and(|started| started <= session.times.attended);
                session.host() == client.host
                    && session.client.is_missing()
                    && !session.is_over()
                    && session.place() == note.place()
                    && is_later
            };
            let mut session = sessions()
                .find(|it| it.id() == note.id())
                .cloned()
                .unwrap_or_else(|| Session::new(&note, system.now()));
            session.apply(&note, system.now());
            (!sessions().any(may_be_its_own)).then(|| Self {
                session,
                process: client.process,
                first_note: Some(note.clone()),
                is_end_known: false,
            })
        };
        unknown
            .iter()
            .filter(|client| !accounted.has(system, client.process.pid))
            .filter_map(|client| subject(client))
            .collect()
    }

    /// Returns the id of the process in its terminal.
    pub fn pid(&self) -> u32 {
        self.process.pid
    }

    /// Returns its host.
    pub fn host(&self) -> Host {
        self.session.host()
    }

    /// Returns its pane.
    pub fn pane(&self) -> Option<&Pane> {
        self.session.client.pane()
    }

    /// Returns whether no file has its session yet.
    pub fn is_new(&self) -> bool {
        self.first_note.is_some()
    }

    /// Returns whether a request is open, whose answer should show at once.
    pub fn has_requests(&self) -> bool {
        self.session.has_requests()
    }

    fn description_in<'a>(&self, described: &'a [DescribedHost]) -> Option<&'a DescribedHost> {
        described.iter().find(|host| host.name == self.session.identity.host_name())
    }

    /// Returns what `screen` shows, as a sentence, if this is the agent with that id.
    pub fn explain(&self, id: &str, screen: &Screen, described: &[DescribedHost]) -> Option<String> {
        if self.session.id() != id {
            return None;
        }
        match (self.description_in(described), self.host().adapter().and_then(|adapter| adapter.screen().read(screen)))
        {
            (Some(host), _) => Some(host.explain(screen)),
            (None, Some(sign)) => Some(format!("Its screen shows {sign:?}.")),
            (None, None) => Some("Its screen shows nothing that mow knows.".to_owned()),
        }
    }

    /// Returns the report that `reading` calls for, if it is news.
    pub fn report(&self, system: &dyn System, reading: Reading, described: &[DescribedHost]) -> Option<Report> {
        if let Some(host) = self.description_in(described) {
            return self.report_of(system, host.read_screen(reading.screen, reading.is_still), reading.at);
        }
        let patterns = self.host().adapter()?.screen();
        // A host may hide its sign of work while a reply streams, so work has ended only once the screen is still.
        let is_sure = |sign: &Sign| {
            let would_end_work = *sign == Sign::Rests && self.session.turn.is(TurnState::Working);
            !would_end_work || (!self.is_end_known && (reading.is_still || patterns.trusts_title_of(reading.screen)))
        };
        self.report_of(system, patterns.read(reading.screen).filter(is_sure), reading.at)
    }

    /// Returns the report for a terminal that cannot be read. `hooked_since` is when the host got its hooks, if it has them.
    pub fn report_unseen(
        &self,
        system: &dyn System,
        hooked_since: impl FnOnce() -> Option<Timestamp>,
    ) -> Option<Report> {
        let now = system.now();
        let is_held_up = self.session.is_found_by_process()
            && self.session.turn.is(TurnState::Unknown)
            && read_launch(system, self.host(), Some(self.process), &|_| None, |launch| launch.has_prompt())
            && system.started_at(self.process).is_some_and(|started| {
                let tells_of_its_start = self.host().adapter().is_some_and(|adapter| adapter.status_files().is_some());
                time::since(started, now) >= START
                    && (tells_of_its_start || hooked_since().is_some_and(|hooked| hooked < started))
            });
        let guess =
            || Sign::Dialog("Its prompt has started no session, so it probably asks for trust or a sign-in".to_owned());
        self.report_of(system, is_held_up.then(guess), now)
    }

    fn report_of(&self, system: &dyn System, sign: Option<Sign>, at: Timestamp) -> Option<Report> {
        let mut sighting = sign.map(|sign| Sighting { sign, at, typed: None });
        if let Some(sighting) =
            sighting.as_mut().filter(|_| self.session.read_marks.has_dismissed(self.session.times.worked))
        {
            sighting.typed = system.last_input(self.pid()).filter(|_| !self.host().polls_its_terminal());
        }
        let Some(news) = sighting.filter(|sighting| self.session.is_changed_by(sighting)) else {
            return self.first_note.clone();
        };
        let note = self.first_note.clone().unwrap_or_else(|| {
            Report::note(self.host(), self.session.identity.native_id())
                .of_session(self.session.host_id())
                .of_host_named(self.session.identity.host_name())
        });
        Some(Report { signal: Signal::Sighted(news), ..note })
    }
}
