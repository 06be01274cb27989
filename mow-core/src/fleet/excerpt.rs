//! Foreign text as the board may store and show it.

use super::mask::{mask, mask_command};
use crate::text::first_chars;

/// The most characters of a request, a reply or a cause.
pub(crate) const DETAIL_CHARS: usize = 300;
/// The most characters of an id or a name.
pub(crate) const NAME_CHARS: usize = 128;

/// The start of `text`: masked, on one line, and short.
pub(crate) fn detail(text: &str) -> String {
    first_chars(&one_line(&mask(start(text))), DETAIL_CHARS).to_owned()
}

/// The start of a shell command: masked, on one line, and short. A line break still shows, since it ends a command.
pub(crate) fn command(text: &str) -> String {
    first_chars(&whole_command(text), DETAIL_CHARS).to_owned()
}

/// [`command`], before its cut.
pub(super) fn whole_command(text: &str) -> String {
    let masked = mask_command(start(text)).replace("\\\n", " ");
    masked.lines().map(one_line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ⏎ ")
}

/// More is masked than is kept, so that the cut cannot leave half of a secret unrecognized.
fn start(text: &str) -> &str {
    first_chars(text.trim_start(), 8 * DETAIL_CHARS)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An id or a name, cut short.
pub(crate) fn name(text: &str) -> String {
    first_chars(text.trim(), NAME_CHARS).to_owned()
}
