//! Events, and the board of pins and activity that they add up to.

mod event;
mod ingest;
mod log;
mod pin;
mod prune;
mod saved;

use std::{borrow::Borrow, collections::BTreeMap, time::Duration};

use jiff::Timestamp;

pub use event::Event;
pub use log::Log;
pub use pin::{Pin, PinKind};
pub use prune::{places_to_keep, prune, prune_keeping_open};

use crate::{MessageType, PhaseId, json::Object, time};

/// What the events have said about one phase.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct PhaseNews {
    activity: String,
    first: Option<Timestamp>,
    latest: Option<Timestamp>,
    complete: bool,
    /// How long the phase took, by its own report.
    reported: Option<Duration>,
}

impl PhaseNews {
    /// Returns what the phase's latest event, alerts aside, says that it is doing.
    pub(crate) fn activity(&self) -> &str {
        &self.activity
    }

    /// Returns the time of that event.
    pub(crate) fn latest(&self) -> Option<Timestamp> {
        self.latest
    }

    /// Returns whether that event completed the phase.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete
    }

    /// Returns how long a complete phase took.
    pub(crate) fn duration(&self) -> Option<Duration> {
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

/// What tells a phase's pins apart. Skipped blockers sort last, so that no event need pass over them again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    skipped: bool,
    kind: PinKind,
    agent: Option<String>,
    /// A blocker that pauses must not replace one that was skipped, which would then be cleared with it.
    pauses: bool,
}

impl Key {
    fn of(pin: &Pin) -> Self {
        Self { skipped: pin.skipped, kind: pin.kind(), agent: pin.agent().map(str::to_owned), pauses: pin.pauses() }
    }
}

type PhasePins = BTreeMap<Key, Slot>;

const FIRST_SKIPPED: Key = Key { skipped: true, kind: PinKind::InputNeeded, agent: None, pauses: false };

/// The pins that wait, and each phase's latest activity: a fold over events.
///
/// Applying only sets or removes by key, so a saved board with its whole log [replayed](Self::replay)
/// over it is right however many of those events it had already seen. Two boards are equal when their pins and activity are.
///
/// ```
/// use mow_core::{Board, Event};
///
/// let log = [r#"{"type":"error","phase":7,"detail":"Build failed"}"#, r#"{"type":"commit_made","phase":8}"#];
/// let board = log.into_iter().map(Event::parse).collect::<Result<Board, _>>()?;
/// assert_eq!(board.pins()[0].detail(), "Build failed");
/// assert_eq!(serde_json::from_str::<Board>(&serde_json::to_string(&board)?)?, board);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Board {
    pins: BTreeMap<Option<PhaseId>, PhasePins>,
    news: BTreeMap<PhaseId, PhaseNews>,
    raised: u64,
    /// The pins that stand for agents' open requests. They are not in the log, so no event touches them.
    requests: Vec<Pin>,
    /// The saved board's other keys, kept as they are.
    rest: Object,
}

impl Board {
    /// Returns an empty board.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in one event.
    ///
    /// - `input_needed`, `error` and `blocker` pin. A repeat updates its pin and keeps the first time.
    /// - `ack` changes nothing.
    /// - The two `dismiss` types and the three `agent_` types only clear pins.
    /// - Any other event is the phase's activity, and clears its input and error pins.
    /// - Progress, such as a commit or a finished plan, also clears each blocker whose action is `pause`.
    ///   Any other blocker may have been skipped, and stays until `phase_complete`.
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
            (Event::DISMISS | Event::DISMISS_UNPHASED, _) => self.clear(event, |pins| pins.keys().cloned().collect()),
            (Event::AGENT_WORKING | Event::AGENT_IDLE | Event::AGENT_GONE, _) => {
                let own = |kind| Key { skipped: false, kind, agent: event.agent().map(str::to_owned), pauses: false };
                self.clear(event, |_| vec![own(PinKind::InputNeeded), own(PinKind::Error)]);
            }
            (_, Some(MessageType::PhaseComplete)) => {
                self.clear(event, |pins| pins.keys().cloned().collect());
                self.note(event, true);
            }
            _ => {
                let is_progress = is_progress(event);
                let passed = self.take(event, |pins| {
                    let open = pins.range(..FIRST_SKIPPED).map(|(key, _)| key);
                    open.filter(|key| is_progress || !key.pauses).cloned().collect()
                });
                for mut slot in
                    passed.into_iter().filter(|slot| slot.pin.kind() == PinKind::Blocker && !slot.pin.pauses())
                {
                    slot.pin.skipped = true;
                    self.put(slot);
                }
                self.note(event, false);
            }
        }
    }

    /// Applies a whole log to a saved board.
    ///
    /// The board may be newer than the log, as when a reader takes no lock: an event never
    /// touches a saved pin that was raised after it.
    #[doc(hidden)]
    pub fn replay<'a>(&mut self, events: impl IntoIterator<Item = &'a Event>) {
        self.replay_each(events);
    }

    /// Works like [`replay`](Self::replay), but for events that are made one at a time and need not all be kept.
    #[doc(hidden)]
    pub fn replay_each(&mut self, events: impl IntoIterator<Item = impl Borrow<Event>>) {
        let mut places = BTreeMap::new();
        for slot in self.slots() {
            slot.saved = true;
            places.insert(slot.pin.identity(), slot.order);
        }
        events.into_iter().for_each(|event| self.apply(event.borrow()));
        for slot in self.slots() {
            slot.saved = false;
            slot.order = places.get(&slot.pin.identity()).copied().unwrap_or(slot.order);
        }
    }

    /// Returns the pins, in the order in which they were raised. Those for agents' open requests come last.
    pub fn pins(&self) -> Vec<&Pin> {
        let mut pins = self.logged_pins();
        pins.extend(&self.requests);
        pins
    }

    /// Returns the pins that events have raised, in that order.
    pub(crate) fn logged_pins(&self) -> Vec<&Pin> {
        let mut slots: Vec<_> = self.pins.values().flat_map(BTreeMap::values).collect();
        slots.sort_by_key(|slot| slot.order);
        slots.into_iter().map(|slot| &slot.pin).collect()
    }

    /// Returns the pins for agents' open requests.
    pub(crate) fn request_pins(&self) -> &[Pin] {
        &self.requests
    }

    /// One phase's pins: input first, then errors, then blockers.
    #[doc(hidden)]
    pub fn pins_of(&self, phase: &PhaseId) -> impl Iterator<Item = &Pin> + use<'_> {
        let phase = Some(phase.clone());
        let logged = self.pins.get(&phase).into_iter().flat_map(BTreeMap::values).map(|slot| &slot.pin);
        self.requests.iter().filter(move |pin| pin.phase() == phase.as_ref()).chain(logged)
    }

    /// Returns what the events have said about `phase`.
    #[doc(hidden)]
    pub fn news(&self, phase: &PhaseId) -> Option<&PhaseNews> {
        self.news.get(phase)
    }

    /// Shows `pins` for the agents' open requests, in place of those that the board showed before.
    /// They are not in the log, so a board that has any must not be saved.
    #[doc(hidden)]
    pub fn show_requests(&mut self, pins: impl IntoIterator<Item = Pin>) {
        self.requests = pins.into_iter().collect();
    }

    /// Drops the pins that `is_stale` picks.
    pub(crate) fn drop_pins(&mut self, is_stale: impl Fn(&Pin) -> bool) {
        self.pins.values_mut().for_each(|pins| pins.retain(|_, slot| !is_stale(&slot.pin)));
    }

    fn slots(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.pins.values_mut().flat_map(BTreeMap::values_mut)
    }

    fn raise(&mut self, pin: Pin, event: &Event) {
        let key = |skipped| Key { skipped, ..Key::of(&pin) };
        let pins = self.pins.get_mut(&pin.phase().cloned());
        let slot = match pins.and_then(|pins| pins.remove(&key(false)).or_else(|| pins.remove(&key(true)))) {
            Some(slot) if slot.postdates(event) => slot,
            Some(mut slot) => {
                slot.pin.update(pin);
                Slot { saved: false, ..slot }
            }
            None => {
                self.raised += 1;
                Slot { pin, order: self.raised, saved: false }
            }
        };
        self.put(slot);
    }

    fn put(&mut self, slot: Slot) {
        let key = Key::of(&slot.pin);
        self.pins.entry(slot.pin.phase().cloned()).or_default().insert(key, slot);
    }

    /// Takes out the pins of the event's phase that `pick` names, but for those raised after the event.
    fn take(&mut self, event: &Event, pick: impl FnOnce(&PhasePins) -> Vec<Key>) -> Vec<Slot> {
        let Some(pins) = self.pins.get_mut(&event.phase) else { return Vec::new() };
        let mut keys = pick(pins);
        keys.retain(|key| pins.get(key).is_some_and(|slot| !slot.postdates(event)));
        keys.iter().filter_map(|key| pins.remove(key)).collect()
    }

    fn clear(&mut self, event: &Event, pick: impl FnOnce(&PhasePins) -> Vec<Key>) {
        self.take(event, pick);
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

/// Whether an event that raises no pin says what its phase is doing. The others only clear pins, or change nothing.
fn is_activity(event: &Event) -> bool {
    let only_clears =
        [Event::DISMISS, Event::DISMISS_UNPHASED, Event::AGENT_WORKING, Event::AGENT_IDLE, Event::AGENT_GONE];
    event.message_type() != Some(MessageType::Ack) && !only_clears.contains(&event.kind())
}

/// Whether an event shows that its phase has moved on. A change of state does not, since the new state may be "blocked".
fn is_progress(event: &Event) -> bool {
    use MessageType::{CommitMade, PlanComplete, PlanCreated, PlanStarted, StageTransition, TaskClaimed, TaskComplete};
    matches!(
        event.message_type(),
        Some(PlanStarted | PlanCreated | PlanComplete | TaskClaimed | TaskComplete | CommitMade | StageTransition)
    )
}

impl FromIterator<Event> for Board {
    fn from_iter<I: IntoIterator<Item = Event>>(events: I) -> Self {
        let mut board = Self::new();
        board.replay_each(events);
        board
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.news == other.news && self.pins() == other.pins()
    }
}
