//! Review trends and drift.

mod drift;
mod table;

pub use drift::drift;
pub use table::review_table;
