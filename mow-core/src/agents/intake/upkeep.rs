//! When a session's file may be removed, and what must be logged of it first.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    probing::{probe_processes, probe_session},
    status_files::{Ended, merge_files},
    transcript::{TranscriptCache, read_transcript, read_turn_before},
};
use crate::{
    agents::{
        log::Entry,
        reports::{ShownState, Status, StatusFile},
        rules::Probe,
        sessions::{Merged, Session},
        system::System,
    },
    time,
};

const MINUTE: Duration = Duration::from_secs(60);
const DAY: Duration = Duration::from_secs(24 * 3600);

/// Whether a session's file may be removed: the session is provably over or long silent, and nothing needs its file.
fn may_be_removed(merged: &Merged, probe: &Probe, now: Timestamp) -> bool {
    let session = &merged.session;
    let is_on_the_board = !merged.is_replaced && session.resolve(probe, None, now).is_some();
    // Without the file, a status file that was left behind would bring a dismissed agent back.
    let hides_status_file = merged.status.as_ref().is_some_and(|status| time::since(Status::at(status), now) < DAY);
    // A status line's note may come before the first hook.
    let may_yet_report =
        probe.alive != Some(false) && time::since(session.last_report().unwrap_or(session.times.opened), now) < MINUTE;
    !(is_on_the_board || hides_status_file || may_yet_report || session.has_unseen_outcome(now))
}

/// Returns whether the file of `session` may be removed. `status_file` is that of its process.
pub fn is_over(
    system: &dyn System,
    session: Session,
    status_file: Option<&StatusFile>,
    ended: Ended,
    now: Timestamp,
) -> bool {
    let probe = probe_processes(system, &session);
    let merged = merge_files(system, vec![session], &Vec::from_iter(status_file), ended).swap_remove(0);
    let probe = probe.with_status(merged.status.clone());
    // The transcript can show a failure that no hook told of, so it is read before a session is given up.
    may_be_removed(&merged, &probe, now)
        && may_be_removed(&merged, &probe.with_status(read_transcript(system, &merged.session)), now)
}

/// Returns the log's entry for a failure or a finished turn that no hook told of, such as a death.
/// It must be written before the session changes or goes.
pub fn unreported_outcome(system: &dyn System, session: &Session, now: Timestamp) -> Option<Entry> {
    let reported = session.last_report()?;
    let outcome = |probe: &Probe| session.resolve(probe, None, reported).as_ref().and_then(Entry::of_outcome);
    if outcome(&Probe::new()).is_some() {
        return None;
    }
    let probe = probe_session(system, session, None, &TranscriptCache::default(), now);
    let has_next_turn =
        probe.transcript.as_ref().is_some_and(|status| status.seen == ShownState::Busy && status.at > reported);
    outcome(&if has_next_turn { probe.with_status(read_turn_before(system, session)) } else { probe })
}
