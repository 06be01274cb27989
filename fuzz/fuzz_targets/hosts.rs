//! Every host's payloads, files and settings, the masking of secrets, and the record of waits.
#![no_main]

use mow_core::{Fleet, TimeZone, Timestamp, fleet::{Host, mask}, setup::Hooks, intake::{StatusFile, StatusLine}, reviews::LastWords, waits::Ledger};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let now = Timestamp::UNIX_EPOCH;
    let _ = (mask(text), StatusFile::parse(text), StatusLine::parse(text).map(|line| line.report()));
    let _ = LastWords::parse(text).map(|words| words.records());
    let mut reports = Vec::new();
    for host in Host::HOOKABLE {
        reports.extend(text.lines().filter_map(|line| host.report(line).ok()?));
        host.read_status(text);
    }
    let hooks = Hooks::new(Host::Gemini);
    if let Ok(hooked) = hooks.add_to(text) {
        assert_eq!(hooks.add_to(&hooked).unwrap(), hooked);
        assert!(!hooks.are_in(&hooks.remove_from(&hooked).unwrap()));
    }
    let fleet = Fleet::from_reports(reports.iter().map(|report| (report, now)), now);
    mow_fuzz::assert_fit(&mow_render::fleet(&fleet, 41), 41);
    let mut ledger = Ledger::new(7, now, &TimeZone::UTC);
    ledger.read(text);
    mow_fuzz::assert_fit(&mow_render::waits(&ledger.summary(), 41), 41);
});
