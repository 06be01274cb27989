//! What one line of a member's output is.

use super::Mark;
use crate::text::strip_prefix_ci;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Summary,
    Claim,
    Evidence,
    Confidence,
    Result,
    NextStep,
    Discussion,
}

const LABELS: [(&str, Field); 7] = [
    ("summary", Field::Summary),
    ("claim", Field::Claim),
    ("evidence", Field::Evidence),
    ("confidence", Field::Confidence),
    ("result", Field::Result),
    ("next_step", Field::NextStep),
    ("discussion", Field::Discussion),
];

/// Each name's mark. `None` denies a consensus.
const HEADINGS: [(&str, Option<Mark>); 13] = [
    ("【同意点】", Some(Mark::Agreement)),
    ("agree", Some(Mark::Agreement)),
    ("agreements", Some(Mark::Agreement)),
    ("【不同意点・懸念点】", Some(Mark::Dispute)),
    ("【不同意点】", Some(Mark::Dispute)),
    ("【懸念点】", Some(Mark::Dispute)),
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
fn named<'a, T: Copy>(line: &'a str, names: &[(&str, T)]) -> Option<(T, &'a str)> {
    let dressed = if line.starts_with('#') { line.trim_start_matches('#').trim_start() } else { line };
    let bare = if dressed.starts_with(EMPHASIS) { dressed.trim_start_matches(EMPHASIS) } else { dressed };
    let first = bare.bytes().next()?.to_ascii_lowercase();
    names.iter().filter(|(name, _)| name.as_bytes()[0] == first).find_map(|(name, meaning)| {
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

/// The field that an unindented line starts, and the start of its value.
pub(super) fn label(line: &str) -> Option<(Field, &str)> {
    named(line, &LABELS)
}

/// The heading or consensus that an unindented line without its list mark starts, and the text after it.
pub(super) fn heading(line: &str) -> Option<(Mark, &str)> {
    named(line, &HEADINGS).map(|(mark, value)| mark.map_or((Mark::Consensus, ""), |mark| (mark, value)))
}

/// The text of a list item.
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

/// Whether a value says that there is nothing, or is the template left unfilled.
pub(super) fn is_nothing(value: &str) -> bool {
    let word = value.trim_matches(|c: char| {
        c.is_whitespace() || c.is_ascii_punctuation() || matches!(c, '。' | '（' | '）' | '—' | '…')
    });
    matches!(word, "" | "なし" | "無し" | "特になし" | "要約")
        || word.eq_ignore_ascii_case("none")
        || word.eq_ignore_ascii_case("n/a")
}

/// Reads `0.8` or `80%`.
pub(super) fn confidence(value: &str) -> Option<f64> {
    let value = value.trim().trim_matches(['*', '`']);
    let (number, whole) = value.strip_suffix(['%', '％']).map_or((value, 1.0), |percent| (percent.trim_end(), 100.0));
    number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.').then_some(())?;
    Some(number.parse::<f64>().ok()? / whole).filter(|confidence| *confidence <= 1.0)
}
