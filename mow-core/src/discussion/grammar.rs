//! What one line of a member's output is.

use super::{Mark, Stance};
use crate::text::strip_prefix_ci;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Summary,
    Claim,
    Evidence,
    Confidence,
    Result,
    NextStep,
    CounterEvidence,
    Counterexample,
    Cited,
    Stance,
    Discussion,
}

const LABELS: [(&str, Field); 12] = [
    ("summary", Field::Summary),
    ("claim", Field::Claim),
    ("evidence", Field::Evidence),
    ("confidence", Field::Confidence),
    ("result", Field::Result),
    ("next_step", Field::NextStep),
    ("counter_evidence", Field::CounterEvidence),
    ("counter-evidence", Field::CounterEvidence),
    ("counterexample", Field::Counterexample),
    ("cited", Field::Cited),
    ("stance", Field::Stance),
    ("discussion", Field::Discussion),
];

/// Each name's mark. The last three are those of a consensus, which `None` denies.
const HEADINGS: [(&str, Option<Mark>); 20] = [
    ("【同意点】", Some(Mark::Agreement)),
    ("agree", Some(Mark::Agreement)),
    ("agreements", Some(Mark::Agreement)),
    ("【不同意点・懸念点】", Some(Mark::Dispute)),
    ("【不同意点】", Some(Mark::Dispute)),
    ("【懸念点】", Some(Mark::Dispute)),
    ("【不一致点】", Some(Mark::Dispute)),
    ("同意点", Some(Mark::Agreement)),
    ("不同意点・懸念点", Some(Mark::Dispute)),
    ("不同意点", Some(Mark::Dispute)),
    ("不一致点", Some(Mark::Dispute)),
    ("懸念点", Some(Mark::Dispute)),
    ("修正提案", Some(Mark::Proposal)),
    ("disagree", Some(Mark::Dispute)),
    ("concerns", Some(Mark::Dispute)),
    ("【修正提案】", Some(Mark::Proposal)),
    ("proposal", Some(Mark::Proposal)),
    ("合意", Some(Mark::Consensus)),
    ("consensus", Some(Mark::Consensus)),
    ("不合意", None),
];

const EMPHASIS: [char; 2] = ['*', '_'];

/// Which of `names` a line starts with, in any case or Markdown dress, and the value after its colon.
#[inline(always)]
fn named<'a, T: Copy>(line: &'a str, names: &[(&str, T)]) -> Option<(T, &'a str)> {
    let dressed = if line.starts_with('#') { line.trim_start_matches('#').trim_start() } else { line };
    let bare = if dressed.starts_with(EMPHASIS) { dressed.trim_start_matches(EMPHASIS) } else { dressed };
    let first = bare.bytes().next()?.to_ascii_lowercase();
    // Most Japanese text starts with the same few bytes, so a name's last byte is tried too.
    let ends_alike =
        |name: &str| bare.as_bytes().get(name.len() - 1).map(u8::to_ascii_lowercase) == name.bytes().last();
    names.iter().filter(|(name, _)| name.as_bytes()[0] == first && ends_alike(name)).find_map(|(name, meaning)| {
        let after_name = strip_prefix_ci(bare, name)?;
        let after_marks = after_name.trim_start_matches(EMPHASIS);
        let value =
            after_marks.trim_start().strip_prefix([':', '：']).or(name.ends_with('】').then_some(after_marks))?;
        // Emphasis that is still open closes after the colon, or else at the end of the line.
        let open = if after_marks.len() < after_name.len() { "" } else { &dressed[..dressed.len() - bare.len()] };
        Some((
            *meaning,
            value.strip_prefix(open).or_else(|| value.trim_end().strip_suffix(open)).unwrap_or(value).trim(),
        ))
    })
}

/// Which of `names` a line is, with no colon: as a heading, in bold, or in brackets with its value after it.
/// It also gives the name as written.
fn titled<'a, T: Copy>(line: &'a str, names: &[(&str, T)]) -> Option<(T, &'a str, &'a str)> {
    if !line.starts_with(['#', '*', '[']) {
        return None;
    }
    let bare = line.trim_start_matches('#').trim_start().trim_start_matches(EMPHASIS);
    let (written, value) = match bare.strip_prefix('[') {
        Some(open) => open.split_once(']').filter(|(_, value)| !value.starts_with(['(', '[']))?,
        None if line.starts_with("* ") => return None,
        None => (bare.trim_end().trim_end_matches(EMPHASIS), ""),
    };
    let (_, meaning) = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(written))?;
    Some((*meaning, written, value.trim_start_matches(EMPHASIS).trim_start_matches([':', '：']).trim()))
}

/// A label at the start of an unindented line.
pub(super) struct Label<'a> {
    pub(super) field: Field,
    pub(super) value: &'a str,
    /// It could be a heading of the text itself, as `## Summary` could.
    pub(super) is_a_guess: bool,
}

pub(super) fn label(line: &str) -> Option<Label<'_>> {
    let sure = named(line, &LABELS).map(|(field, value)| Label { field, value, is_a_guess: false });
    sure.or_else(|| {
        titled(line, &LABELS).map(|(field, written, value)| Label {
            field,
            value,
            is_a_guess: written.contains(char::is_lowercase),
        })
    })
}

/// Returns the heading or consensus that an unindented line without its list mark starts, and the text after it.
pub(super) fn heading(line: &str) -> Option<(Mark, &str)> {
    let alone = || titled(line, &HEADINGS).filter(|(mark, ..)| mark.is_some_and(|mark| mark != Mark::Consensus));
    let (mark, value) = named(line, &HEADINGS).or_else(|| alone().map(|(mark, _, value)| (mark, value)))?;
    Some(mark.map_or((Mark::Consensus, ""), |mark| (mark, value)))
}

/// Returns the last consensus that starts a sentence in mid-line, with the text before it.
pub(super) fn later_consensus(line: &str) -> Option<(&str, &str)> {
    // The last byte of `：`, or `:`. Few lines have either.
    let colon = memchr::memrchr2(b':', 0x9a, line.as_bytes())?;
    let ends = line[..line.floor_char_boundary(colon)].rmatch_indices(['。', '！', '？', '.', '!', '?']);
    ends.into_iter().find_map(|(at, end)| {
        let (before, rest) = line.split_at(at + end.len());
        let starts_sentence = !end.is_ascii() || rest.starts_with(' ');
        named(rest.trim_start(), &HEADINGS[HEADINGS.len() - 3..])
            .filter(|_| starts_sentence)
            .map(|(mark, value)| (before, mark.map_or("", |_| value)))
    })
}

/// Reads the value of `STANCE`.
pub(super) fn stance(value: &str) -> Stance {
    let word =
        value.trim_start_matches(['*', '`', '"']).split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let stated = [Stance::Agree, Stance::Disagree, Stance::Partial]
        .into_iter()
        .find(|stance| stance.name().eq_ignore_ascii_case(word));
    // `agree|disagree|neutral` is the template, left unfilled.
    stated.filter(|_| !value.contains(['|', '/'])).unwrap_or(Stance::Neutral)
}

/// Returns the text of a list item.
pub(super) fn list_item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let item = if unnumbered.len() < line.len() {
        unnumbered.strip_prefix(['.', ')', '．', '）']).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    } else {
        let star = || line.strip_prefix('*').filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
        line.strip_prefix(['-', '+', '・', '•', '●']).or_else(star)
    };
    item.map(str::trim_start)
}

/// Returns whether a value's first sentence says that there is nothing, or it is the template left unfilled.
pub(super) fn is_nothing(value: &str) -> bool {
    let is_dress =
        |c: char| c.is_whitespace() || c.is_ascii_punctuation() || matches!(c, '。' | '（' | '）' | '—' | '…');
    let bare = value.trim_start_matches(is_dress);
    let words = ["なし", "無し", "特になし", "要約", "none", "n/a"];
    let Some(rest) = words.iter().find_map(|word| strip_prefix_ci(bare, word)) else { return bare.is_empty() };
    let after = &rest[..rest.len() - rest.trim_start_matches(is_dress).len()];
    after.len() == rest.len() || after.contains(['。', '（']) || after.contains(". ") || after.contains(" (")
}

/// Reads `0.8` or `80%`, perhaps with a note after it in brackets or behind a dash.
pub(super) fn confidence(value: &str) -> Option<f64> {
    let note = value
        .find(['(', '（', '。', '—'])
        .or_else(|| value.find(" - ").filter(|at| !value[at + 3..].starts_with(|c: char| c.is_ascii_digit())));
    let value = value[..note.unwrap_or(value.len())].trim().trim_matches(['*', '`']);
    let (number, whole) = value.strip_suffix(['%', '％']).map_or((value, 1.0), |percent| (percent.trim_end(), 100.0));
    number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then_some(())?;
    Some(number.parse::<f64>().ok()? / whole).filter(|confidence| *confidence <= 1.0)
}
