//! The terminals of editors. Each window runs `mow editor`, which answers questions on a socket in a private folder.

mod socket;
mod window;
mod windows;

pub use window::{EditorListener, EditorQuestion, EditorWindow};
pub(crate) use windows::Editors;
pub(super) use windows::Windows;
