//! Foreign text as the board may store and show it.

use super::mask;
use crate::text::first_chars;

/// The most characters of a request, a reply or a cause.
pub(crate) const DETAIL_CHARS: usize = 300;
/// The most characters of an id or a name.
pub(crate) const NAME_CHARS: usize = 128;

/// The start of `text`: masked, on one line, and short.
pub(crate) fn detail(text: &str) -> String {
    first_chars(&one_line(text), DETAIL_CHARS).to_owned()
}

/// The start of `text`, masked and on one line. It is longer than a detail, so that no cut falls inside a secret.
pub(super) fn one_line(text: &str) -> String {
    mask(first_chars(text.trim_start(), 8 * DETAIL_CHARS)).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An id or a name, cut short.
pub(crate) fn name(text: &str) -> String {
    first_chars(text.trim(), NAME_CHARS).to_owned()
}
