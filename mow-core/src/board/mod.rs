//! Events, and the board of pins and activity that they add up to.

mod event;
mod log;
mod pin;
mod saved;

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;

pub use event::Event;
pub use log::{Log, prune};
pub use pin::{Pin, PinKind};

use crate::{MessageType, PhaseId, json::Object, time};

pub(crate) const ACTIVITY_CHARS: usize = 40;

/// What the events have said about one phase.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PhaseNews {
    activity: String,
    first: Option<Timestamp>,
    latest: Option<Timestamp>,
    complete: bool,
    /// How long the phase took, by its own report.
    reported: Option<Duration>,
}

impl PhaseNews {
    /// What its latest event, alerts aside, says that it is doing.
    pub fn activity(&self) -> &str {
        &self.activity
    }

    /// The time of that event.
    pub fn latest(&self) -> Option<Timestamp> {
        self.latest
    }

    /// Whether that event completed the phase.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// How long a complete phase took.
    pub fn duration(&self) -> Option<Duration> {
        let measured = || Some(time::since(self.first?, self.latest?)).filter(|took| took.as_secs() > 0);
        self.reported.or_else(measured).filter(|_| self.complete)
    }
}

#[derive(Clone, Debug)]
struct Slot {
    pin: Pin,
    /// Its place among all pins.
    order: u64,
    /// During a replay: the pin came from the saved board, and the log has not raised it yet.
    saved: bool,
}

impl Slot {
    /// Whether `event` is from before this saved pin, and so says nothing about it.
    fn postdates(&self, event: &Event) -> bool {
        self.saved && matches!((event.ts(), self.pin.ts()), (Some(event), Some(pin)) if event < pin)
    }
}

type PhasePins = BTreeMap<(PinKind, Option<String>), Slot>;

/// The pins that wait, and each phase's latest activity: a fold over events.
///
/// Applying only sets or removes by key, so a saved board with its whole log [replayed](Self::replay)
/// over it is right however many of those events it had already seen.
#[derive(Clone, Debug, Default)]
pub struct Board {
    pins: BTreeMap<Option<PhaseId>, PhasePins>,
    news: BTreeMap<PhaseId, PhaseNews>,
    raised: u64,
    /// The saved board's other keys, kept as they are.
    rest: Object,
}

impl Board {
    /// An empty board.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in one event.
    ///
    /// - `input_needed`, `error` and `blocker` pin. A repeat updates its pin and keeps the first time.
    /// - `ack` changes nothing.
    /// - The two `dismiss` types and the three `agent_` types only clear pins.
    /// - Any other event is the phase's activity, and clears its input and error pins.
    ///   `phase_complete` clears its blockers too.
    pub fn apply(&mut self, event: &Event) {
        if let Some(pin) = Pin::from_event(event) {
            return self.raise(pin, event);
        }
        match (event.kind(), event.message_type()) {
            (_, Some(MessageType::Ack)) => {}
            (Event::DISMISS, _) if event.phase().is_none() => self.pins.retain(|_, pins| {
                pins.retain(|_, slot| slot.postdates(event));
                !pins.is_empty()
            }),
            (Event::DISMISS | Event::DISMISS_UNPHASED, _) => self.clear(event, |_| true),
            (Event::AGENT_WORKING | Event::AGENT_IDLE | Event::AGENT_GONE, _) => {
                self.clear(event, |pin| pin.kind() != PinKind::Blocker && pin.agent() == event.agent());
            }
            (_, kind) => {
                let complete = kind == Some(MessageType::PhaseComplete);
                self.clear(event, |pin| {
                    pin.skipped = true;
                    complete || pin.kind() != PinKind::Blocker
                });
                self.note(event, complete);
            }
        }
    }

    /// Applies a whole log to a saved board.
    ///
    /// The board may be newer than the log, as when a reader takes no lock: an event never
    /// touches a saved pin that was raised after it.
    pub fn replay<'a>(&mut self, events: impl IntoIterator<Item = &'a Event>) {
        let identity = |pin: &Pin| (pin.phase().cloned(), pin.kind(), pin.agent().map(str::to_owned), pin.ts());
        let mut places = BTreeMap::new();
        for slot in self.slots() {
            slot.saved = true;
            places.insert(identity(&slot.pin), slot.order);
        }
        events.into_iter().for_each(|event| self.apply(event));
        for slot in self.slots() {
            slot.saved = false;
            slot.order = places.get(&identity(&slot.pin)).copied().unwrap_or(slot.order);
        }
    }

    /// The pins, in the order in which they were raised.
    pub fn pins(&self) -> Vec<&Pin> {
        let mut slots: Vec<_> = self.pins.values().flat_map(BTreeMap::values).collect();
        slots.sort_by_key(|slot| slot.order);
        slots.into_iter().map(|slot| &slot.pin).collect()
    }

    /// One phase's pins: input first, then errors, then blockers.
    pub fn pins_of(&self, phase: &PhaseId) -> impl Iterator<Item = &Pin> + use<'_> {
        self.pins.get(&Some(phase.clone())).into_iter().flat_map(BTreeMap::values).map(|slot| &slot.pin)
    }

    /// What the events have said about `phase`.
    pub fn news(&self, phase: &PhaseId) -> Option<&PhaseNews> {
        self.news.get(phase)
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.pins.values_mut().flat_map(BTreeMap::values_mut)
    }

    fn raise(&mut self, pin: Pin, event: &Event) {
        let pins = self.pins.entry(pin.phase().cloned()).or_default();
        let key = (pin.kind(), pin.agent().map(str::to_owned));
        match pins.get_mut(&key) {
            Some(slot) if slot.postdates(event) => {}
            Some(slot) => {
                slot.pin.update(pin);
                slot.saved = false;
            }
            None => {
                self.raised += 1;
                pins.insert(key, Slot { pin, order: self.raised, saved: false });
            }
        }
    }

    /// Removes the pins of the event's phase that `goes` picks.
    fn clear(&mut self, event: &Event, mut goes: impl FnMut(&mut Pin) -> bool) {
        if let Some(pins) = self.pins.get_mut(&event.phase().cloned()) {
            pins.retain(|_, slot| slot.postdates(event) || !goes(&mut slot.pin));
        }
    }

    fn note(&mut self, event: &Event, complete: bool) {
        let Some(phase) = event.phase() else { return };
        let news = self.news.entry(phase.clone()).or_default();
        *news = PhaseNews {
            activity: event.activity(),
            first: news.first.into_iter().chain(event.ts()).min(),
            latest: event.ts().or(news.latest),
            complete,
            reported: complete.then(|| time::parse_duration(event.short_detail())).flatten(),
        };
    }
}
