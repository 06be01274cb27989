//! Each host's adapter, by the list in `reports/host.rs`.

use super::adapter::Adapter;
use crate::agents::reports::Host;

macro_rules! declare_adapters {
    ($($(#[doc = $doc:literal])* $variant:ident = $name:literal $(in $module:ident: $file:literal)?,)*) => {
        $($(#[path = $file] pub(super) mod $module;)?)*

        impl Host {
            /// Returns the host's adapter. A custom host has no adapter.
            pub(crate) fn adapter(self) -> Option<&'static dyn Adapter> {
                match self {
                    $(Self::$variant => declare_adapters!(@adapter $variant $($module)?),)*
                }
            }
        }
    };
    (@adapter $variant:ident $module:ident) => {
        Some(&$module::$variant)
    };
    (@adapter $variant:ident) => {
        None
    };
}

crate::agents::reports::with_all_hosts!(declare_adapters);
