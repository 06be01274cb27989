//! Makes each Rust snippet in the README and the manual a doctest.
#![cfg(doctest)]
#![doc = include_str!("../../README.md")]
#![doc = include_str!("../../docs/rust.md")]
#![doc = include_str!("../../mow-core/README.md")]
#![doc = include_str!("../../mow-render/README.md")]
