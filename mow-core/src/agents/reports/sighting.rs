//! What an agent's terminal showed at one moment. It keeps none of the screen's text, but for the masked line of a dialog.

use jiff::Timestamp;

/// What a screen or a title shows of an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    /// A dialog that the host opens by itself asks this.
    Asks(String),
    /// Such a dialog asks this before the host will start, as for trust or a sign-in. It is no part of a turn.
    AsksToStart(String),
    /// A dialog asks this, but the person may have opened it, as they do a menu.
    Dialog(String),
    /// A command that runs asks this.
    CommandAsks(String),
    /// The host tries a request to the API again, in these words.
    Retries(String),
    Works,
    /// The prompt shows, and nothing shows work.
    Rests,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sighting {
    pub(crate) sign: Sign,
    /// When the reading began. Any report from after that knows better.
    pub(crate) at: Timestamp,
    /// When the person last typed in that terminal.
    pub(crate) typed: Option<Timestamp>,
}

/// Returns whether two readings may be of one dialog. A line is cut differently at another width, so a part of it counts as the same.
pub(crate) fn is_the_same_question(one: &str, other: &str) -> bool {
    let (one, other) = (one.trim_end_matches('…'), other.trim_end_matches('…'));
    one.contains(other) || other.contains(one)
}
