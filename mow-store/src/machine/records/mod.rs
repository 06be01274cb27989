//! Files that only their user may read, and that several processes change at once.

mod open_file;
pub(super) mod private;
mod record;

pub(super) use open_file::{LOCK_TIMEOUT, OpenFile};
pub(super) use record::{OpenRecord, Record};
