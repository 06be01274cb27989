//! Adds mow's hooks to a host's settings and takes them out again, leaving all else in the file as it was.
//!
//! ```
//! use mow_core::{fleet::Host, setup::Hooks};
//!
//! let own = "{\n  // mine\n  \"theme\": \"dark\"\n}\n";
//! let hooked = Hooks::new(Host::Gemini).add_to(own)?;
//! assert_eq!(Hooks::new(Host::Gemini).remove_from(&hooked)?, own);
//! # Ok::<(), mow_core::Problem>(())
//! ```

mod checks;
mod command;
mod document;
mod hooks;
mod own_settings;
mod script;
mod tables;
mod version;

pub use hooks::Hooks;
#[doc(hidden)]
pub use {
    crate::agents::hosts::{
        obstacles::{Obstacle, Settings},
        setup::Setup,
    },
    command::{LINK_FOLDER, unix_folders, usual_folders},
    own_settings::{read_settings, write_settings},
    script::ScriptAge,
};
