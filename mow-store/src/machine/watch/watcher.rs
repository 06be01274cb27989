//! The loop that waits for a change, and then looks at the board again.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use log::debug;
use mow_core::{Config, Problem, Timestamp, alerts::Alerts, intake::Sleep, time};

use super::{options::WatchOptions, pace::Pace, update::Update};
use crate::{
    Error, Warning,
    changes::{Changed, Changes},
    machine::{
        health::{LiveHealth, keep_copies},
        remote::{Link, OtherMachines},
        state::StateFolder,
        survey::LiveSurvey,
    },
};

/// Every process is looked at this often, since a death or a Yes may change no file.
const PROBE_GAP: Duration = Duration::from_secs(1);
/// This is a little less, so that the processes and the terminals are looked at with each of those looks.
const LOOKOUT_GAP: Duration = Duration::from_millis(900);
/// What a change began can take this long to settle, so its session is looked at again until then.
const SETTLING: Duration = Duration::from_millis(500);
/// A storm of changes is taken in at most this often.
const SHORTEST_GAP: Duration = Duration::from_millis(4);
/// How often the state folder is tried, since a hook that cannot write may change no file. After a change it is tried sooner.
const CHECK_GAP: Duration = Duration::from_secs(10);
/// How often mow's other problems are looked for, beside after each change to their files. A process's end changes none.
const HEALTH_GAP: Duration = Duration::from_secs(3);
/// If the clock moves this much further than a wait should have taken, the machine has slept.
const SLEEP: Duration = Duration::from_secs(20);

/// If it moves this much further, other machines' lists may have queued up.
const PAUSE: Duration = Duration::from_millis(500);

/// Ends a [`Watcher`] from any thread.
///
/// ```
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// let watcher = machine.watch()?;
/// let stopper = watcher.stopper();
/// let thread = std::thread::spawn(move || watcher.for_each(|update| println!("{} agents", update.fleet().agents().len())));
///
/// stopper.stop();
/// thread.join().unwrap();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stopper {
    is_stopped: Arc<AtomicBool>,
    wake: mpsc::SyncSender<()>,
}

impl Stopper {
    /// Makes the watcher's iterator end, at once if it is waiting.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = self.wake.try_send(());
    }

    /// Returns whether it has been stopped.
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::SeqCst)
    }
}

/// The board's [updates](Update), as an iterator. The first comes at once, and each further one when something has changed.
/// It blocks in between, knows by itself when to look again, and needs no async runtime.
///
/// ```
/// use mow_core::fleet::{Report, State};
///
/// # let home = tempfile::tempdir()?;
/// # let machine = mow_store::Machine::in_home(home.path());
/// let mut watcher = machine.watch()?;
/// assert!(watcher.next().unwrap().fleet().agents().is_empty());
///
/// machine.report(Report::custom("deploy", State::Waiting).with_detail("Promote?"))?;
/// assert_eq!(watcher.next().unwrap().alerts()[0].headline(), "deploy needs input");
///
/// let stopper = watcher.stopper();
/// std::thread::spawn(move || stopper.stop());
/// assert!(watcher.next().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Watcher {
    state: StateFolder,
    others: OtherMachines,
    options: WatchOptions,
    alerts: Alerts,
    survey: LiveSurvey,
    changes: Changes,
    woken: mpsc::Receiver<()>,
    stopper: Stopper,
    config: Config,
    config_warnings: Vec<Warning>,
    links: Vec<Link>,
    health: LiveHealth,
    /// When the health was last refreshed. It is `None` once one of its files has changed.
    examined: Option<Instant>,
    /// A session's file has been found empty since the state folder was last tried, as after a write to a full disk.
    has_changed_since_check: bool,
    /// When it last looked, by the wall's clock and by one that is never set.
    looked: Option<(Timestamp, Instant)>,
    pace: Pace,
    probed: Instant,
    looked_out: Option<Instant>,
    checked: Option<Instant>,
    last: Option<Update>,
}

impl std::fmt::Debug for Watcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watcher")
            .field("state", &self.state.path)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

impl Watcher {
    pub(in crate::machine) fn new(
        state: StateFolder,
        others: OtherMachines,
        options: WatchOptions,
    ) -> Result<Self, Error> {
        if state.settings.home.as_os_str().is_empty() && state.path.is_relative() {
            return Err(Error::to("watch", &state.path)(std::io::Error::other("there is no home folder; set HOME")));
        }
        let (wake, woken) = mpsc::sync_channel(1);
        let stopper = Stopper { is_stopped: Arc::default(), wake: wake.clone() };
        Ok(Self {
            alerts: options.alerts().clone(),
            survey: LiveSurvey::new(state.clone()),
            changes: Changes::new(move || wake.try_send(()).unwrap_or_default(), options.is_polling()),
            config: Config::default(),
            config_warnings: Vec::new(),
            links: Vec::new(),
            health: LiveHealth::default(),
            examined: None,
            has_changed_since_check: false,
            looked: None,
            pace: Pace::new(Instant::now()),
            probed: Instant::now(),
            looked_out: None,
            checked: None,
            last: None,
            state,
            others,
            options,
            woken,
            stopper,
        })
    }
}

impl Iterator for Watcher {
    type Item = Update;

    fn next(&mut self) -> Option<Update> {
        self.next_until(None)
    }
}

impl Watcher {
    /// Returns the next update, or `None` if there is none within `timeout` or the watcher has been [stopped](Stopper::stop).
    pub fn next_timeout(&mut self, timeout: Duration) -> Option<Update> {
        self.next_until(Instant::now().checked_add(timeout))
    }

    /// Returns a handle that ends it from another thread.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    fn next_until(&mut self, deadline: Option<Instant>) -> Option<Update> {
        loop {
            if self.stopper.is_stopped() || !self.wait(deadline) || self.stopper.is_stopped() {
                return None;
            }
            let update = self.look();
            if self.last.as_ref().is_none_or(|last| update.is_news_after(last)) {
                self.pace.count(update.fleet.agents().len(), Instant::now());
                self.last = Some(update.without_alerts());
                return Some(update);
            }
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return None;
            }
        }
    }

    /// Waits for a change or for the next look, and says whether that came before the deadline.
    fn wait(&mut self, deadline: Option<Instant>) -> bool {
        let Some((looked_at, looked)) = self.looked else { return true };
        let mut next_look = (looked + self.changes.tick()).min(self.probed + PROBE_GAP);
        if let Some(due) = self.alerts.next_due() {
            next_look = next_look.min(looked + time::since(looked_at, due).min(PROBE_GAP) + Duration::from_millis(1));
        }
        let until = deadline.map_or(next_look, |deadline| deadline.min(next_look));
        let (began, planned) = (Timestamp::now(), until.saturating_duration_since(Instant::now()));
        let is_woken = self.woken.recv_timeout(planned).is_ok();
        self.note_absence(began, planned);
        let pause = self.pace.pause(Instant::now()).min(until.saturating_duration_since(Instant::now()));
        thread::sleep(pause.max(SHORTEST_GAP.saturating_sub(looked.elapsed())));
        // The look that follows takes in all that came during the pause, which must not cause another.
        let was_woken_again = self.woken.try_recv().is_ok();
        is_woken || was_woken_again || until == next_look
    }

    /// Notes it if far more time has passed since `began` than was `planned`, as in a sleep or after Ctrl-Z.
    fn note_absence(&mut self, began: Timestamp, planned: Duration) {
        let now = Timestamp::now();
        let absence = time::since(began, now).saturating_sub(planned);
        if absence > PAUSE {
            self.links.iter().for_each(|link| link.remote().note_pause(now));
        }
        if absence > SLEEP {
            debug!("The machine has slept since {began}.");
            self.survey.note_sleep(Sleep { from: began, until: now });
            self.links.iter().for_each(|link| link.note_sleep(now));
        }
    }

    fn look(&mut self) -> Update {
        self.read_what_changed();
        if self.looked_out.is_none_or(|at| at.elapsed() >= LOOKOUT_GAP) {
            self.looked_out = Some(Instant::now());
            self.survey.look_out(Timestamp::now());
        }
        let (now, instant) = (Timestamp::now(), Instant::now());
        self.look_at_health(now);
        let last_look = self.looked.replace((now, instant));
        // An alert that was held back is sent only after a fresh look at its agent.
        let probes_all = self.probed.elapsed() >= PROBE_GAP || self.alerts.next_due().is_some_and(|due| due <= now);
        if probes_all {
            self.probed = instant;
        }
        let changed_since = last_look.filter(|_| !probes_all).and_then(|(_, looked)| looked.checked_sub(SETTLING));
        let stall_after =
            self.options.stall_after().map_or(self.config.stall_after(), |own| Some(own).filter(|it| !it.is_zero()));

        let own = self.survey.fleet(changed_since, stall_after, now);
        let mut outcomes = self.survey.missed_outcomes(now);
        let mut warnings: Vec<_> = self
            .health
            .warning()
            .into_iter()
            .chain(&self.config_warnings)
            .chain(self.survey.warnings())
            .cloned()
            .collect();
        let remotes = self.links.iter().map(|link| {
            let mut remote = link.remote();
            outcomes.extend(remote.take_outcomes());
            let warning = |text: &String| Warning::new(remote.status().name().as_ref(), Problem::new(text.clone()));
            warnings.extend(remote.warnings().iter().map(warning));
            remote
        });
        let mut fleet = own.with_health(self.health.health.clone()).with_remotes(remotes);
        if self.config.alert_on_wakeups() {
            fleet = fleet.with_wakeup_alerts();
        }
        warnings.sort_by(|one, other| one.path().cmp(other.path()));
        Update {
            alerts: self.alerts.of_fleet_and_outcomes(&fleet, &outcomes),
            for_routes: self.alerts.take_alerts_for_routes(),
            open: self.alerts.open().clone(),
            fleet: Arc::new(fleet),
            warnings,
            config: self.config.clone(),
        }
    }

    fn look_at_health(&mut self, now: Timestamp) {
        let check_gap = if self.has_changed_since_check { SETTLING } else { CHECK_GAP };
        if self.checked.is_none_or(|checked| checked.elapsed() >= check_gap) {
            self.health.try_folder(&self.state, now);
            self.checked = Some(Instant::now());
            self.has_changed_since_check = false;
            self.examined = None;
        }
        if self.examined.is_none_or(|examined| examined.elapsed() >= HEALTH_GAP) || self.health.has_pause_ended(now) {
            self.health.refresh(&self.state, now);
            self.examined = Some(Instant::now());
        }
    }

    fn folders(&self) -> Vec<PathBuf> {
        let own = [self.state.path.clone()];
        let settings = self.state.settings.config_file().parent().map(PathBuf::from);
        own.into_iter().chain(settings).chain(self.survey.folders().iter().cloned()).collect()
    }

    fn read_what_changed(&mut self) {
        let folders = self.folders();
        // A folder that was missing is watched through the nearest one above it.
        let moves_a_folder = |path: &PathBuf| folders.iter().any(|folder| folder.starts_with(path));
        match self.changes.take() {
            Changed::Nothing => return,
            Changed::Paths(paths) if !paths.iter().any(moves_a_folder) => {
                self.survey.read_changes(&paths);
                let config_file = self.state.settings.config_file();
                let is_in = |folder| paths.iter().any(|path| path.parent() == folder);
                self.has_changed_since_check |=
                    is_in(Some(&*self.state.sessions.folder)) && self.survey.has_met_an_empty_file();
                if is_in(config_file.parent()) {
                    keep_copies(&self.state);
                }
                if is_in(config_file.parent()) || is_in(Some(&self.state.path)) {
                    self.examined = None;
                }
                if paths.iter().any(|path| path == self.state.mutes.path() || path == self.state.renames.path())
                    || paths.contains(&self.state.settings.config_file())
                {
                    self.read_settings();
                }
                if self.folders() == folders {
                    return;
                }
            }
            _ => {
                self.survey.read_everything();
                keep_copies(&self.state);
                self.examined = None;
                self.read_settings();
            }
        }
        self.changes.watch(self.folders());
    }

    /// Keeps a link to each machine in the settings. While those cannot be read, the links stay as they are.
    fn renew_links(&mut self) {
        let Some(connections) = self.others.read_connections(&mut self.config_warnings) else { return };
        let mut before = std::mem::take(&mut self.links);
        for connection in connections {
            let known = before.iter().position(|link| link.connection == connection).map(|at| before.swap_remove(at));
            let wake = self.stopper.wake.clone();
            let start = || self.others.link(connection, move || wake.try_send(()).unwrap_or_default());
            self.links.push(known.unwrap_or_else(start));
        }
    }

    fn read_settings(&mut self) {
        self.config_warnings.clear();
        self.config = self.state.settings.config(&mut self.config_warnings);
        self.survey.read_choices();
        self.renew_links();
        // The stall time may have changed, which bears on every session.
        self.probed = self.probed.checked_sub(PROBE_GAP).unwrap_or(self.probed);
    }
}
