//! Everything that reads JSON: messages, the log, the saved board, settings and heartbeats.
#![no_main]

use mow_core::{
    Board, Config, Dashboard, Event, Message, TimeZone, Timestamp,
    board::Log,
    dashboard::{Heartbeat, Sources},
    json::Json,
    message::{Strictness, validate},
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, now) = (&*mow_core::text::decode(bytes), Timestamp::UNIX_EPOCH);
    let message = Message::parse_with(text, Strictness::Lenient);
    assert_eq!(validate(text, Strictness::Lenient).kind().is_ok(), message.is_ok());
    let value = Json::parse(text).unwrap_or_default();
    // A line that starts with a brace takes a quicker way, which must give the same event.
    if text.starts_with('{') {
        assert_eq!(Event::parse(text).ok(), Event::parse(&format!(" {text}")).ok());
    }

    let (mut events, _) = Log::new(text).read(Event::parse);
    events.extend(message.map(|message| message.to_event(now)));
    let mut board = Board::from_json(&value).unwrap_or_default();
    board.replay(&events);
    let saved = board.to_json().to_string();
    assert_eq!(Board::from_json(&Json::parse(&saved).unwrap()).unwrap().to_json().to_string(), saved);

    let sources = Sources::new(board, events).with_heartbeats(Heartbeat::all_in(&value, now)).with_config(Config::parse(text).0);
    mow_fuzz::assert_fit(&mow_render::dashboard(&Dashboard::new(sources, now), &TimeZone::UTC, 61), 61);
});
