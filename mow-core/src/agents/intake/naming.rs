//! Reads the name that the person has given a session in its host, where no hook tells of that.

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use jiff::Timestamp;

use crate::agents::{
    hosts::files::{NameFile, NamedSession, read_tail},
    reports::excerpt,
    sessions::Session,
    system::System,
};

/// The name, kept for as long as its file stays the same.
#[derive(Clone, Debug, Default)]
pub(super) struct NameCache(Arc<Mutex<Option<Reading>>>);

#[derive(Debug)]
struct Reading {
    size_and_time: (u64, Option<Timestamp>),
    name: Option<String>,
}

impl NameCache {
    pub(super) fn read(&self, system: &dyn System, session: &Session) -> Option<String> {
        let NameFile { path, mark, read } = session.host().adapter()?.name_file()?;
        let path = path(Path::new(session.client.transcript()?))?;
        let size_and_time = system.size_and_time(&path)?;
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if last.as_ref().is_none_or(|reading| reading.size_and_time != size_and_time) {
            let named = NamedSession {
                id: session.identity.native_id(),
                opened: session.times.opened,
                was_resumed: session.task.was_resumed,
            };
            let found = read(&read_tail(system, path.to_str()?)?, &named);
            // A long file is searched once. Afterwards a new name is near its end.
            let name = found.or_else(|| match last.take() {
                Some(reading) => reading.name,
                None => read(&system.last_line_with(&path, mark?)?, &named),
            });
            let name = name.map(|name| excerpt::name(&excerpt::detail(&name))).filter(|name| !name.is_empty());
            *last = Some(Reading { size_and_time, name });
        }
        last.as_ref()?.name.clone()
    }
}
