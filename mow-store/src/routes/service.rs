//! Notifications through the session bus, and where a click on each of them leads.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use log::debug;
use mow_core::{Timestamp, alerts::Alert, fleet::Agent};
use mow_render::alert::notification;

use super::bus::{self, Bus, Post, Receipt, Server, Signal};
use crate::{
    delivery::{Delivery, Notice, Standing},
    machine::Machine,
    panes::Arrival,
};

/// A click leads somewhere on this many of the latest notifications.
const MOST_REMEMBERED: usize = 1000;

pub(super) fn is_there() -> bool {
    bus::address().is_some()
}

/// Returns whether dunst runs as the notification service. It starts none.
pub(super) fn is_dunst() -> bool {
    let bus = bus::address().and_then(|address| Bus::connect(address, |_, _| {}).ok());
    bus.is_some_and(|bus| matches!(bus.owner(), Ok(Some(_))) && bus.server().is_ok_and(|server| server.is_dunst))
}

/// GNOME 42 to 47 keeps this many notifications under one application's name, and drops the oldest for a further one.
const MOST_PER_NAME_IN_GNOME: usize = 3;
/// How long the answer to who runs the service is trusted.
const OWNER_KNOWN: Duration = Duration::from_secs(1);
/// The last word of the receipt of a notification that stays.
const STAYS: &str = " stays";

/// A notification that this process has shown.
#[derive(Debug)]
struct Posted {
    receipt: Receipt,
    application: String,
    /// The ids of its agents, to which a click leads.
    agents: Vec<String>,
    /// How it has ended, if it has.
    end: Option<Signal>,
    activation_token: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Service {
    machine: Machine,
    bus: Arc<Mutex<Option<Arc<Bus>>>>,
    posted: Arc<Mutex<VecDeque<Posted>>>,
    owner: Arc<Mutex<Option<KnownOwner>>>,
}

#[derive(Debug)]
struct KnownOwner {
    name: Option<String>,
    asked: Instant,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Service {
    pub(super) fn new(machine: &Machine) -> Self {
        Self { machine: machine.clone(), bus: Arc::default(), posted: Arc::default(), owner: Arc::default() }
    }

    fn connect(&self) -> Option<Arc<Bus>> {
        let mut known = lock(&self.bus);
        if known.as_ref().is_none_or(|bus| bus.is_closed()) {
            let (machine, posted) = (self.machine.clone(), self.posted.clone());
            let on_signal = move |receipt: Receipt, signal: Signal| {
                let mut posted = lock(&posted);
                let Some(own) = posted.iter_mut().rfind(|own| own.receipt == receipt) else { return };
                match signal {
                    Signal::Token(token) => own.activation_token = Some(token),
                    Signal::Clicked => {
                        let machine = machine.clone().with_activation_token(own.activation_token.take());
                        let ids = own.agents.clone();
                        // A jump may wait for another machine, and this thread must go on reading the bus.
                        let _ = thread::Builder::new().spawn(move || go_to(&machine, &ids));
                    }
                    end => own.end = Some(end),
                }
            };
            let connected = Bus::connect(bus::address()?, on_signal);
            *known = connected.inspect_err(|cause| debug!("The session bus fails: {cause}.")).ok().map(Arc::new);
        }
        known.clone()
    }

    fn end_of(&self, receipt: &Receipt) -> Option<Signal> {
        lock(&self.posted).iter().rfind(|own| own.receipt == *receipt)?.end.clone()
    }

    /// Returns the application's name for a notification. In GNOME it is one under which nothing that stays is pushed out.
    fn application(&self, server: &Server, stays: bool) -> String {
        if !server.is_gnome {
            return "mow".to_owned();
        }
        if !stays {
            return "mow turns".to_owned();
        }
        let posted = lock(&self.posted);
        let has_room = |name: &String| {
            posted.iter().filter(|own| own.end.is_none() && own.application == *name).count() < MOST_PER_NAME_IN_GNOME
        };
        let mut names = std::iter::once("mow".to_owned()).chain((2..).map(|number| format!("mow {number}")));
        names.find(has_room).unwrap_or_default()
    }

    /// Shows the notice. It returns `None` where no bus can be reached.
    pub(super) fn show(&self, notice: &Notice) -> Option<Delivery> {
        let bus = self.connect()?;
        Some(self.show_on(&bus, notice).map_or_else(Delivery::Retry, Delivery::Withdrawable))
    }

    fn show_on(&self, bus: &Bus, notice: &Notice) -> Result<String, String> {
        let server = bus.server()?;
        let (title, body) = notification(&notice.title(), &notice.body());
        let must_stay =
            |alert: &Alert| alert.kind().blocks_the_agent() && (alert.agent().is_some() || alert.problem().is_some());
        let stays = notice.alerts().iter().any(must_stay);
        let application = self.application(&server, stays);
        let anew = Post { application: &application, title: &title, body: &body, stays, replaces: None };

        // Plasma shows no popup for one that replaces an expired one, so only one that is sure to show still is replaced.
        let earlier = notice.replaces().and_then(Receipt::parse);
        let still_shows = |earlier: &&Receipt| {
            notice.replaces().is_some_and(|text| text.ends_with(STAYS)) && self.end_of(earlier).is_none()
        };
        let receipt = match earlier.as_ref().filter(still_shows).filter(|_| stays) {
            // GNOME refuses to replace what another process has sent.
            Some(earlier) => {
                bus.notify(&server, Post { replaces: Some(earlier), ..anew }).or_else(|_| bus.notify(&server, anew))?
            }
            None => {
                let receipt = bus.notify(&server, anew)?;
                // If this fails, the earlier one is withdrawn when its own cause ends.
                let _ = earlier.map(|earlier| bus.close(&earlier));
                receipt
            }
        };

        let agents = notice.alerts().iter().filter_map(Alert::agent).map(|agent| agent.id().to_owned()).collect();
        let mut posted = lock(&self.posted);
        let replaced = posted.iter().position(|own| own.receipt == receipt).and_then(|place| posted.remove(place));
        let application = replaced.map_or(application.clone(), |replaced| replaced.application);
        posted.push_back(Posted { receipt: receipt.clone(), application, agents, end: None, activation_token: None });
        if posted.len() > MOST_REMEMBERED {
            posted.pop_front();
        }
        *lock(&self.owner) = None;
        Ok(format!("{receipt}{}", if stays { STAYS } else { "" }))
    }

    pub(super) fn standing(&self, receipt: &str) -> Standing {
        let Some(receipt) = Receipt::parse(receipt) else { return Standing::Shown };
        let end = self.end_of(&receipt);
        if end == Some(Signal::Closed) {
            return Standing::Closed;
        }
        let Some(bus) = self.connect() else { return Standing::Shown };
        let mut owner = lock(&self.owner);
        if owner.as_ref().is_none_or(|owner| owner.asked.elapsed() >= OWNER_KNOWN) {
            *owner = bus.owner().ok().map(|name| KnownOwner { name, asked: Instant::now() });
        }
        match &*owner {
            _ if end == Some(Signal::Expired) || !bus.has_issued(&receipt) => Standing::Displaced,
            Some(KnownOwner { name, .. }) if name.as_ref().is_none_or(|name| !bus.was_shown_by(&receipt, name)) => {
                Standing::Lost
            }
            _ => Standing::Shown,
        }
    }

    pub(super) fn close(&self, receipt: &str) -> Result<(), String> {
        // A notification does not outlive its bus.
        let Some((bus, receipt)) = self.connect().zip(Receipt::parse(receipt)) else { return Ok(()) };
        bus.close(&receipt)?;
        lock(&self.posted).retain(|own| own.receipt != receipt);
        Ok(())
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
    // Under a name of its own, it pushes no request out of GNOME's list.
    let post = Post { application: "mow jump", title: &title, body: &body, stays: false, replaces: None };
    let bus = bus::address().and_then(|address| Bus::connect(address, |_, _| {}).ok());
    if let Some(Err(cause)) = bus.map(|bus| bus.notify(&bus.server()?, post)) {
        debug!("The way to an agent cannot be shown: {cause}.");
    }
}
