//! A prune that keeps what is open.

use mow_core::{Board, Event, board::prune_keeping_open};
use proptest::prelude::*;

use crate::{at, seeded};

const KINDS: [&str; 10] = [
    "input_needed",
    "error",
    "blocker",
    "commit_made",
    "state_change",
    "phase_complete",
    "dismiss",
    "agent_idle",
    "ack",
    "note",
];

fn events() -> impl Strategy<Value = Vec<Event>> {
    let parts = (0..KINDS.len(), prop::option::weighted(0.9, 7..10_u32), 0..3_usize, any::<bool>());
    prop::collection::vec(parts, 0..60).prop_map(|all| {
        let event = |((kind, phase, agent, pauses), minute): ((usize, Option<u32>, usize, bool), i64)| {
            Event::new(KINDS[kind], at(minute))
                .with_phase(phase.map(Into::into))
                .with_detail(&format!("event {minute}"))
                .with_agent(["", "a", "b"][agent])
                .with_action(if pauses { "pause" } else { "skip" })
        };
        all.into_iter().zip(0..).map(event).collect()
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_kept_events_give_the_same_pins(events in events(), keep in 0..8_usize) {
        let kept = prune_keeping_open(&events, keep);
        let (whole, pruned): (Board, Board) = (events.iter().cloned().collect(), kept.iter().cloned().collect());
        prop_assert_eq!(pruned.pins(), whole.pins());
        prop_assert!(kept.ends_with(&events[events.len().saturating_sub(keep)..]));
        prop_assert!(kept.len() <= keep + 3 * whole.pins().len());
    }
}
