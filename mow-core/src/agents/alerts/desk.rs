//! When the desktop is told. A pane in front delays its alert, and a burst is summed up.

use std::time::Duration;

use super::Alert;
use crate::agents::fleet::{Agent, State};

/// The person may have walked away from the pane in front, so what blocks its agent is announced after this long.
const DELAY_IF_BLOCKED: Duration = Duration::from_secs(30);
/// Any other alert of the pane in front is announced after this long, unless the person has read its turn.
const DELAY_OTHERWISE: Duration = Duration::from_secs(60);
/// Alerts within this time of the first are a burst.
const BURST: Duration = Duration::from_secs(2);
/// A burst of this many becomes one summary.
const SUMMED_UP: usize = 5;

/// What to do about the desktop and the bell at one moment.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notices {
    /// Each of these is one notification: a single alert, or several for a [`summary`].
    pub shown: Vec<Vec<Alert>>,
    /// The alerts that ring the bell now, whenever their notification comes.
    pub rung: Vec<Alert>,
    /// The alerts of turns that the person has read, so that no notification will ever come.
    pub dropped: Vec<Alert>,
}

/// Decides which alerts become notifications, and when. Its times are from any clock that never goes back.
///
/// ```
/// use std::time::Duration;
/// use mow_core::{Fleet, Timestamp, alerts::{Alerts, Desk}, fleet::{Report, State}};
///
/// let (now, mut alerts) = (Timestamp::UNIX_EPOCH, Alerts::new());
/// alerts.of_fleet(&Fleet::new([], now));
/// let fleet = Fleet::from_reports([(&Report::custom("deploy", State::Waiting), now)], now);
///
/// // Its pane is in front, so the request is announced only if it is still open half a minute later.
/// let mut desk = Desk::new();
/// assert!(desk.update(alerts.of_fleet(&fleet), fleet.agents(), |_| true, Duration::ZERO).shown.is_empty());
/// assert_eq!(desk.update(Vec::new(), fleet.agents(), |_| true, Duration::from_secs(30)).shown.len(), 1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Desk {
    /// The alerts whose panes were in front, each with when it is announced after all.
    postponed: Vec<(Duration, Alert)>,
    /// When the burst that the last notification began is over.
    burst_ends: Option<Duration>,
    /// The alerts that have come since that notification.
    held: Vec<Alert>,
}

impl Desk {
    /// Returns a desktop that has been told nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the new `alerts`. `agents` is the board as it stands, and `is_in_front` says whose pane the person looks at.
    pub fn update(
        &mut self,
        alerts: Vec<Alert>,
        agents: &[Agent],
        mut is_in_front: impl FnMut(&Agent) -> bool,
        now: Duration,
    ) -> Notices {
        let mut notices = Notices::default();
        if self.burst_ends.take_if(|end| *end <= now).is_some() {
            self.release(agents, &mut notices);
        }
        let overdue = self.postponed.extract_if(.., |(due, _)| *due <= now).map(|(_, alert)| alert);
        let mut due: Vec<_> = overdue.filter(|alert| is_still_news(alert, agents)).collect();
        for alert in alerts {
            match alert.agent() {
                Some(agent) if agent.alerting.is_read && alert.state() == State::Idle => notices.dropped.push(alert),
                Some(agent) if is_in_front(agent) => {
                    let delay = if alert.kind().blocks_the_agent() { DELAY_IF_BLOCKED } else { DELAY_OTHERWISE };
                    self.postponed.push((now + delay, alert));
                }
                _ => due.push(alert),
            }
        }
        for alert in due {
            notices.rung.push(alert.clone());
            if self.burst_ends.is_some() {
                self.held.push(alert);
            } else {
                self.burst_ends = Some(now + BURST);
                notices.shown.push(vec![alert]);
            }
        }
        notices
    }

    fn release(&mut self, agents: &[Agent], notices: &mut Notices) {
        let was_a_burst = self.held.len() + 1 >= SUMMED_UP;
        let is_answered = |alert: &Alert| alert.state() == State::Waiting && !alert.is_still_open(agents);
        let held: Vec<_> = self.held.drain(..).filter(|alert| !is_answered(alert)).collect();
        if was_a_burst && !held.is_empty() {
            notices.shown.push(held);
        } else {
            notices.shown.extend(held.into_iter().map(|alert| vec![alert]));
        }
    }

    /// Returns when something that is held or postponed falls due.
    pub fn next_due(&self) -> Option<Duration> {
        self.postponed.iter().map(|(due, _)| *due).chain(self.burst_ends.filter(|_| !self.held.is_empty())).min()
    }
}

/// A script that has failed or finished may leave the board at once, which shows nothing of the person.
fn is_still_news(alert: &Alert, agents: &[Agent]) -> bool {
    let has_left_unseen =
        |script: &Agent| script.host().is_custom() && agents.iter().all(|agent| agent.id() != script.id());
    alert.is_still_open(agents) || (alert.state() != State::Waiting && alert.agent().is_some_and(has_left_unseen))
}

/// Returns the headline and the detail of one notification for these alerts.
///
/// ```
/// use mow_core::{Fleet, Timestamp, alerts::{Alerts, summary}, fleet::{Report, State}};
///
/// let now = Timestamp::UNIX_EPOCH;
/// let reports = [Report::custom("backup", State::Failed), Report::custom("deploy", State::Waiting)];
/// let alerts = Alerts::new().catching_up().of_fleet(&Fleet::from_reports(reports.iter().map(|report| (report, now)), now));
/// let (headline, detail) = summary(&Vec::from_iter(&alerts));
/// assert_eq!((&*headline, &*detail), ("2 more alerts", "deploy needs input, backup has failed"));
/// ```
#[doc(hidden)]
pub fn summary(alerts: &[&Alert]) -> (String, String) {
    match alerts {
        [only] => (only.headline().to_owned(), only.detail().to_owned()),
        _ => {
            let mut by_urgency = alerts.to_vec();
            by_urgency.sort_by_key(|alert| alert.state());
            let mut headlines: Vec<_> = by_urgency.iter().take(20).map(|alert| alert.headline()).collect();
            if headlines.len() < alerts.len() {
                headlines.push("…");
            }
            (format!("{} more alerts", alerts.len()), headlines.join(", "))
        }
    }
}
