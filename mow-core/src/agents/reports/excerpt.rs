//! An agent's text as the board may store and show it: masked, on one line, and short. A `…` shows each cut.

use super::markdown::{first_sentence, without_markdown};
use crate::{
    marks::{reveal, reveal_in_command, trim_blanks},
    mask::{mask, mask_command},
    text::{GAP, both_ends, first_chars, last_chars, shorten},
};

/// The most characters of a request, a reply or a cause.
pub(crate) const DETAIL_CHARS: usize = 300;
/// The most characters of a failure's whole cause. It is kept in the session's own file, which every list reads.
const CAUSE_CHARS: usize = 16_000;
/// The most characters of an id or a name.
pub(crate) const NAME_CHARS: usize = 128;
/// What is kept of each end of a longer request. That leaves room for its tool's name, since an earlier release
/// at the near end of a link cuts the whole at [`DETAIL_CHARS`].
const START_CHARS: usize = 160;
const END_CHARS: usize = 110;
/// A request is masked whole up to this size, since what announces a secret near its end may stand far before that.
const MASKED_BYTES: usize = 32 * 1024;

/// Returns the start of a reply, a prompt or a cause.
pub(crate) fn detail(text: &str) -> String {
    // More is masked than is kept, so that the cut cannot leave half of a secret unrecognized.
    let text = text.trim();
    let start = first_chars(text, 8 * DETAIL_CHARS);
    let mut line = one_line(&mask(start));
    if start.len() < text.len() {
        line.push('…');
    }
    shorten(&line, DETAIL_CHARS).into_owned()
}

/// Returns all of a failure's cause, masked and with its lines. Past [`CAUSE_CHARS`], a `…` ends it.
pub(crate) fn whole_cause(text: &str) -> String {
    let start = first_chars(text.trim(), 2 * CAUSE_CHARS);
    let cut = if start.len() < text.trim().len() { "…" } else { "" };
    shorten(&format!("{}{cut}", mask(start).trim_end()), CAUSE_CHARS).into_owned()
}

/// Returns the line of a cause that is masked already.
pub(crate) fn line_of_cause(masked: &str) -> String {
    shorten(&one_line(masked), DETAIL_CHARS).into_owned()
}

/// Returns the start and the end of what an agent asks for, since either may be what the person must not allow.
/// Each character that would not show gets a mark.
pub(crate) fn request(text: &str) -> String {
    start_and_end(one_line(&reveal(&mask(&both_ends(text, MASKED_BYTES)))), DETAIL_CHARS)
}

/// Returns the start and the end of what a program says of itself, when it asks for nothing.
pub(crate) fn statement(text: &str) -> String {
    start_and_end(one_line(&mask(&both_ends(text, MASKED_BYTES))), DETAIL_CHARS)
}

/// Works like [`request`], but for a shell command. A line break still shows, since it ends a command.
pub(crate) fn command(text: &str) -> String {
    start_and_end(whole_command(text), DETAIL_CHARS)
}

/// Works like [`command`], but before its cut.
pub(crate) fn whole_command(text: &str) -> String {
    let masked = mask_command(&both_ends(trim_blanks(text), MASKED_BYTES)).into_owned();
    let mut shown = String::with_capacity(masked.len());
    let mut separator = "";
    for line in reveal_in_command(&masked).lines().map(one_line).filter(|line| !line.is_empty()) {
        // In a comment, a backslash does not continue the line.
        let continued = line.strip_suffix(" \\").filter(|start| !start.contains('#'));
        shown.extend([separator, continued.unwrap_or(&line)]);
        separator = if continued.is_some() { " " } else { " ⏎ " };
    }
    if separator == " " {
        shown.push_str(" \\");
    }
    shown
}

/// Text that another machine has made with the functions above. It may have gained the names of a tool and a subagent there.
pub(crate) fn relayed(text: &str) -> String {
    start_and_end(one_line(&mask(&both_ends(text, MASKED_BYTES))), DETAIL_CHARS + 2 * NAME_CHARS + 50)
}

fn start_and_end(line: String, most_chars: usize) -> String {
    if first_chars(&line, most_chars).len() == line.len() {
        return line;
    }
    [first_chars(&line, START_CHARS).trim_end(), GAP, last_chars(&line, END_CHARS).trim_start()].concat()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Works like [`detail`], but for a reply. Of several paragraphs or other blocks, it gives the first real sentence.
pub(crate) fn reply(text: &str) -> String {
    plain_reply(text, |masked| first_sentence(masked).unwrap_or_else(|| without_markdown(masked)))
}

/// Returns the start of a reply, with all its blocks in one line.
pub(crate) fn start_of_reply(text: &str) -> String {
    plain_reply(text, without_markdown)
}

/// A reply is masked before its marks go, since those may announce a secret, and afterwards too.
fn plain_reply(text: &str, to_words: fn(&str) -> String) -> String {
    // Two masks would read as emphasis, so a character for private use stands in for each.
    const STAND_IN: &str = "\u{e000}";
    let text = text.trim();
    let start = first_chars(text, 8 * DETAIL_CHARS);
    let (masked, cut) = (mask(start), if start.len() < text.len() { "…" } else { "" });
    let masked = if masked == start { masked } else { masked.replace("***", STAND_IN).into() };
    let words = to_words(&masked).replace(STAND_IN, "***");
    detail(&if words.ends_with('…') { words } else { words + cut })
}

/// Returns a name, a title or a task.
pub(crate) fn name(text: &str) -> String {
    shorten(text.trim(), NAME_CHARS).into_owned()
}

/// Returns an id. Stored files are named after it, so its cut must stay as it is, with no mark.
pub(crate) fn id(text: &str) -> String {
    first_chars(text.trim(), NAME_CHARS).to_owned()
}
