//! Makes a list of events shorter.

use std::collections::{BTreeMap, BTreeSet};

use super::{Board, Event, Key, Pin, is_activity};

/// Returns the last `keep` items. This may drop the event that raised an open pin, which [`prune_keeping_open`] never does.
///
/// ```
/// let events = ["claimed", "planned", "committed", "finished"];
/// assert_eq!(mow_core::board::prune(&events, 2), ["committed", "finished"]);
/// assert_eq!(mow_core::board::prune(&events, 50), events);
/// ```
pub fn prune<T>(items: &[T], keep: usize) -> &[T] {
    &items[items.len().saturating_sub(keep)..]
}

/// Returns the last `keep` events, after those earlier ones that an open pin needs.
/// A [`Board`] that is folded from the result has the same pins as one folded from all of `events`.
///
/// ```
/// use mow_core::{Event, Timestamp, board::prune_keeping_open};
///
/// let event = |kind, phase: u32| Event::new(kind, Timestamp::UNIX_EPOCH).with_phase(Some(phase.into()));
/// let events = [event("error", 8), event("plan_started", 7), event("commit_made", 7)];
/// let kept = prune_keeping_open(&events, 1);
/// assert_eq!(kept.iter().map(Event::kind).collect::<Vec<_>>(), ["error", "commit_made"]);
/// ```
pub fn prune_keeping_open(events: &[Event], keep: usize) -> Vec<Event> {
    places_to_keep(events, keep).into_iter().map(|place| events[place].clone()).collect()
}

/// Returns the places in `events` of those that [`prune_keeping_open`] keeps.
#[doc(hidden)]
pub fn places_to_keep(events: &[Event], keep: usize) -> BTreeSet<usize> {
    let mut board = Board::new();
    // The first of these is for the pin whose `order` is 1.
    let mut first_raised = Vec::new();
    let (mut last_raised, mut last_activity) = (BTreeMap::new(), BTreeMap::new());
    for (place, event) in events.iter().enumerate() {
        board.apply(event);
        first_raised.resize(board.raised as usize, place);
        if let Some(pin) = Pin::from_event(event) {
            last_raised.insert((event.phase(), Key::of(&pin)), place);
        } else if is_activity(event) {
            last_activity.insert(event.phase(), place);
        }
    }

    let mut places: BTreeSet<_> = (events.len().saturating_sub(keep)..events.len()).collect();
    for (key, slot) in board.pins.values().flatten() {
        // A pin has the time of its first event, and the words of its last.
        places.insert(first_raised[slot.order as usize - 1]);
        places.extend(last_raised.get(&(slot.pin.phase(), Key { skipped: false, ..key.clone() })));
        if key.skipped {
            // This event shows that the worker went on past its blocker.
            places.extend(last_activity.get(&slot.pin.phase()));
        }
    }
    places
}
