//! All that is written down for one route: what it has sent, what it is sending, and what it can withdraw.

use std::{collections::HashSet, fs, path::PathBuf, time::Duration};

use log::debug;
use mow_core::{Timestamp, alerts::Alert, system::System, text::stable_hash, time};

use super::{
    claim::{Claim, Taken},
    options::{Manner, RouteOptions, Sharing},
    shown::Shown,
};
use crate::{
    file,
    machine::{Machine, Record, Route, private},
};

/// A claim that was left behind, or a list of notices that has not changed, is removed after this long.
const FORGOTTEN: Duration = Duration::from_secs(30 * 24 * 3600);

pub(super) struct Ledger {
    sharing: Sharing,
    is_summing: bool,
    /// It is `None` where it cannot be written. Each fresh alert is then sent, and the watcher warns of the folder.
    sent: Option<Route>,
    shown: Record,
    /// The path that each claim's own begins with.
    claims: PathBuf,
    system: &'static dyn System,
}

impl Ledger {
    pub(super) fn open(machine: &Machine, options: &RouteOptions) -> Self {
        let (folder, now) = (machine.state_folder().join("sending"), Timestamp::now());
        for path in private::files(&folder, "") {
            if file::modified(&path).is_some_and(|changed| time::since(changed, now) > FORGOTTEN) {
                let _ = fs::remove_file(path);
            }
        }
        let is_summing = options.manner == Manner::QuietAndSumming;
        let sent = match options.sharing {
            Sharing::Unrecorded => None,
            _ => Route::open(machine.state_folder(), &options.record, options.owes_since).ok(),
        };
        let path = folder.join(format!("{:016x}", stable_hash(options.record.as_bytes())));
        Self {
            sharing: options.sharing,
            is_summing,
            sent: if is_summing { sent.map(Route::for_desktop) } else { sent },
            shown: Record::new(path.with_extension("shown")),
            claims: path,
            system: machine.system(),
        }
    }

    /// Claims the delivery or the withdrawal of the alert with this id.
    pub(super) fn claim(&self, id: &str) -> Result<Claim, Taken> {
        match self.sharing {
            // Two programs may sum up different alerts, so they take turns with the whole route.
            Sharing::Once if self.is_summing => Claim::take(&self.claims.with_extension("all"), self.system),
            Sharing::Once => Claim::take(&self.claims.with_extension(id), self.system),
            _ => Ok(Claim::NONE),
        }
    }

    pub(super) fn owes(&self, alert: &Alert) -> bool {
        let is_fresh = alert.overdue_since().is_none();
        match (self.sharing, &self.sent) {
            (Sharing::Unrecorded, _) => true,
            (Sharing::EachWatcher, _) if is_fresh => true,
            (_, Some(sent)) => sent.owes(alert),
            (_, None) => is_fresh,
        }
    }

    /// Those of `alerts` that it owes. Of those that share a notification on the desktop, one is enough.
    pub(super) fn owed(&self, alerts: &[Alert]) -> Vec<Alert> {
        let mut ids = HashSet::new();
        alerts.iter().filter(|alert| self.owes(alert) && ids.insert(alert.desktop_id())).cloned().collect()
    }

    pub(super) fn note_sent(&self, alerts: &[Alert]) {
        if let Some(Err(error)) = self.sent.as_ref().map(|sent| sent.send_together(alerts, |_| true)) {
            debug!("{error}");
        }
    }

    pub(super) fn shown(&self) -> Vec<Shown> {
        self.shown.json().unwrap_or_default()
    }

    pub(super) fn change_shown(&self, change: impl FnOnce(&mut Vec<Shown>)) {
        if let Err(error) = self.shown.change_json(change) {
            debug!("{error}");
        }
    }
}
