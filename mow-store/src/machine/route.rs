//! A way of telling the person that sends each alert once, so that neither a restart nor a second watcher loses or repeats one.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use log::debug;
use mow_core::{
    Timestamp,
    alerts::{Alert, AlertId},
    text::stable_hash,
    time,
};

use super::sent::{Sent, line_for, newer_half};
use crate::{
    Error,
    machine::records::{LOCK_TIMEOUT, OpenRecord, Record, private},
};

/// A route that has not run for this long starts from now again.
const UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

/// One way of telling the person, such as the desktop or a phone, with a record of what it has sent.
/// Every program that opens a route of the same name shares that record.
///
/// ```
/// use mow_core::{Timestamp, alerts::Alerts, fleet::{Report, State}};
///
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// let route = machine.route("my phone")?;
/// machine.report(Report::custom("deploy", State::Waiting))?;
///
/// // A program that starts later catches up on what is open, and sends it once however often it restarts.
/// let mut sent = 0;
/// for _restart in 0..2 {
///     for alert in Alerts::new().catching_up().of_fleet(&machine.fleet(Timestamp::now(), &mut Vec::new())) {
///         route.send(&alert, || { sent += 1; true })?;
///     }
/// }
/// assert_eq!(sent, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Route {
    record: Record,
    sent: Arc<Mutex<Sent>>,
    id_of: fn(&Alert) -> AlertId,
}

impl Route {
    /// Opens the route with this name, and removes the records of those that are no longer used.
    /// A new one owes what falls due from `owes_since` on, or else from now on.
    pub(crate) fn open(state: &Path, name: &str, owes_since: Option<Timestamp>) -> Result<Self, Error> {
        let folder = state.join("sent");
        for path in private::files(&folder, "") {
            if crate::file::modified(&path).is_some_and(|used| time::since(used, Timestamp::now()) > UNUSED) {
                let _ = fs::remove_file(path);
            }
        }
        let record = Record::new(folder.join(format!("{:016x}", stable_hash(name.as_bytes()))));
        let route = Self { record, sent: Arc::default(), id_of: Alert::id };
        route.lock_or_begin(owes_since.unwrap_or_else(Timestamp::now))?.file.touch();
        Ok(route)
    }

    /// Makes it send one alert of those that share a [desktop id](Alert::desktop_id).
    #[must_use]
    pub(crate) fn for_desktop(self) -> Self {
        Self { id_of: Alert::desktop_id, ..self }
    }

    /// Locks the record, which is begun if it is new, and reads what it has gained.
    fn lock(&self) -> Result<OpenRecord, Error> {
        self.lock_or_begin(Timestamp::now())
    }

    fn lock_or_begin(&self, owes_since: Timestamp) -> Result<OpenRecord, Error> {
        let mut record = self.record.lock(LOCK_TIMEOUT)?;
        if record.first_line.is_empty() {
            record.first_line = owes_since.as_millisecond().to_string();
            record.file.write_at(0, &record.first_line)?;
        }
        self.sent().catch_up(&mut record)?;
        Ok(record)
    }

    fn sent(&self) -> MutexGuard<'_, Sent> {
        self.sent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `send`, unless the route has sent `alert` already, and says whether it was sent now. `send` says whether it succeeded.
    ///
    /// The record is locked meanwhile, so `send` should only start the work. It is written afterwards,
    /// so a kill loses nothing, and repeats only this alert.
    ///
    /// # Errors
    ///
    /// When the record cannot be locked or written. The alert is sent all the same, unless it is from before the first board.
    pub fn send(&self, alert: &Alert, send: impl FnOnce() -> bool) -> Result<bool, Error> {
        self.send_together(std::slice::from_ref(alert), |_| send())
    }

    /// Works like [`send`](Self::send), but for one message about several alerts. `send` gets those that the route still owes.
    ///
    /// # Errors
    ///
    /// It fails in the same cases as [`send`](Self::send).
    pub(crate) fn send_together(&self, alerts: &[Alert], send: impl FnOnce(&[&Alert]) -> bool) -> Result<bool, Error> {
        let mut record = match self.lock() {
            Ok(record) => record,
            Err(error) => {
                let fresh: Vec<_> = alerts.iter().filter(|alert| alert.overdue_since().is_none()).collect();
                let _ = !fresh.is_empty() && send(&fresh);
                return Err(error);
            }
        };
        let now = Timestamp::now();
        let mut ids = HashSet::new();
        let is_owed =
            |alert: &&Alert| self.sent().owes(alert, (self.id_of)(alert), now) && ids.insert((self.id_of)(alert));
        let owed: Vec<_> = alerts.iter().filter(is_owed).collect();
        if owed.is_empty() || !send(&owed) {
            return Ok(false);
        }
        debug!("The route of {} has sent {} alerts.", self.record.path().display(), owed.len());
        let added: String = owed.iter().map(|alert| line_for((self.id_of)(alert), now)).collect();
        let is_full = self.sent().is_full();
        if is_full {
            let kept = newer_half(&record.text_from(0)?);
            record.file.save(kept + &added)?;
        } else {
            record.file.append(&added)?;
        }
        Ok(true)
    }

    /// Returns whether the route has yet to send `alert`. Another program may send it the next moment.
    pub(crate) fn owes(&self, alert: &Alert) -> bool {
        let Ok(Some(mut record)) = self.record.open() else { return alert.overdue_since().is_none() };
        let mut sent = self.sent();
        match sent.catch_up(&mut record) {
            Ok(()) => sent.owes(alert, (self.id_of)(alert), Timestamp::now()),
            Err(_) => alert.overdue_since().is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::sent::MOST_ALERTS, *};

    #[test]
    fn a_full_record_drops_its_older_half_and_keeps_the_latest() {
        let home = tempfile::tempdir().unwrap();
        let route = Route::open(home.path(), "test", None).unwrap();
        let lines: String = (0..MOST_ALERTS).map(|number| format!("\n{number:016x} {}", 1000 + number)).collect();
        fs::write(route.record.path(), format!("1{lines}")).unwrap();
        let alert = Alert::trial(Timestamp::now());
        assert_eq!([(); 2].map(|()| route.send(&alert, || true).unwrap()), [true, false]);
        let record = fs::read_to_string(route.record.path()).unwrap();
        assert_eq!((record.lines().next(), record.lines().count()), (Some("5000"), MOST_ALERTS / 2 + 3));
    }

    #[test]
    fn a_route_reads_only_what_others_have_added_and_starts_again_when_they_drop_lines() {
        let home = tempfile::tempdir().unwrap();
        let [one, other] = [(); 2].map(|()| Route::open(home.path(), "test", None).unwrap());
        let alerts = [1, 2, 3].map(|second| Alert::trial(Timestamp::from_second(second).unwrap()));
        assert!(one.send(&alerts[0], || true).unwrap() && one.send(&alerts[1], || true).unwrap());
        assert_eq!(alerts.each_ref().map(|alert| other.owes(alert)), [false, false, true]);

        // A line that has been read is not read again, so a change to it goes unseen.
        let record = fs::read_to_string(one.record.path()).unwrap();
        fs::write(one.record.path(), record.replace(&alerts[0].id().to_string(), "0000000000000000")).unwrap();
        assert!(one.send(&alerts[2], || true).unwrap());
        assert_eq!(alerts.each_ref().map(|alert| other.owes(alert)), [false, false, false]);

        fs::write(one.record.path(), "1").unwrap();
        assert!(other.owes(&alerts[0]));
    }

    #[test]
    fn an_alert_that_could_not_be_sent_is_still_owed() {
        let home = tempfile::tempdir().unwrap();
        let (route, alert) = (Route::open(home.path(), "test", None).unwrap(), Alert::trial(Timestamp::now()));
        assert_eq!((route.send(&alert, || false).unwrap(), route.owes(&alert)), (false, true));
    }
}
