//! The record of what was sent by each route, so that neither a restart nor a second watcher loses or repeats an alert.
//!
//! A route's file starts with the time from which on the route owes alerts. Each further line is an alert's id, and
//! when it was sent.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use mow_core::{
    Timestamp,
    alerts::{Alert, AlertId},
    text::stable_hash,
    time,
};

use super::{
    Machine,
    locked::{Locked, PATIENCE},
    private,
};
use crate::Error;

/// When a record has this many alerts, its older half is dropped.
const MOST_ALERTS: usize = 8000;
/// An id that can be reused stands for the same alert for this long.
const REUSED_AFTER: Duration = Duration::from_secs(60);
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
    path: PathBuf,
    id_of: fn(&Alert) -> AlertId,
}

impl Machine {
    /// Opens the route with this name. One that has never run owes only the alerts that fall due from now on.
    ///
    /// # Errors
    ///
    /// When its record cannot be written.
    pub fn route(&self, name: &str) -> Result<Route, Error> {
        let folder = self.state.join("sent");
        for path in private::files(&folder, "") {
            if crate::file::modified(&path).is_some_and(|used| time::since(used, Timestamp::now()) > UNUSED) {
                let _ = fs::remove_file(path);
            }
        }
        let route = Route { path: folder.join(format!("{:016x}", stable_hash(name.as_bytes()))), id_of: Alert::id };
        route.open()?.touch(SystemTime::now());
        Ok(route)
    }
}

impl Route {
    /// Makes it send one alert of those that share a [desktop id](Alert::desktop_id).
    #[must_use]
    pub fn for_desktop(self) -> Self {
        Self { id_of: Alert::desktop_id, ..self }
    }

    fn open(&self) -> Result<Locked, Error> {
        let mut file = Locked::open(&self.path, PATIENCE)?;
        if file.bytes.is_empty() {
            let began = Timestamp::now().as_millisecond().to_string();
            file.write_at(0, &began)?;
            file.bytes = began.into_bytes();
        }
        Ok(file)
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

    /// [`send`](Self::send), for one message about several alerts. `send` gets those that the route still owes.
    ///
    /// # Errors
    ///
    /// As [`send`](Self::send).
    pub fn send_together(&self, alerts: &[Alert], send: impl FnOnce(&[&Alert]) -> bool) -> Result<bool, Error> {
        let mut file = match self.open() {
            Ok(file) => file,
            Err(error) => {
                let fresh: Vec<_> = alerts.iter().filter(|alert| alert.overdue_since().is_none()).collect();
                let _ = !fresh.is_empty() && send(&fresh);
                return Err(error);
            }
        };
        let (record, now) = (String::from_utf8_lossy(&file.bytes).into_owned(), Timestamp::now());
        let mut added = String::new();
        let mut owed = Vec::new();
        for alert in alerts {
            let id = (self.id_of)(alert);
            if is_owed(&record, alert, id, now) && is_owed(&added, alert, id, now) {
                added.push_str(&format!("\n{id} {}", now.as_millisecond()));
                owed.push(alert);
            }
        }
        if owed.is_empty() || !send(&owed) {
            return Ok(false);
        }
        match shortened(&record) {
            Some(shorter) => file.save(shorter + &added)?,
            None => file.write_at(file.bytes.len(), &added)?,
        }
        Ok(true)
    }

    /// Whether the route has yet to send `alert`. Another program may send it the next moment.
    pub fn owes(&self, alert: &Alert) -> bool {
        let record = crate::file::read(&self.path).ok().flatten();
        record.map_or(alert.overdue_since().is_none(), |record| {
            is_owed(&record, alert, (self.id_of)(alert), Timestamp::now())
        })
    }
}

fn time_in(line: &str) -> Option<Timestamp> {
    Timestamp::from_millisecond(line.trim_end().rsplit(' ').next()?.parse().ok()?).ok()
}

fn is_owed(record: &str, alert: &Alert, id: AlertId, now: Timestamp) -> bool {
    let began = record.lines().next().and_then(time_in);
    if alert.overdue_since().zip(began).is_some_and(|(due, began)| due < began) {
        return false;
    }
    let sent = record.rfind(&format!("\n{id} ")).and_then(|at| record[at + 1..].lines().next());
    sent.is_none_or(|line| id.is_reused() && time_in(line).is_some_and(|sent| time::since(sent, now) > REUSED_AFTER))
}

/// The newer half of a record that is full. The route then owes nothing from before that half, so nothing is sent twice.
fn shortened(record: &str) -> Option<String> {
    record.lines().nth(MOST_ALERTS)?;
    let kept: Vec<_> = record.lines().skip(MOST_ALERTS / 2).collect();
    let began = kept.iter().find_map(|line| time_in(line))?;
    Some(format!("{}\n{}", began.as_millisecond() + 1, kept.join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_record_drops_its_older_half_and_keeps_the_latest() {
        let home = tempfile::tempdir().unwrap();
        let route = Machine::in_home(home.path()).route("test").unwrap();
        let lines: String = (0..MOST_ALERTS).map(|number| format!("\n{number:016x} {}", 1000 + number)).collect();
        fs::write(&route.path, format!("1{lines}")).unwrap();
        let alert = Alert::trial(Timestamp::now());
        assert_eq!([(); 2].map(|()| route.send(&alert, || true).unwrap()), [true, false]);
        let record = fs::read_to_string(&route.path).unwrap();
        assert_eq!((record.lines().next(), record.lines().count()), (Some("5000"), MOST_ALERTS / 2 + 3));
    }

    #[test]
    fn an_alert_that_could_not_be_sent_is_still_owed() {
        let home = tempfile::tempdir().unwrap();
        let (route, alert) = (Machine::in_home(home.path()).route("test").unwrap(), Alert::trial(Timestamp::now()));
        assert_eq!((route.send(&alert, || false).unwrap(), route.owes(&alert)), (false, true));
    }
}
