//! Files that only their user may read, and that several processes change at once.

mod open_file;
pub(crate) mod private;
mod record;

pub(crate) use open_file::{LOCK_TIMEOUT, OpenFile};
pub(crate) use record::{OpenRecord, Record};
