//! The ids that a program may give its agents and their requests.

use crate::Problem;

const ID_CHARS: usize = 128;

pub(super) fn is_an_id(id: &str) -> bool {
    !id.trim().is_empty() && id.chars().count() <= ID_CHARS
}

pub(super) fn bad_id(what: &str) -> Problem {
    Problem::new(format!("{what} must have 1 to {ID_CHARS} characters"))
}
