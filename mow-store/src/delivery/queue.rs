//! One route's work, in the order in which it falls due. Its thread never calls the route, so it is always ready for news.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use log::debug;
use mow_core::{
    Timestamp,
    alerts::{Alert, Desk},
    fleet::State,
    time,
};

use super::{
    attempt::{Courier, OpenNotice, Tried},
    board::Board,
    fortune::{Fortune, Outlook},
    options::{Manner, RouteOptions},
    shown::Shown,
};
use crate::machine::Machine;

/// Beyond this, the oldest task leaves the queue. It is not written down as sent, so a restart sends it if it is open.
const MOST_QUEUED: usize = 10_000;
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A withdrawal is given up after this many failures, which take about an hour.
const MOST_WITHDRAWALS: u32 = 120;
/// How often a delivery that another program has claimed is looked at.
const CLAIM_GAP: Duration = Duration::from_millis(300);
/// A route that has kept later alerts waiting for this long counts as failing.
const HUNG: Duration = Duration::from_secs(5);
/// How often it is asked whether the notices of open requests still show.
const RENEWAL_GAP: Duration = Duration::from_secs(2);
/// A busy service that names no time is left alone this long at first, and twice as long each further time.
const FIRST_REST: Duration = Duration::from_secs(5);
const LONGEST_REST: Duration = Duration::from_secs(600);
/// No route waits longer than this, which any clock can add.
const LONGEST_DELAY: Duration = Duration::from_secs(365 * 24 * 3600);

enum Work {
    /// An alert of a route that waits before it sends.
    Delayed(Box<Alert>),
    Send(Vec<Alert>),
    Withdraw(Shown),
    Renew(Vec<OpenNotice>),
}

pub(super) struct Task {
    work: Work,
    queued: Instant,
    failures: u32,
}

pub(super) enum Message {
    News(Board, Vec<Alert>),
    Tried(Task, Tried),
    RetryNow,
    /// A trial has gone through.
    Works,
    Stop,
}

pub(super) struct Queue {
    machine: Machine,
    options: RouteOptions,
    courier: Arc<Courier>,
    fortune: Fortune,
    sender: mpsc::Sender<Message>,
    /// The tasks by when they are due. The number keeps the order of those that are due together.
    tasks: BTreeMap<(Instant, u64), Task>,
    numbered: u64,
    running: usize,
    /// When a try last began. It is `None` once the route has been reported as hung.
    progressed: Option<Instant>,
    desk: Desk,
    began: Instant,
    shown: Vec<Shown>,
    /// The shown alerts that this program was given, by their ids.
    own: HashMap<String, Alert>,
    /// The ids of those that have been shown again after they were displaced.
    displaced: HashSet<String>,
    /// When it is next asked whether they still show. It is `None` while that is under way.
    next_renewal: Option<Instant>,
    /// The service is busy, so nothing is tried before this time.
    rests_until: Instant,
    /// How often in a row the service has been busy.
    rests: u32,
    /// The alerts that have fallen due during a pause.
    paused: Vec<Alert>,
    /// The receipts whose withdrawal is queued or under way.
    withdrawing: HashSet<String>,
}

impl Queue {
    pub(super) fn new(
        machine: &Machine,
        options: RouteOptions,
        courier: Courier,
        fortune: Fortune,
        sender: mpsc::Sender<Message>,
    ) -> Self {
        Self {
            machine: machine.clone(),
            shown: courier.ledger.shown(),
            courier: Arc::new(courier),
            tasks: BTreeMap::new(),
            numbered: 0,
            running: 0,
            progressed: None,
            desk: Desk::new(),
            began: Instant::now(),
            own: HashMap::new(),
            displaced: HashSet::new(),
            next_renewal: Some(Instant::now()),
            rests_until: Instant::now(),
            rests: 0,
            paused: Vec::new(),
            withdrawing: HashSet::new(),
            options,
            fortune,
            sender,
        }
    }

    pub(super) fn run(mut self, inbox: &mpsc::Receiver<Message>) {
        let mut latest = None;
        loop {
            let first = match self.next_due() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            let mut fresh = Vec::new();
            for message in first.into_iter().chain(inbox.try_iter()) {
                match message {
                    Message::Stop => return,
                    Message::RetryNow => self.end_backoff(),
                    Message::Works => self.note_delivery(),
                    Message::Tried(task, tried) => self.finish(task, tried),
                    Message::News(board, alerts) => {
                        fresh.extend(alerts.into_iter().filter_map(|alert| self.admit(alert, &board)));
                        latest = Some(board);
                    }
                }
            }
            if let Some(board) = &latest {
                if !board.is_paused() {
                    fresh.splice(..0, self.paused.drain(..).filter(|alert| board.is_open(alert)));
                }
                self.announce(fresh, board);
                self.queue_withdrawals(board);
                self.queue_renewal(board);
                self.start_due_tasks(board);
            }
            self.fortune.raise_if_due();
        }
    }

    fn is_full(&self) -> bool {
        self.running >= self.options.at_once
    }

    fn next_due(&self) -> Option<Instant> {
        let mut task = self.tasks.first_key_value().map(|((due, _), _)| self.rests_until.max(*due));
        if self.is_full() {
            task = task.zip(self.progressed).map(|(due, progressed)| due.max(progressed + HUNG));
        }
        let desk = self.desk.next_due().map(|due| self.began + due);
        let renewal = self.next_renewal.filter(|_| self.may_need_renewal());
        [task, desk, renewal, self.fortune.next_due()].into_iter().flatten().min()
    }

    fn schedule(&mut self, work: Work, wait: Duration) {
        self.put(Task { work, queued: Instant::now(), failures: 0 }, wait);
    }

    fn put(&mut self, task: Task, wait: Duration) {
        self.numbered += 1;
        self.tasks.insert((Instant::now() + wait.min(LONGEST_DELAY), self.numbered), task);
        if self.tasks.len() > MOST_QUEUED {
            // A request keeps its agent waiting, so it is the last to go.
            let oldest = self.tasks.iter().find(|(_, task)| !task.is_a_request()).or(self.tasks.first_key_value());
            let dropped = oldest.map(|(key, _)| *key).and_then(|key| self.tasks.remove(&key));
            if let Some(Task { work: Work::Withdraw(shown), .. }) = dropped {
                self.withdrawing.remove(&shown.receipt);
            }
            self.fortune.tell(format!("more than {MOST_QUEUED} alerts wait, so the oldest are dropped"));
        }
    }

    /// Returns the alert if the route wants it now. One that it wants later is queued.
    fn admit(&mut self, alert: Alert, board: &Board) -> Option<Alert> {
        if !self.options.takes(&alert) || !self.courier.route.wants(&alert, &board.config) {
            return None;
        }
        if self.options.after.is_zero() {
            return Some(alert);
        }
        if board.is_open(&alert) {
            let (alert, wait) = alert.delayed(self.options.after, Timestamp::now());
            self.schedule(Work::Delayed(Box::new(alert)), wait);
        }
        None
    }

    /// Queues the notices that these alerts make, and those that the desk has held back.
    fn announce(&mut self, mut alerts: Vec<Alert>, board: &Board) {
        if board.is_paused() {
            self.paused.append(&mut alerts);
            self.paused.retain(|alert| board.is_open(alert));
        }
        // What was open at the start and has been sent already must not begin a burst, which would delay real news.
        let (old, ledger) = (|alert: &mut Alert| alert.overdue_since().is_some(), &self.courier.ledger);
        let sent: Vec<_> = alerts.extract_if(.., |alert| old(alert) && !ledger.owes(alert)).collect();
        self.adopt(&sent);

        let each_alone = |alerts: Vec<Alert>| alerts.into_iter().map(|alert| vec![alert]).collect();
        let notices: Vec<Vec<Alert>> = if self.options.manner == Manner::Plain {
            each_alone(alerts)
        } else {
            let mut focus = self.machine.focus();
            let decided = self.desk.update(
                alerts,
                board.fleet.agents(),
                |agent| focus.is_on(agent, board.fleet.agents()),
                self.began.elapsed(),
            );
            if !decided.dropped.is_empty() {
                // The person has read these turns, so no later watcher owes them.
                self.courier.ledger.note_sent(&decided.dropped);
            }
            if self.options.manner == Manner::Quiet { each_alone(decided.rung) } else { decided.shown }
        };
        for alerts in notices {
            self.schedule(Work::Send(alerts), Duration::ZERO);
        }
    }

    /// Notes that this program knows the causes of these alerts, whichever program has shown them.
    fn adopt(&mut self, alerts: &[Alert]) {
        if !alerts.is_empty() {
            self.reread_shown();
            let with_ids = alerts.iter().map(|alert| (alert.id().to_string(), alert.clone()));
            self.own.extend(with_ids.filter(|(id, _)| self.shown.iter().any(|shown| shown.alerts.contains(id))));
        }
    }

    fn reread_shown(&mut self) {
        self.shown = self.courier.ledger.shown();
        let ids: HashSet<_> = self.shown.iter().flat_map(|shown| &shown.alerts).collect();
        self.own.retain(|id, _| ids.contains(id));
        self.displaced.retain(|id| ids.contains(id));
    }

    fn has_ended(&self, shown: &Shown, board: &Board) -> bool {
        shown.has_ended(board, shown.alerts.last().is_some_and(|id| self.own.contains_key(id)))
    }

    fn queue_withdrawals(&mut self, board: &Board) {
        let is_due = |shown: &&Shown| !self.withdrawing.contains(&shown.receipt) && self.has_ended(shown, board);
        let ended: Vec<_> = self.shown.iter().filter(is_due).cloned().collect();
        for shown in ended {
            self.withdrawing.insert(shown.receipt.clone());
            let wait = time::since(Timestamp::now(), shown.stays_until).min(LONGEST_BACKOFF);
            self.schedule(Work::Withdraw(shown), wait);
        }
    }

    /// Only a desktop loses what it has shown.
    fn may_need_renewal(&self) -> bool {
        self.options.manner == Manner::QuietAndSumming && self.own.values().any(|alert| alert.kind().blocks_the_agent())
    }

    fn queue_renewal(&mut self, board: &Board) {
        if !self.may_need_renewal() || self.next_renewal.is_none_or(|due| due > Instant::now()) {
            return;
        }
        // Another program may have shown one of them again, under a new receipt.
        self.reread_shown();
        let open_notice = |shown: &Shown| {
            let own = shown.alerts.iter().rev().filter_map(|id| self.own.get(id));
            let blocking = own.filter(|alert| alert.kind().blocks_the_agent() && board.is_open(alert));
            let alerts: Vec<_> = blocking.cloned().collect();
            let was_displaced = shown.alerts.iter().any(|id| self.displaced.contains(id));
            (!alerts.is_empty()).then(|| OpenNotice { shown: shown.clone(), alerts, was_displaced })
        };
        let notices: Vec<_> = self.shown.iter().filter_map(open_notice).collect();
        if notices.is_empty() || board.is_paused() {
            self.next_renewal = Some(Instant::now() + RENEWAL_GAP);
        } else {
            self.next_renewal = None;
            self.schedule(Work::Renew(notices), Duration::ZERO);
        }
    }

    fn start_due_tasks(&mut self, board: &Board) {
        if self.rests_until > Instant::now() {
            return;
        }
        while let Some(entry) = self.tasks.first_entry().filter(|entry| entry.key().0 <= Instant::now()) {
            if self.running >= self.options.at_once {
                if self.progressed.take_if(|at| at.elapsed() >= HUNG).is_some() {
                    let (waiting, cause) = (
                        entry.get().headline(),
                        format!("it has not finished in {} s, so later alerts wait", HUNG.as_secs()),
                    );
                    self.fortune.note_failure(&waiting, cause, Outlook::MayPass);
                }
                return;
            }
            let mut task = entry.remove();
            match &mut task.work {
                Work::Delayed(alert) if board.is_open(alert) => self.announce(vec![(**alert).clone()], board),
                Work::Delayed(_) => {}
                Work::Send(alerts) if board.is_paused() => self.paused.append(alerts),
                Work::Renew(_) => self.start(task, board),
                Work::Send(alerts) => {
                    alerts.retain(|alert| board.is_worth_a_try(alert, task.failures, task.queued.elapsed()));
                    if !alerts.is_empty() {
                        self.start(task, board);
                    } else if self.running == 0 && !self.tasks.values().any(Task::has_failed_to_send) {
                        self.fortune.forget_pending();
                    }
                }
                Work::Withdraw(shown) if self.has_ended(shown, board) => self.start(task, board),
                Work::Withdraw(shown) => drop(self.withdrawing.remove(&shown.receipt)),
            }
        }
    }

    fn start(&mut self, task: Task, board: &Board) {
        let (courier, sender, config) = (self.courier.clone(), self.sender.clone(), board.config.clone());
        // The task is handed over only once the thread exists, so that it is not lost if none can be started.
        let (hand_over, handed) = mpsc::channel::<Task>();
        let started = thread::Builder::new().spawn(move || {
            let Ok(task) = handed.recv() else { return };
            let tried = match &task.work {
                Work::Send(alerts) => courier.send(alerts, config),
                Work::Withdraw(shown) => courier.withdraw(shown),
                Work::Renew(notices) => courier.renew(notices, &config),
                Work::Delayed(_) => Tried::NothingLeft,
            };
            // The queue is gone only once the dispatcher is.
            let _ = sender.send(Message::Tried(task, tried));
        });
        self.running += 1;
        self.progressed = Some(Instant::now());
        match started {
            Ok(_) => drop(hand_over.send(task)),
            Err(error) => self.finish(task, Tried::Failed(error.to_string())),
        }
    }

    fn finish(&mut self, mut task: Task, tried: Tried) {
        self.running -= 1;
        debug!("A try of the route {} has ended: {tried:?}.", self.options.name());
        let headline = task.headline();
        match tried {
            Tried::Taken => return self.put(task, CLAIM_GAP),
            Tried::Busy(cause, asked) => {
                self.fortune.note_failure(&headline, cause, Outlook::MayPass);
                let rest = asked.unwrap_or_else(|| doubled(FIRST_REST, self.rests).min(LONGEST_REST));
                self.rests_until = Instant::now() + rest.clamp(FIRST_BACKOFF, LONGEST_DELAY);
                self.rests += 1;
                task.failures += 1;
                return self.put(task, Duration::ZERO);
            }
            Tried::Failed(cause) | Tried::Refused(cause) if matches!(task.work, Work::Withdraw(_)) => {
                // A notice that stays too long loses nothing, so this is no failure of the route.
                debug!("A withdrawal has failed: {cause}.");
                match &task.work {
                    Work::Withdraw(shown) if task.failures >= MOST_WITHDRAWALS => self.courier.forget(shown),
                    _ => return self.try_again_later(task),
                }
            }
            Tried::Failed(cause) if matches!(task.work, Work::Renew(_)) => {
                self.fortune.note_failure(&headline, cause, Outlook::MayPass)
            }
            Tried::Failed(cause) => {
                self.fortune.note_failure(&headline, cause, Outlook::MayPass);
                return self.try_again_later(task);
            }
            Tried::Refused(cause) => {
                self.fortune.note_failure(&headline, cause, Outlook::Lasts);
                return self.try_again_later(task);
            }
            Tried::GaveUp(cause) => {
                // Each alert that is given up is news, even in the same words.
                self.fortune.status().failure = None;
                self.fortune.note_failure(&headline, cause, Outlook::Lasts);
            }
            Tried::Renewed(displaced) => {
                self.displaced.extend(displaced);
                self.note_delivery();
            }
            Tried::Delivered => self.note_delivery(),
            // Another program has sent what this one could not.
            Tried::NothingLeft if task.has_failed_to_send() => self.fortune.forget_pending(),
            Tried::NothingLeft => {}
        }
        match &task.work {
            Work::Send(alerts) => self.adopt(alerts),
            Work::Withdraw(shown) => self.note_withdrawal(shown),
            Work::Renew(_) => {
                self.reread_shown();
                self.next_renewal = Some(Instant::now() + RENEWAL_GAP);
            }
            Work::Delayed(_) => {}
        }
    }

    fn try_again_later(&mut self, mut task: Task) {
        let backoff = doubled(FIRST_BACKOFF, task.failures).min(LONGEST_BACKOFF);
        task.failures += 1;
        self.put(task, backoff);
    }

    fn note_withdrawal(&mut self, shown: &Shown) {
        self.withdrawing.remove(&shown.receipt);
        self.reread_shown();
        // Where the record cannot be written, it still has this notice.
        self.shown.retain(|other| other != shown);
    }

    fn note_delivery(&mut self) {
        self.rests = 0;
        if self.fortune.note_delivery() {
            // The route works again.
            self.end_backoff();
        }
    }

    fn end_backoff(&mut self) {
        let now = Instant::now();
        let backing_off: Vec<_> = self.tasks.extract_if((now, 0).., |_, task| task.failures > 0).collect();
        self.tasks.extend(backing_off.into_iter().map(|((_, number), task)| ((now, number), task)));
    }
}

fn doubled(first: Duration, times: u32) -> Duration {
    first.saturating_mul(2_u32.saturating_pow(times))
}

impl Task {
    /// Returns the headline of the task's first alert, by which a problem names it.
    fn headline(&self) -> String {
        let first = match &self.work {
            Work::Delayed(alert) => Some(&**alert),
            Work::Send(alerts) => alerts.first(),
            Work::Renew(notices) => notices.first().and_then(|notice| notice.alerts.first()),
            Work::Withdraw(_) => None,
        };
        first.map_or("an alert", Alert::headline).to_owned()
    }

    fn has_failed_to_send(&self) -> bool {
        self.failures > 0 && matches!(self.work, Work::Send(_))
    }

    fn is_a_request(&self) -> bool {
        match &self.work {
            Work::Delayed(alert) => alert.state() == State::Waiting,
            Work::Send(alerts) => alerts.iter().any(|alert| alert.state() == State::Waiting),
            // A renewal is kept too, since no further one is queued before it has run.
            Work::Renew(_) => true,
            Work::Withdraw(_) => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::delivery::{Delivery, Notice, RouteStatus, ledger::Ledger};
    use std::sync::Mutex;

    #[test]
    fn a_full_queue_drops_its_oldest_and_says_so() {
        let home = tempfile::tempdir().unwrap();
        let (machine, options) = (Machine::in_home(home.path()), RouteOptions::new("stuck"));
        let courier =
            Courier { route: Box::new(|_: &Notice| Delivery::Delivered), ledger: Ledger::open(&machine, &options) };
        let status = Arc::new(Mutex::new(RouteStatus::new("stuck")));
        let fortune = Fortune::new(&machine, &options, status, Arc::new(|_| {}));
        let mut queue = Queue::new(&machine, options, courier, fortune, mpsc::channel().0);

        queue.schedule(Work::Send(vec![Alert::trial(Timestamp::now())]), Duration::ZERO);
        (0..MOST_QUEUED + 50).for_each(|_| queue.schedule(Work::Send(Vec::new()), Duration::ZERO));
        assert_eq!(queue.tasks.len(), MOST_QUEUED);
        assert!(queue.tasks.first_key_value().unwrap().1.is_a_request());
        assert_eq!(queue.fortune.status().failure(), Some("more than 10000 alerts wait, so the oldest are dropped"));
    }
}
