//! Which session it is, where it works, and what it is called.

use std::path::Path;

use jiff::Timestamp;

use super::update::update;
use crate::{
    PhaseId,
    agents::{
        reports::{Host, Report, SUFFIX_MARK, Signal},
        system::Place,
    },
};

/// How the id of a session starts that stands for a client whose hooks have told of none.
pub(crate) const FOUND_MARK: char = '@';

/// The number that an agent holds among those of the same name. The second `shop` is `shop-2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct NameClaim {
    pub(super) name: String,
    pub(super) number: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub(super) host: Host,
    /// The name of a host of a program's own.
    pub(super) own_host: Option<String>,
    /// The host's id for the session, with the suffix of a second client if it has one.
    pub(super) host_id: String,
    /// A random number, which tells it from a session with the same id on another machine. Earlier releases stored none.
    pub(crate) mark: Option<u32>,
    /// The name that the person gave it.
    pub(crate) name: Option<String>,
    pub(super) claim: Option<NameClaim>,
    pub(super) place: Option<Place>,
    /// The folder that it started in, if that is below its checkout's. Hosts look for a session only from there.
    pub(super) cwd: Option<String>,
    pub(super) phase: Option<PhaseId>,
}

/// `shop` for the first of that name, and `shop-2` for the second.
pub(crate) fn numbered(name: &str, number: usize) -> String {
    if number <= 1 { name.to_owned() } else { format!("{name}-{number}") }
}

impl Identity {
    pub(super) fn new(report: &Report, now: Timestamp) -> Self {
        Self {
            host: report.host,
            own_host: report.own_host.clone(),
            host_id: report.session.clone(),
            mark: Some(now.subsec_nanosecond().unsigned_abs()),
            name: None,
            claim: None,
            place: None,
            cwd: None,
            phase: None,
        }
    }

    /// Takes the place, the name and the phase that `report` has.
    pub(super) fn update(&mut self, report: &Report) {
        if self.takes_place_of(report) {
            update(&mut self.place, &report.place);
            if let Some(cwd) = &report.cwd {
                let is_the_checkout = self.place.as_ref().is_some_and(|place| place.folder() == Path::new(cwd));
                self.cwd = (!is_the_checkout).then(|| cwd.clone());
            }
        }
        update(&mut self.name, &report.name);
        update(&mut self.phase, &report.phase);
    }

    /// A session keeps the place where it started, unless it moves. Finding a place costs time, so a writer asks first.
    pub(crate) fn takes_place_of(&self, report: &Report) -> bool {
        self.place.is_none() || report.signal == Signal::Opened || report.hook.has_moved
    }

    /// A script chooses its own id, so the whole form is checked.
    pub(super) fn is_found_by_process(&self) -> bool {
        let numbers = self.host_id.strip_prefix(FOUND_MARK).and_then(|rest| rest.split_once('.'));
        numbers.is_some_and(|(pid, started)| pid.parse::<u32>().is_ok() && started.parse::<u64>().is_ok())
    }

    pub(crate) fn host_name(&self) -> &str {
        self.own_host.as_deref().unwrap_or(self.host.name())
    }

    pub(super) fn id(&self) -> String {
        [self.host_name(), ":", &self.host_id].concat()
    }

    /// Returns the folder that it started in.
    pub(crate) fn start_folder(&self) -> Option<&str> {
        self.cwd.as_deref().or_else(|| self.place.as_ref()?.folder().to_str()).filter(|folder| !folder.is_empty())
    }

    /// Returns the host's id for the session, without the suffix of a second client.
    pub(crate) fn native_id(&self) -> &str {
        self.host_id.rsplit_once(SUFFIX_MARK).map_or(&self.host_id, |(native, _)| native)
    }

    /// Returns the name that the person gave it, else its worktree's or its project's.
    pub(crate) fn plain_name(&self) -> &str {
        let own_id = (self.host.is_custom() && !self.is_found_by_process()).then_some(&*self.host_id);
        let place = self.place.as_ref();
        let names = [self.name.as_deref(), own_id, place.and_then(Place::worktree), place.map(Place::project)];
        names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or(self.host.name())
    }

    /// Its name, with the number that it has claimed.
    pub(crate) fn shown_name(&self) -> String {
        numbered(self.plain_name(), self.claimed_number().unwrap_or(1))
    }

    /// A claim holds only for the name that it was made for.
    pub(crate) fn claimed_number(&self) -> Option<usize> {
        self.claim.as_ref().filter(|claim| claim.name == self.plain_name()).map(|claim| claim.number)
    }

    pub(crate) fn claim_number(&mut self, number: usize) {
        self.claim = Some(NameClaim { name: self.plain_name().to_owned(), number });
    }

    pub(super) fn give_up_claim(&mut self) {
        self.claim = None;
    }
}
