//! The list of hosts. A new host is a file in `hosts/`, and one line at the end of the list.

/// Hands the list to the macro `$declare`. A line reads `Variant = "name" in module: "file"`.
///
/// [`Host`] is declared from it here, and each host's adapter in `hosts/registry.rs`.
macro_rules! with_all_hosts {
    ($declare:ident) => {
        $declare! {
            Claude = "claude" in claude: "claude/mod.rs",
            Codex = "codex" in codex: "codex/mod.rs",
            Gemini = "gemini" in gemini: "gemini.rs",
            OpenCode = "opencode" in opencode: "opencode.rs",
            Pi = "pi" in pi: "pi.rs",
            /// Any other program, which [states](crate::fleet::Report::custom) where it stands.
            Custom = "custom",
            Copilot = "copilot" in copilot: "copilot.rs",
            Qwen = "qwen" in qwen: "qwen.rs",
            Kilo = "kilo" in kilo: "kilo.rs",
            Grok = "grok" in grok: "grok.rs",
            Kimi = "kimi" in kimi: "kimi.rs",
            /// It is oh-my-pi.
            Omp = "omp" in omp: "omp.rs",
            Cline = "cline" in cline: "cline.rs",
        }
    };
}
pub(crate) use with_all_hosts;

macro_rules! declare_host {
    ($($(#[doc = $doc:literal])* $variant:ident = $name:literal $(in $module:ident: $file:literal)?,)*) => {
        /// The program that runs an agent.
        ///
        /// ```
        /// use mow_core::fleet::Host;
        ///
        /// let host: Host = "codex".parse()?;
        /// assert_eq!(host.title(), "Codex");
        /// assert!(Host::HOOKABLE.contains(&host) && !Host::HOOKABLE.contains(&Host::Custom));
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Host {
            $(#[doc = concat!("`", $name, "`.")] $(#[doc = $doc])* #[strum(serialize = $name)] $variant,)*
        }

        impl Host {
            /// The hosts that mow can hook.
            pub const HOOKABLE: &[Self] = &[$($(declare_host!(@hookable $variant $module),)?)*];
        }
    };
    (@hookable $variant:ident $module:ident) => {
        Self::$variant
    };
}

with_all_hosts!(declare_host);
crate::words::parse_as_word!(Host, "the host");

impl Host {
    /// The host that a command means when it names none.
    #[doc(hidden)]
    pub const DEFAULT: Self = Self::HOOKABLE[0];

    /// Returns whether the host stands for a program that reports by itself, and not through hooks.
    pub(crate) fn is_custom(self) -> bool {
        self == Self::Custom
    }
}
