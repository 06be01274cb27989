//! Notifications through the session bus, and where a click on each of them leads.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use log::debug;
use mow_core::{
    Timestamp,
    alerts::Alert,
    fleet::{Agent, State},
};
use mow_render::alert::notification;

use super::bus::{self, Bus};
use crate::{
    delivery::{Delivery, Notice},
    machine::Machine,
    panes::Arrival,
};

/// A click leads somewhere on this many of the latest notifications.
const MOST_REMEMBERED: usize = 1000;

pub(super) fn is_there() -> bool {
    bus::address().is_some()
}

/// Each receipt, with the ids of its agents.
type Targets = VecDeque<(String, Vec<String>)>;

#[derive(Clone, Debug)]
pub(super) struct Service {
    machine: Machine,
    bus: Arc<Mutex<Option<Arc<Bus>>>>,
    targets: Arc<Mutex<Targets>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Service {
    pub(super) fn new(machine: &Machine) -> Self {
        Self { machine: machine.clone(), bus: Arc::default(), targets: Arc::default() }
    }

    fn connect(&self) -> Option<Arc<Bus>> {
        let mut known = lock(&self.bus);
        if known.as_ref().is_none_or(|bus| bus.is_closed()) {
            let (machine, targets) = (self.machine.clone(), self.targets.clone());
            let on_click = move |receipt: String| {
                let agents = lock(&targets).iter().rfind(|(own, _)| *own == receipt).map(|(_, ids)| ids.clone());
                if let Some((machine, ids)) = Some(machine.clone()).zip(agents) {
                    // A jump may wait for another machine, and this thread must go on reading the bus.
                    let _ = thread::Builder::new().spawn(move || go_to(&machine, &ids));
                }
            };
            let connected = Bus::connect(bus::address()?, on_click);
            *known = connected.inspect_err(|cause| debug!("The session bus fails: {cause}.")).ok().map(Arc::new);
        }
        known.clone()
    }

    /// Shows the notice. It is `None` where no bus can be reached.
    pub(super) fn show(&self, notice: &Notice) -> Option<Delivery> {
        let (title, body) = notification(&notice.headline(), &notice.detail());
        let is_stuck =
            |alert: &Alert| alert.agent().is_some() && matches!(alert.state(), State::Waiting | State::Failed);
        let receipt = match self.connect()?.notify(&title, &body, is_stuck(notice.alert()), notice.replaces()) {
            Ok(receipt) => receipt,
            Err(cause) => return Some(Delivery::Retry(cause)),
        };
        let agents = notice.alerts().iter().filter_map(Alert::agent).map(|agent| agent.id().to_owned());
        let mut targets = lock(&self.targets);
        targets.push_back((receipt.clone(), agents.collect()));
        if targets.len() > MOST_REMEMBERED {
            targets.pop_front();
        }
        Some(Delivery::Withdrawable(receipt))
    }

    pub(super) fn close(&self, receipt: &str) -> Result<(), String> {
        // A notification does not outlive its bus.
        self.connect().map_or(Ok(()), |bus| bus.close(receipt))
    }
}

/// Goes to the most urgent of these agents. A click has no terminal to print in, so a notification says where else to go.
fn go_to(machine: &Machine, ids: &[String]) {
    let fleet = machine.fleet_as_heard(Timestamp::now(), &mut Vec::new());
    let Some(agent) = fleet.agents().iter().find(|agent| ids.iter().any(|id| id == agent.id())) else { return };
    let way = match machine.jump(agent) {
        Ok(Arrival::There) => return,
        Ok(Arrival::ByHand(command)) => format!("Run: {command}"),
        Ok(Arrival::Elsewhere(whereabouts) | Arrival::Near(whereabouts)) => whereabouts,
        Err(cause) => cause.to_string(),
    };
    tell_the_way(agent, &way);
}

fn tell_the_way(agent: &Agent, way: &str) {
    let (title, body) = notification(&format!("the way to {}", agent.label()), way);
    let bus = bus::address().and_then(|address| Bus::connect(address, drop).ok());
    if let Some(Err(cause)) = bus.map(|bus| bus.notify(&title, &body, false, None)) {
        debug!("The way to an agent cannot be shown: {cause}.");
    }
}
