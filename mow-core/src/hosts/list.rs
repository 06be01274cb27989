//! The list of hosts. A new host is a file in this folder, and one line at the end of the list.

use super::adapter::Adapter;

/// Declares [`Host`] and each adapter's module. A line reads `Variant = "name" in module: "file"`.
macro_rules! hosts {
    ($($(#[doc = $doc:literal])* $variant:ident = $name:literal $(in $module:ident: $file:literal)?,)*) => {
        $($(#[path = $file] pub(super) mod $module;)?)*

        crate::words::words! {
            /// The program that runs an agent.
            #[derive(PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
            #[serde(rename_all = "lowercase")]
            #[non_exhaustive]
            Host("the host") {
                $(#[doc = concat!("`", $name, "`.")] $(#[doc = $doc])* $variant = $name,)*
            }
        }

        impl Host {
            /// The hosts that mow can hook.
            pub const HOOKABLE: &[Self] = &[$($(hosts!(@hookable $variant $module),)?)*];

            /// All that mow knows of it. A custom host has no adapter.
            #[doc(hidden)]
            pub fn adapter(self) -> Option<&'static Adapter> {
                match self {
                    $(Self::$variant => None$(.or(Some(&$module::ADAPTER)))?,)*
                }
            }
        }
    };
    (@hookable $variant:ident $module:ident) => {
        Self::$variant
    };
}

hosts! {
    Claude = "claude" in claude: "claude.rs",
    Codex = "codex" in codex: "codex.rs",
    Gemini = "gemini" in gemini: "gemini.rs",
    OpenCode = "opencode" in opencode: "opencode.rs",
    Pi = "pi" in pi: "pi.rs",
    /// Any other program, which [states](crate::fleet::Report::custom) where it stands.
    Custom = "custom",
    Copilot = "copilot" in copilot: "copilot.rs",
    Qwen = "qwen" in qwen: "qwen.rs",
}
