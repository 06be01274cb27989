//! The masking of secrets: it never panics, hides nothing more the second time, and keeps what is not literal.
#![no_main]

use mow_core::fleet::mask;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let once = mask(text);
    assert_eq!(mask(&once), once);
    // Whatever stands in a command before it, the next one shows.
    if !text.contains(['\'', '"', '`', '\\', '$', '<', '|']) {
        assert!(mask(&format!("{text} && rm -rf Documents")).ends_with(" && rm -rf Documents"));
    }
});
