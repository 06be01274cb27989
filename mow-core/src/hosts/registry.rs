//! Each host's adapter, by the list in `reports/host.rs`.

use super::adapter::Adapter;
use crate::reports::Host;

macro_rules! declare_adapters {
    ($($(#[doc = $doc:literal])* $variant:ident = $name:literal $(in $module:ident: $file:literal)?,)*) => {
        $($(#[path = $file] pub(super) mod $module;)?)*

        impl Host {
            /// All that mow knows of it. A custom host has no adapter.
            pub(crate) fn adapter(self) -> Option<&'static Adapter> {
                match self {
                    $(Self::$variant => None$(.or(Some(&$module::ADAPTER)))?,)*
                }
            }
        }
    };
}

crate::reports::with_all_hosts!(declare_adapters);
