//! Looks beyond the hooks: at the person's processes, and at what their terminals show. What it sees becomes reports.

mod problems;
mod scan;
mod screens;

use std::path::Path;

use mow_core::{
    Timestamp,
    fleet::Report,
    intake::{DescribedHost, Observed, StatusFile, Subject},
    time,
};
pub(super) use problems::silent_hooks;
use scan::Scan;
use screens::Screens;

use super::state::StateFolder;
use crate::file;

/// A client takes this long to exit after its session has ended, and is no new agent meanwhile.
const EXIT: std::time::Duration = std::time::Duration::from_secs(5);

/// What a terminal has shown.
pub(super) struct News {
    pub(super) report: Report,
    /// When that terminal last printed, which is when its screen came to be so.
    pub(super) printed: Option<Timestamp>,
}

/// It remembers what it has looked at, so that a watcher's next look costs little.
#[derive(Debug, Default)]
pub(super) struct Lookout {
    scan: Scan,
    screens: Screens,
    described: Vec<DescribedHost>,
    /// When the settings had last changed, as `described` was read from them.
    settings_changed: Option<Timestamp>,
    subjects: Vec<Subject>,
}

impl Lookout {
    /// Returns what is news beside `sessions`.
    pub(super) fn look(&mut self, state: &StateFolder, sessions: &[Observed], files: &[&StatusFile]) -> Vec<News> {
        let system = state.system;
        self.read_descriptions(state);
        let clients = if state.discovers && system.domain().is_some() {
            self.scan.clients(system, Path::new(&state.settings.home), &self.described)
        } else {
            Vec::new()
        };
        let mut subjects = Subject::all(system, sessions, files, &clients);
        let may_be_exiting = |subject: &Subject| {
            state.ended.latest(subject.host()).is_some_and(|end| time::since(end, system.now()) < EXIT)
        };
        subjects.retain(|subject| !subject.is_new() || !may_be_exiting(subject));
        self.screens.refresh(state, &subjects);

        let news = |subject: &Subject| {
            let report = match self.screens.reading(subject.pid()) {
                Some(reading) => subject.report(system, reading, &self.described),
                None => subject.report_unseen(system, || problems::hooked_since(state, subject.host())),
            };
            Some(News { report: report?, printed: self.screens.printed(subject.pid()) })
        };
        let news = subjects.iter().filter_map(news).collect();
        self.subjects = subjects;
        news
    }

    /// Returns what the screen of the agent with this id showed at the last look, as a sentence.
    pub(super) fn explain(&self, id: &str) -> Option<String> {
        self.subjects
            .iter()
            .find_map(|subject| subject.explain(id, self.screens.reading(subject.pid())?.screen, &self.described))
    }

    fn read_descriptions(&mut self, state: &StateFolder) {
        let changed = file::modified(&state.settings.config_file());
        if std::mem::replace(&mut self.settings_changed, changed) != changed {
            let all = DescribedHost::all_in(&state.settings.json().unwrap_or_default());
            self.described = all.into_iter().filter_map(|(_, host)| host.ok()).collect();
            self.scan = Scan::default();
        }
    }
}
