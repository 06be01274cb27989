//! Makes each Rust snippet of the released docs a doctest.
#![cfg(doctest)]
#![doc = include_str!("../snippets.md")]
