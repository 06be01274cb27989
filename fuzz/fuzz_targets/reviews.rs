//! Review records, whole and a character at a time.
#![no_main]

use mow_core::{
    TimeZone,
    json::Json,
    reviews::{Calendar, ProjectReport, Report, Tally},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let calendar =
        Calendar::new("2026-04-02T00:00:00Z".parse().unwrap(), TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap());
    let reply = |pieces: &mut dyn Iterator<Item = &str>| {
        let mut tally = Tally::new(&calendar);
        pieces.for_each(|piece| tally.push(piece));
        tally.resolve();
        Report::new(vec![ProjectReport::new("id", [&tally], &calendar).into()], &calendar).to_json_text()
    };
    let whole = reply(&mut [text].into_iter());
    assert_eq!(reply(&mut text.split_inclusive(|_| true)), whole);
    Json::parse(&whole).unwrap();
});
