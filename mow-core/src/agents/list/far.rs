//! The row of an agent that another machine has told of.

use std::path::Path;

use jiff::SignedDuration;

use super::{
    agent::{Agent, shifted},
    conflicts::MOST_CONFLICTS,
};
use crate::{
    agents::{reports::excerpt, sessions::LATEST_FILES, system::Place},
    marks::reveal,
};

const MOST_REQUESTS: usize = 128;
const PATH_BYTES: usize = 4096;

impl Agent {
    /// Masks and cuts its text as this machine would have.
    pub(crate) fn cleaned(mut self) -> Self {
        let name = |text: &str| excerpt::name(&excerpt::detail(text));
        let path = |path: &Path| if path.as_os_str().len() <= PATH_BYTES { path } else { Path::new("") }.to_owned();
        self.name = name(&self.name);
        self.place =
            Place::new(&name(self.place.project()), &path(self.place.folder())).with_root(&path(self.place.root()));
        self.branch = self.branch.as_deref().map(name);
        self.task = self.task.as_deref().map(excerpt::detail);
        let detail = if self.requests.is_empty() { self.detail.as_str().into() } else { reveal(&self.detail) };
        self.detail = excerpt::relayed(&detail);
        self.alerting.announcement = self.alerting.announcement.as_deref().map(excerpt::relayed);
        self.resume.take_if(|command| command.len() > PATH_BYTES || command.contains(char::is_control));
        self.lead.take_if(|lead| lead.len() > PATH_BYTES);
        self.conflicts.retain(|conflict| conflict.file.len() + conflict.with.len() <= PATH_BYTES);
        self.conflicts.truncate(MOST_CONFLICTS);
        self.requests.truncate(MOST_REQUESTS);
        for request in &mut self.requests {
            request.detail = excerpt::relayed(&reveal(&request.detail));
            request.purpose.why = request.why().map(excerpt::request);
        }
        self.latest_files.retain(|file| file.len() <= PATH_BYTES);
        self.latest_files.truncate(LATEST_FILES);
        self
    }

    pub(crate) fn on_machine(mut self, name: &str, offset: SignedDuration) -> Self {
        self.id = format!("{name}/{}", self.id);
        self.lead = self.lead.map(|lead| format!("{name}/{lead}"));
        self.conflicts.iter_mut().for_each(|conflict| conflict.with = format!("{name}/{}", conflict.with));
        self.machine = Some(name.to_owned());
        self.alerting.clock_offset = SignedDuration::ZERO;
        self.is_stale = false;
        self.set_clock_offset(offset);
        self
    }

    /// Moves its times, so that they are `offset` ahead of its own machine's clock.
    pub(crate) fn set_clock_offset(&mut self, offset: SignedDuration) {
        let change = offset.saturating_sub(std::mem::replace(&mut self.alerting.clock_offset, offset));
        let of_requests = self.requests.iter_mut().flat_map(|request| [&mut request.since, &mut request.alert_from]);
        let optional = self.alerting.due.iter_mut().chain(&mut self.wakes_at);
        for time in [&mut self.since, &mut self.heard].into_iter().chain(optional).chain(of_requests) {
            *time = shifted(*time, change);
        }
    }

    /// Notes that its machine is out of reach.
    pub(crate) fn mark_stale(&mut self) {
        self.is_stale = true;
    }
}
