//! Another machine's stream: whatever it sends, its agents stay its own, and no alert or view panics.
#![no_main]

use mow_core::{Fleet, Timestamp, alerts::Alerts, machines::Remote};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let now = Timestamp::from_second(1_771_581_600).unwrap();
    let (mut remote, mut alerts) = (Remote::new("box"), Alerts::new().catching_up().with_limits());
    for line in text.lines() {
        remote.read_line(line, now);
        let fleet = Fleet::new([], now).with_remotes([&remote]);
        assert!(fleet.agents().iter().all(|agent| agent.id().starts_with("box/")));
        alerts.of_fleet(&fleet);
        for line in mow_render::fleet(&fleet, 80) {
            assert!(line.width() <= 80 && !line.to_string().contains('\x1b'));
        }
    }
});
