use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
    str::FromStr,
};

use crate::{
    json::{self, Json},
    limits, text,
};

const BACKGROUNDS: [u8; 12] = [33, 37, 71, 142, 166, 133, 44, 172, 63, 108, 175, 39];
const FOREGROUNDS: [u8; 12] = [231, 231, 16, 16, 16, 231, 16, 16, 231, 16, 16, 16];
const BACKLOG: u64 = 999;

/// Names a phase: a number such as `7`, `12A` or `4.1.2`, or else a worktree's name.
///
/// Spellings of one number are equal and sort part by part, and each keeps its spelling for output.
///
/// ```
/// use mow_core::PhaseId;
///
/// let id = |text: &str| text.parse::<PhaseId>().unwrap();
/// assert_eq!(id("07"), id("Phase 7"));
/// assert_eq!(id("SHOP-07"), id("phase-07"));
/// assert!(id("7.2") < id("7.10"));
/// assert_eq!(id("phase-07").label(), "Phase 07");
/// assert_eq!(id("fix-login").label(), "fix-login");
/// ```
#[derive(Clone, Debug)]
pub struct PhaseId {
    spelling: String,
    /// The part of `spelling` that is the id itself.
    id: Range<usize>,
    key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key {
    /// `milestone` is set only where a roadmap shows that `2-01` is milestone 2's phase 1.
    Numbered {
        milestone: Option<u64>,
        number: u64,
        letter: Option<char>,
        parts: Vec<u64>,
    },
    Named(String),
}

/// The text was empty or far too long to be a phase id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a phase id must have 1 to {} bytes", limits::PHASE_ID_BYTES)]
#[non_exhaustive]
pub struct PhaseIdError;

/// A phase's two entries in the 256-colour palette.
///
/// ```
/// use mow_core::PhaseId;
///
/// // A phase has the same colour everywhere, however it is spelled. Both numbers are of the terminal's 256 colours.
/// let color = "07".parse::<PhaseId>()?.color();
/// assert_eq!(color, PhaseId::from(7).color());
/// assert_ne!(color, PhaseId::from(8).color());
/// println!("\x1b[48;5;{}m\x1b[38;5;{}m Phase 7 \x1b[0m", color.bg(), color.fg());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PhaseColor {
    bg: u8,
    fg: u8,
}

impl PhaseColor {
    /// Returns the phase's own colour.
    pub fn bg(self) -> u8 {
        self.bg
    }

    /// Returns the text colour that reads well on [`bg`](Self::bg).
    pub fn fg(self) -> u8 {
        self.fg
    }
}

impl PhaseId {
    /// Returns the id as it was written.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// Returns the id without a leading `Phase` or a trailing name: `07` for `phase-07-login`.
    #[doc(hidden)]
    pub fn short(&self) -> &str {
        &self.spelling[self.id.clone()]
    }

    /// `Phase 7` for a numbered phase, and the bare name for any other.
    pub fn label(&self) -> String {
        if self.is_numbered() { ["Phase ", self.short()].concat() } else { self.spelling.clone() }
    }

    /// Returns whether the id has a number.
    #[doc(hidden)]
    pub fn is_numbered(&self) -> bool {
        matches!(self.key, Key::Numbered { .. })
    }

    /// Returns whether this is `999` or `999.x`, which hold ideas for later.
    #[doc(hidden)]
    pub fn is_backlog(&self) -> bool {
        matches!(self.key, Key::Numbered { number: BACKLOG, .. })
    }

    /// Returns the phase's colours: by its number, or else by a hash of its name that never changes.
    pub fn color(&self) -> PhaseColor {
        let seed = match &self.key {
            Key::Numbered { number, .. } => *number,
            Key::Named(name) => text::stable_hash(name.as_bytes()),
        };
        let entry = (seed % BACKGROUNDS.len() as u64) as usize;
        PhaseColor { bg: BACKGROUNDS[entry], fg: FOREGROUNDS[entry] }
    }

    /// Returns the same phase in its plainest spelling: `7` for `phase-07`.
    pub(crate) fn plain(&self) -> Self {
        let Key::Numbered { milestone, number, letter, parts } = &self.key else { return self.clone() };
        let mut spelling = milestone.map_or_else(|| number.to_string(), |milestone| format!("{milestone}-{number:02}"));
        spelling.extend(letter);
        spelling.extend(parts.iter().map(|part| format!(".{part}")));
        Self { id: 0..spelling.len(), spelling, key: self.key.clone() }
    }

    /// Returns a phase with no number, whatever the name looks like.
    pub(crate) fn named(name: &str) -> Self {
        let spelling = name[..name.floor_char_boundary(limits::PHASE_ID_BYTES)].to_owned();
        Self { id: 0..spelling.len(), key: Key::Named(spelling.clone()), spelling }
    }

    /// Returns the project code in front of its number: `SHOP` of `SHOP-07`.
    pub(crate) fn code(&self) -> Option<&str> {
        let short = self.short();
        short
            .split_once('-')
            .map(|(code, _)| code)
            .filter(|code| self.is_numbered() && code.starts_with(char::is_alphabetic))
    }

    /// Returns whether a roadmap could make it a milestone's phase, as it can `2-01`.
    #[doc(hidden)]
    pub fn may_name_a_milestone(&self) -> bool {
        let mut rest = self.spelling[self.id.end..].bytes();
        rest.next() == Some(b'-') && rest.next().is_some_and(|byte| byte.is_ascii_digit())
    }

    /// Reads `2-01` from the start of `text` as milestone 2's phase 1, and returns it with the rest.
    pub(crate) fn leading_with_milestone(text: &str) -> Option<(Self, &str)> {
        let (first, rest) = Self::leading(text)?;
        let rest = rest.strip_prefix('-').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
        let (second, rest) = Self::leading(rest)?;
        match (first.key, second.key) {
            (
                Key::Numbered { number: milestone, letter: None, parts: none, .. },
                Key::Numbered { number, letter, parts, .. },
            ) if none.is_empty() => {
                let key = Key::Numbered { milestone: Some(milestone), number, letter, parts };
                Some((Self { key, ..Self::from(0) }.plain(), rest))
            }
            _ => None,
        }
    }

    /// Reads a JSON string or number.
    pub(crate) fn from_json(value: &Json) -> Option<Self> {
        matches!(value, Json::String(_) | Json::Number(_)).then(|| value.to_text().parse().ok())?
    }

    /// Reads a numbered id from the start of `text`, and returns it with the rest.
    /// Where only an id can stand, a project code may have any letter case.
    pub(crate) fn leading(text: &str) -> Option<(Self, &str)> {
        let (id, key) = read_numbered(text, u8::is_ascii_alphabetic)?;
        let spelling = text[id.clone()].to_owned();
        Some((Self { id: 0..spelling.len(), spelling, key }, &text[id.end..]))
    }
}

fn read_number(bytes: &[u8], at: &mut usize) -> Option<u64> {
    let digits = bytes[*at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = std::str::from_utf8(&bytes[*at..*at + digits]).ok()?.parse().ok()?;
    *at += digits;
    Some(number)
}

fn read_numbered(text: &str, is_code_letter: fn(&u8) -> bool) -> Option<(Range<usize>, Key)> {
    let rest =
        text::strip_prefix_ci(text, "phase").map_or(text, |rest| rest.trim_start_matches([' ', '-', '_', '\u{a0}']));
    let start = text.len() - rest.len();
    let bytes = text.as_bytes();
    let mut at = start;
    if bytes.get(at).is_some_and(is_code_letter) {
        at += bytes[at..].iter().take_while(|byte| is_code_letter(byte) || byte.is_ascii_digit()).count();
        // In `SHOP.02-05`, the code is followed by a milestone's number.
        if bytes.get(at) == Some(&b'.') {
            at += 1;
            read_number(bytes, &mut at).filter(|_| text[start..at].bytes().all(|byte| !byte.is_ascii_lowercase()))?;
        }
        (bytes.get(at) == Some(&b'-')).then_some(())?;
        at += 1;
    }
    let number = read_number(bytes, &mut at)?;
    let letter = bytes.get(at).filter(|byte| byte.is_ascii_alphabetic()).map(|byte| byte.to_ascii_uppercase() as char);
    at += usize::from(letter.is_some());
    let mut parts = Vec::new();
    while bytes.get(at) == Some(&b'.') && bytes.get(at + 1).is_some_and(u8::is_ascii_digit) {
        at += 1;
        parts.push(read_number(bytes, &mut at)?);
    }
    let ends = !bytes.get(at).is_some_and(u8::is_ascii_alphanumeric) && at <= limits::PHASE_ID_BYTES;
    ends.then_some((start..at, Key::Numbered { milestone: None, number, letter, parts }))
}

impl FromStr for PhaseId {
    type Err = PhaseIdError;

    fn from_str(text: &str) -> Result<Self, PhaseIdError> {
        let text = text.trim();
        if text.is_empty() || text.len() > limits::PHASE_ID_BYTES {
            return Err(PhaseIdError);
        }
        // Only capitals make a project code here: `fix-123` is a worktree's name, not phase 123.
        let (id, key) =
            read_numbered(text, u8::is_ascii_uppercase).unwrap_or_else(|| (0..text.len(), Key::Named(text.to_owned())));
        Ok(Self { spelling: text.to_owned(), id, key })
    }
}

impl From<u32> for PhaseId {
    fn from(number: u32) -> Self {
        let spelling = number.to_string();
        let key = Key::Numbered { milestone: None, number: number.into(), letter: None, parts: Vec::new() };
        Self { id: 0..spelling.len(), spelling, key }
    }
}

impl From<&PhaseId> for Json {
    fn from(id: &PhaseId) -> Self {
        id.as_str().into()
    }
}

impl serde::Serialize for PhaseId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> serde::Deserialize<'de> for PhaseId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::checked(deserializer, |value| Self::from_json(value).ok_or(PhaseIdError))
    }
}

impl fmt::Display for PhaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelling)
    }
}

impl PartialEq for PhaseId {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for PhaseId {}

impl PartialOrd for PhaseId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for PhaseId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl Hash for PhaseId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
