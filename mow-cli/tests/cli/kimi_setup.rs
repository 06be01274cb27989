//! Set-up never risks the person's own hooks in Kimi Code, where one unknown event turns them all off.

use crate::{
    delivery::stand_in,
    sandbox::{Sandbox, finish},
};

const FILE: &str = "../.kimi-code/config.toml";

#[test]
fn only_a_version_that_has_every_event_gets_the_hooks_and_undo_gives_the_bytes_back() {
    let sandbox = Sandbox::bare();
    let own = "\u{feff}# Mine\r\n[[hooks]]\r\nevent = \"Stop\"\r\ncommand = \"say done\"";
    sandbox.write(FILE, own);
    let set_up = |version: &str| {
        let path = stand_in(&sandbox, "kimi", version);
        finish(sandbox.command("setup --write --user --host kimi").env("PATH", path), "")
    };
    for (version, doubt) in [("echo 1.49.0", "is older than 2.1.0"), ("exit 1", "does not show")] {
        let ran = set_up(version);
        assert!(ran.code == Some(1) && ran.err.contains(doubt), "{ran:?}");
        assert_eq!(sandbox.read(FILE), own);
    }
    set_up("echo 2.1.0").ok();
    assert!(sandbox.read(FILE).starts_with(own) && !sandbox.read(FILE).contains("SubagentStart"));
    sandbox.run("setup --undo --user --host kimi").ok();
    assert_eq!(sandbox.read(FILE), own);
}
