//! The planning files, folder names, phase ids and times.
#![no_main]

use mow_core::{
    Dashboard, TimeZone, Timestamp,
    dashboard::Sources,
    planning::{PhaseFolder, Planning},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut planning = Planning::new();
    planning.read_state(text);
    planning.read_roadmap(text);
    let names: Vec<_> = text.lines().chain(["07-VERIFICATION.md", "07-HUMAN-UAT.md"]).map(String::from).collect();
    for folder in ["07-cart", names.first().map_or("", String::as_str)] {
        PhaseFolder::scan(folder, &names, |_| Some(text.to_owned()))
            .into_iter()
            .for_each(|folder| planning.add_folder(folder));
    }
    assert!(planning.milestone().completed_phases() <= planning.milestone().total_phases());
    let now = mow_core::time::parse(text).unwrap_or(Timestamp::UNIX_EPOCH);
    let dashboard = Dashboard::new(Sources::default().with_planning(planning), now);
    mow_fuzz::assert_fit(&mow_render::dashboard(&dashboard, &TimeZone::UTC, 61), 61);
});
