//! A line of text that the person types at the foot of the board.

use crate::{Key, Line, Style};

const MOST_CHARS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Filter,
    /// A name for the agent with this id.
    Name(String),
}

#[derive(Clone, Debug)]
pub(super) struct Prompt {
    pub(super) purpose: Purpose,
    pub(super) text: String,
}

impl Prompt {
    /// Takes a key that edits the text, and says whether it was one.
    pub(super) fn edit(&mut self, key: Key) -> bool {
        match key {
            Key::Char(c) => self.text.extend((self.text.chars().count() < MOST_CHARS).then_some(c)),
            Key::Backspace => drop(self.text.pop()),
            _ => return false,
        }
        true
    }

    pub(super) fn line(&self, width: usize) -> Line {
        let (label, hint) = match self.purpose {
            Purpose::Filter => ("/", "enter keeps it  esc clears it"),
            Purpose::Name(_) => ("Name: ", "enter saves it  esc cancels"),
        };
        let typed = Line::new().styled(label, Style::BOLD).text(&self.text).styled("█", Style::DIM).fit_ends(width);
        typed.with_right(&Line::new().styled(hint, Style::DIM), width)
    }
}
