//! The command that brings a session back.

use mow_core::fleet::Host;
use serde_json::json;

use crate::real_day::Day;

fn resume(day: &Day) -> Option<String> {
    day.fleet().agents()[0].resume().map(str::to_owned)
}

#[test]
fn a_session_can_be_resumed_only_once_it_has_had_a_prompt() {
    let mut day = Day::new(Host::Claude);
    assert_eq!(resume(day.send("SessionStart", json!({"cwd": "/work/shop", "source": "startup"}))), None);
    day.send("UserPromptSubmit", json!({"prompt": "Fix the login"}));
    assert_eq!(resume(&day).unwrap(), "cd /work/shop && claude --resume s");
}

#[test]
fn a_resumed_session_can_be_resumed_again() {
    let mut day = Day::new(Host::Codex);
    day.send("SessionStart", json!({"cwd": "/work/shop", "source": "resume"}));
    assert_eq!(resume(&day).unwrap(), "cd /work/shop && codex resume s");
}

#[test]
fn a_folder_or_an_id_never_becomes_part_of_the_command() {
    let of = |cwd: &str, id: &str| {
        resume(
            Day::new(Host::Claude)
                .send("UserPromptSubmit", json!({"cwd": cwd, "session_id": id, "prompt": "Fix it all"})),
        )
    };
    assert_eq!(of("/a b; rm $x", "s").unwrap(), "cd '/a b; rm $x' && claude --resume s");
    for (cwd, id) in [("/a\nb", "s"), ("/a", "--print"), ("/a", "s; rm x")] {
        assert_eq!(of(cwd, id), None, "{cwd} {id}");
    }
}
