//! A member's output, whole and in chunks, and the same bytes as a run file and a feed.
#![no_main]

use mow_core::{
    Timestamp,
    discussion::{MemberSpec, Stream, Team, Update},
};
use mow_render::clean_output;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let streamed = |size: usize| {
        let mut team =
            Team::new("", ["me", "build", "é", "設計"].map(MemberSpec::new)).unwrap().with_cleaner(clean_output);
        bytes.chunks(size).for_each(|chunk| assert!(team.apply(Update::Chunk("me", Stream::Stdout, chunk), NOW)));
        team
    };
    let mut team = streamed(usize::MAX);
    assert_eq!(streamed(1 + bytes.len() % 7).to_json(), team.to_json());

    let text = String::from_utf8_lossy(bytes);
    team.apply(Update::Discussion("me", &text), NOW);
    let mut fed = Team::default();
    text.lines().for_each(|line| drop(fed.feed(line, NOW)));
    for team in [team, fed].into_iter().chain(Team::from_run(&text, clean_output)) {
        mow_fuzz::assert_fit(&mow_render::discussion(&team, 21), 21);
    }
});
