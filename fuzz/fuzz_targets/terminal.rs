//! Cleaning, fitting and key decoding.
#![no_main]

use mow_render::{Key, Line, Waiting, clean};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (cleaned, width) = (clean(text), text.len() % 40);
    assert!(!cleaned.contains(char::is_control));
    assert_eq!(clean(&cleaned), cleaned);
    assert_eq!(mow_fuzz::cells(&Line::new().text(text).fit(width).pad_end(width)), width);
    mow_fuzz::assert_fit(&Waiting::new(&7.into()).question(text).lines(width), width);
    assert!(Key::decode(text).len() <= text.len());
});
