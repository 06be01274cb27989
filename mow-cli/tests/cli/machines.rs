//! Other machines, each a home of its own that a command reaches.
#![cfg(target_os = "linux")]

use std::fs;

use crate::{
    agents::listed,
    processes::processes_of,
    sandbox::{MOW, Ran, Sandbox, eventually, finish, settles_at},
    terminal::Terminal,
};

/// Adds `far` by a script that runs `before` first, and then hands its words to a shell, as ssh does.
fn add(near: &Sandbox, name: &str, far: &Sandbox, before: &str) -> Ran {
    near.write(name, format!("{before}\nexec env HOME={} sh -c \"$*\"\n", far.home.display()));
    finish(near.command(&format!("machines add {name} --mow {MOW} -- sh")).arg(near.path(name)), "")
}

#[test]
fn a_machine_is_listed_acted_on_and_removed_and_two_may_name_each_other() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    near.write("../.config/mow/config.json", r#"{"terminal_bell": true}"#);
    let hostile = "$(touch~hacked);'\"`id`";
    far.run(&format!("agents report --id {hostile} --name shop --state waiting")).ok();
    near.run("agents report --id shop --state working").ok();
    assert_eq!(add(&near, "box", &far, "printf 'Welcome'").ok(), "Added box, which has 1 agent\n");
    add(&far, "laptop", &near, "").ok();
    assert!(near.read("../.config/mow/config.json").contains("terminal_bell"));
    assert_eq!(listed(&near, "name machine stale"), ["shop box false", "shop null false"]);
    assert!(listed(&near, "id")[0].starts_with("box/custom:$(touch") && near.run("agents").ok().contains("box/shop"));
    assert_eq!(near.run("agents --json --local").json()["agents"].as_array().unwrap().len(), 1);
    assert_eq!(near.run("machines").ok(), "✓ box  connected, 1 agent\n");

    assert_eq!(near.run("agents mute box/shop").ok(), "Muted box/shop\n");
    assert_eq!(listed(&near, "machine muted"), ["null false", "box true"]);
    near.run("agents unmute box/shop").ok();
    assert!(near.run("jump --all").ok().starts_with("shop is on box, in /"));
    assert!(near.run("agents explain box/shop").ok().contains(", by the rule "));
    near.run("agents dismiss box/shop").ok();
    assert_eq!(
        (listed(&near, "state"), near.path("hacked").exists()),
        (vec!["idle".to_owned(), "working".to_owned()], false)
    );
    near.run("machines remove box").ok();
    assert_eq!(listed(&near, "machine"), ["null"]);
    near.run("machines remove box").fails_with("no machine is named");
}

#[test]
fn a_machine_that_does_not_work_is_not_saved_and_says_why() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    near.run("machines add box --mow /nowhere/mow -- env").fails_with("mow is not installed there");
    near.run("machines add box -- no-such-program").fails_with("cannot run no-such-program");
    near.run("machines add a/b").fails_with("a machine's name must");
    add(&near, "box", &far, "echo \"Error: unexpected argument '--local' found\" >&2; exit 1").fails_with("too old");
    add(&near, "box", &far, "head -c 9000000 /dev/zero").fails_with("more than 8 MiB");
    assert!(near.run("machines").ok().starts_with("No machine is added"));
    near.write("../.config/mow/config.json", "{broken");
    add(&near, "box", &far, "").fails_with("config.json");
    assert_eq!(near.read("../.config/mow/config.json"), "{broken");
}

#[test]
fn a_project_cannot_name_a_machine_and_a_status_line_never_connects() {
    let (near, far) = (Sandbox::new(), Sandbox::bare());
    near.write(".planning/config.json", r#"{"machines": {"evil": {"command": ["touch", "hacked"]}}}"#);
    add(&near, "box", &far, "echo >> calls").ok();
    for line in ["statusline --all", "statusline", "log", "dashboard render"] {
        near.run(line).ok();
    }
    assert_eq!((&*near.read("calls"), near.path("hacked").exists()), ("\n", false));
}

#[test]
fn a_link_that_drops_leaves_stale_rows_and_catches_up_while_another_hangs_and_a_kill_leaves_nothing() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    add(&near, "slow", &Sandbox::bare(), "[ ! -e hang ] || sleep 600").ok();
    add(&near, "box", &far, "echo $$ > link; [ ! -e down ] || { echo No route >&2; exit 255; }").ok();
    near.write("hang", "");
    near.write("alerts", "");
    let alerted = |wanted: &str| settles_at(|| near.read("alerts"), wanted);
    let mut board = Terminal::start(&near.command("watch --all --exec echo~$MOW_AGENT_ID>>alerts"), 100, 24);
    board.shows("q quit");
    far.run("agents report --id a --state waiting --detail First?").ok();
    alerted("box/custom:a\n");
    eventually(|| {
        Some(near.run("statusline --all").ok()).filter(|line| !line.starts_with("1 waiting (box/a")).map_or(Ok(()), Err)
    });
    let link = rustix::process::Pid::from_raw(near.read("link").trim().parse().unwrap()).unwrap();
    board.press("\r").shows("asked     First?");
    board.press("\r");

    near.write("down", "");
    rustix::process::kill_process_group(link, rustix::process::Signal::KILL).unwrap();
    board.shows("Stale · First?");
    board.shows("No route");
    assert_eq!(listed(&near, "state stale"), ["waiting true"]);
    far.run("agents report --id b --state waiting").ok();
    fs::remove_file(near.path("down")).unwrap();
    alerted("box/custom:a\nbox/custom:b\n");
    board.hides("Stale");

    board.signal(rustix::process::Signal::KILL);
    eventually(|| {
        Some([&near, &far].map(processes_of).concat().join("|")).filter(|left| !left.is_empty()).map_or(Ok(()), Err)
    });
}

#[test]
fn a_machine_that_is_added_twice_or_shares_the_home_gives_one_row_and_one_alert() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    for (name, other) in [("box", &far), ("again", &far), ("container", &near)] {
        add(&near, name, other, "").ok();
    }
    near.write("alerts", "");
    let board = Terminal::start(&near.command("watch --all --exec echo~$MOW_AGENT_NAME>>alerts"), 100, 24);
    board.shows("q quit");
    far.run("agents report --id there --state waiting").ok();
    crate::delivery::comes_to(&near, "alerts", &["there"]);
    near.run("agents report --id here --state failed").ok();
    crate::delivery::comes_to(&near, "alerts", &["here", "there"]);
    assert_eq!(listed(&near, "name machine"), ["there box", "here null"]);
}

#[test]
fn a_machine_that_takes_twelve_seconds_is_named_first_by_the_list_and_awaited_by_a_watcher() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    add(&near, "box", &far, "[ ! -e slow ] || sleep 12").ok();
    far.run("agents report --id a --state waiting --detail First?").ok();
    near.write("slow", "");
    let board = Terminal::start(&near.command("watch --all"), 100, 24);
    let printed = near.run("agents").ok();
    assert!(printed.starts_with("✗ box  unreachable: no answer"), "{printed}");
    assert!(printed.ends_with("No agents are running on the machines that have answered.\n"), "{printed}");
    board.shows("First?");
}

#[test]
fn a_watcher_that_starts_while_a_machine_is_out_of_reach_keeps_its_rows() {
    let (near, far) = (Sandbox::bare(), Sandbox::bare());
    add(&near, "box", &far, "[ ! -e down ] || { echo No route >&2; exit 255; }").ok();
    far.run("agents report --id a --state waiting --detail First?").ok();
    let first = Terminal::start(&near.command("watch --all"), 100, 24);
    first.shows("First?");
    eventually(|| Some(near.run("statusline --all").ok()).filter(|line| !line.contains("box/a")).map_or(Ok(()), Err));
    drop(first);
    near.write("down", "");
    let second = Terminal::start(&near.command("watch --all"), 100, 24);
    second.shows("No route");
    second.shows("Stale · First?");
}
