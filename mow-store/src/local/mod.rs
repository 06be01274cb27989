//! The machine that this program runs on. It gives the board its answers, and decides nothing.

mod system;
#[cfg_attr(all(target_os = "linux", not(feature = "portable-processes")), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), feature = "portable-processes"), path = "portable.rs")]
mod table;
#[cfg(test)]
mod tests;
