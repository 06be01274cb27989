//! The one rule for when the person has read a finished turn in its own terminal. A pane in front is no such sign.

use std::time::Duration;

use mow_core::{Timestamp, time};

use crate::panes::{Sighting, View};

/// No screen locks itself sooner than a minute after the last input. So if a terminal loses the focus within this time of one, the person took it away.
const SOONER_THAN_A_LOCK: Duration = Duration::from_secs(50);

/// Returns whether the person has read a turn that ended at `ended`. `before` is from the last look, if that was after the turn ended.
pub(super) fn has_read(ended: Timestamp, before: Option<Sighting>, now: Sighting) -> bool {
    gave_input_there(ended, now) || before.is_some_and(|before| has_left(before, now))
}

/// Input is known only to the second, so that of the turn's own last second may have come before its end.
fn gave_input_there(ended: Timestamp, now: Sighting) -> bool {
    let is_in_view = matches!(now.view, View::InFront | View::ProbablyInFront | View::Shown);
    is_in_view && now.input.is_some_and(|input| input.as_second() > ended.as_second())
}

/// Leaving counts only where the pane was certainly in front. A client that is gone may have lost its connection.
fn has_left(before: Sighting, now: Sighting) -> bool {
    match (before.view, now.view) {
        (View::InFront, View::Behind) => true,
        (View::InFront, View::Unfocused) => {
            before.input.zip(now.input).is_some_and(|(last, left)| time::since(last, left) < SOONER_THAN_A_LOCK)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(view: View, input: i64) -> Sighting {
        Sighting { view, input: Timestamp::from_second(input).ok() }
    }

    #[test]
    fn only_a_sign_of_the_person_after_the_turn_reads_it() {
        let ended = Timestamp::from_millisecond(100_500).unwrap();
        let cases = [
            ("has walked away", Some(seen(View::InFront, 90)), seen(View::InFront, 90), false),
            ("typed in the turn's last second", None, seen(View::InFront, 100), false),
            ("presses a key", None, seen(View::InFront, 101), true),
            ("types in an editor's terminal", None, seen(View::ProbablyInFront, 101), true),
            ("types in tmux with no focus events", None, seen(View::Shown, 101), true),
            ("goes to another pane", Some(seen(View::InFront, 10)), seen(View::Behind, 0), true),
            ("had left before the turn ended", None, seen(View::Behind, 0), false),
            ("goes to another window", Some(seen(View::InFront, 90)), seen(View::Unfocused, 105), true),
            ("is away while the screen locks", Some(seen(View::InFront, 10)), seen(View::Unfocused, 105), false),
            ("loses the connection", Some(seen(View::InFront, 90)), Sighting::default(), false),
            (
                "leaves an editor's terminal that may have been hidden",
                Some(seen(View::ProbablyInFront, 90)),
                seen(View::Behind, 0),
                false,
            ),
        ];
        for (person, before, now, wanted) in cases {
            assert_eq!(has_read(ended, before, now), wanted, "the person {person}");
        }
    }
}
