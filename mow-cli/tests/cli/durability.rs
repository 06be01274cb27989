//! Nothing acknowledged is lost: many writers, kills, a full disk, damage, a stuck lock.

use std::{
    collections::BTreeSet,
    fs,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Instant,
};

use serde_json::Value;

use crate::sandbox::{EVENTS, MOW, Ran, STATE, Sandbox, finish, words};

const CHAT: &str = ".planning/chat-logs/a-to-b.ndjson";

/// One field of each line. It fails on a torn line.
fn column(sandbox: &Sandbox, path: &str, key: &str) -> Vec<String> {
    sandbox
        .read(path)
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()[key].as_str().unwrap().to_owned())
        .collect()
}

/// A project whose one pin is older than its log.
fn with_old_pin() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add("error", "1", "first");
    sandbox.add("input_needed", "99", "old");
    sandbox.add("note", "1", "filler");
    sandbox.run("dashboard event prune --keep 1").ok();
    sandbox
}

#[test]
fn sixteen_writers_lose_nothing_while_others_render_and_prune() {
    let (sandbox, done) = (&with_old_pin(), &AtomicBool::new(false));
    let mut acknowledged: Vec<(String, String)> = thread::scope(|scope| {
        let until_done = |work: fn(&Sandbox)| {
            scope.spawn(move || {
                while !done.load(Ordering::Relaxed) {
                    work(sandbox);
                }
            })
        };
        until_done(|sandbox| assert!(sandbox.run("dashboard render").ok().contains("old")));
        until_done(|sandbox| drop(sandbox.run("dashboard event prune --keep 20").ok()));
        until_done(|sandbox| drop(sandbox.run("chat-log prune --from x --to y --keep 1").ok()));
        let write = move |writer: usize| {
            let step = |step| {
                let id = format!("{}.{step}", writer + 100);
                sandbox.run(&format!("chat-log append --from a --to b --msg {id}")).ok();
                let event =
                    sandbox.run(&format!("dashboard event add --type input_needed --phase {id} --detail {id}")).json();
                (event["ts"].as_str().unwrap().to_owned(), id)
            };
            (0..12).map(step).collect::<Vec<_>>()
        };
        let writers: Vec<_> = (0..16).map(|writer| scope.spawn(move || write(writer))).collect();
        let results: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        done.store(true, Ordering::Relaxed);
        results.into_iter().flat_map(Result::unwrap).collect()
    });

    let ids: BTreeSet<_> = acknowledged.iter().map(|(_, id)| id.clone()).collect();
    assert_eq!(BTreeSet::from_iter(sandbox.pins().split_off(1)), ids);
    assert_eq!(BTreeSet::from_iter(column(sandbox, CHAT, "msg")), ids);
    // The pins are in the order of their events, so the log must be their tail, with the latest times.
    let logged = column(sandbox, EVENTS, "detail");
    assert!(logged.len() >= 20 && sandbox.pins().ends_with(&logged));
    acknowledged.sort();
    assert!(acknowledged.into_iter().map(|(ts, _)| ts).collect::<Vec<_>>().ends_with(&column(sandbox, EVENTS, "ts")));
}

#[test]
fn a_chat_prune_never_drops_a_line_that_is_appended_beside_it() {
    let sandbox = &Sandbox::new();
    // Another pair shares this file, and its prunes rewrite it.
    thread::scope(|scope| {
        for writer in 0..8 {
            scope.spawn(move || {
                for _ in 0..10 {
                    let pair = if writer % 2 == 0 { "--from a --to b-to-c" } else { "--from a-to-b --to c" };
                    sandbox.run(&format!("chat-log append {pair} --msg x")).ok();
                    sandbox.run("chat-log prune --from a-to-b --to c --keep 0").ok();
                }
            });
        }
    });
    assert_eq!(column(sandbox, ".planning/chat-logs/a-to-b-to-c.ndjson", "from"), ["a"; 40]);
}

#[test]
fn a_writer_killed_at_any_instant_loses_nothing_acknowledged() {
    let sandbox = with_old_pin().in_git();
    let started = Instant::now();
    sandbox.add("note", "1", "timing");
    let mut reach = started.elapsed();
    let (mut pins, mut chats, mut killed) = (vec!["old".to_owned()], Vec::new(), 0);
    let mut random = 7_u64;
    for round in 100..400 {
        let line = match round % 3 {
            0 => format!("dashboard event add --type error --phase {round} --detail {round}"),
            1 => "dashboard event prune --keep 0".to_owned(),
            _ => format!("chat-log append --from a --to b --msg {round}"),
        };
        let mut child = sandbox.command(&line).stdout(Stdio::null()).spawn().unwrap();
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        thread::sleep(reach.mul_f64((random >> 40) as f64 / f64::from(1 << 24)));
        child.kill().unwrap();
        let code = child.wait().unwrap().code();
        // The delay follows the machine's speed, so that about half of the runs are killed.
        reach = reach.mul_f64(if code.is_none() { 1.05 } else { 0.95 });
        match (code, round % 3) {
            (None, _) => killed += 1,
            (Some(0), 0) => pins.push(round.to_string()),
            (Some(0), 2) => chats.push(round.to_string()),
            (code, _) => assert_eq!(code, Some(0)),
        }
        let present = sandbox.run("dashboard state --raw").ok();
        assert!(pins.iter().all(|pin| present.contains(&format!("\"detail\":\"{pin}\""))), "after round {round}");
    }
    assert!(killed > 30 && pins.len() > 10, "{killed} killed, {} pins", pins.len());
    let logged = column(&sandbox, CHAT, "msg");
    assert!(chats.iter().all(|chat| logged.contains(chat)));
    sandbox.add("note", "1", "still works");
    let status = sandbox.git("status --porcelain");
    assert_eq!(
        status.lines().collect::<Vec<_>>(),
        [&format!(" M {EVENTS}"), &format!(" M {STATE}"), "?? .planning/chat-logs/"]
    );
}

/// Runs a command that can grow no file past 512 bytes, as on a disk that fills in mid-write.
fn on_a_full_disk(sandbox: &Sandbox, before: &str, line: &str) -> Ran {
    finish(
        sandbox
            .program("sh")
            .args(["-c", &format!("{before} ulimit -c 0; ulimit -f 1; exec \"$0\" \"$@\""), MOW])
            .args(words(line)),
        "",
    )
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_files_whole() {
    let (sandbox, long) = (with_old_pin(), "é".repeat(500));
    sandbox.run("chat-log append --from a --to b --msg kept").ok();
    let files = || [EVENTS, STATE, CHAT].map(|path| sandbox.read(path));
    let before = files();
    for line in [
        format!("dashboard event add --type error --phase 2 --detail {long}"),
        format!("chat-log append --from a --to b --msg {long}"),
    ] {
        on_a_full_disk(&sandbox, "trap '' XFSZ;", &line).fails_with("ndjson: File too large");
        assert_eq!(files(), before);
    }
    // This event fits in the log, but the state that holds it does not fit.
    let line = format!("dashboard event add --type error --phase 2 --detail {}", "x".repeat(200));
    on_a_full_disk(&sandbox, "trap '' XFSZ;", &line).fails_with("File too large");
    assert_eq!(sandbox.read(STATE), before[1]);
    sandbox.add("error", "3", "next");
    assert_eq!(sandbox.pins(), ["old", &"x".repeat(200), "next"]);
}

#[test]
fn a_torn_last_line_never_swallows_the_next() {
    let sandbox = with_old_pin();
    // The signal kills each writer in the middle of its line.
    for line in ["dashboard event add --type note --detail", "chat-log append --from a --to b --msg"] {
        assert_eq!(on_a_full_disk(&sandbox, "", &format!("{line} {}", "é".repeat(500))).code, None);
    }
    assert_eq!(sandbox.run("dashboard render --raw").json()["events"], 1);
    sandbox.add("error", "3", "next");
    sandbox.run("chat-log append --from a --to b --msg next").ok();
    let (render, chat) = (sandbox.run("dashboard render --raw"), sandbox.run("chat-log read --from a --to b"));
    assert!(render.out.contains("\"events\":2") && render.err.contains("ndjson:2"), "{render:?}");
    assert!(chat.out.contains("\"next\""), "{chat:?}");
}

#[test]
fn a_read_only_folder_renders_and_refuses_writes() {
    let sandbox = with_old_pin();
    sandbox.write(STATE, "{ damaged");
    // Root may write anywhere, so it runs a copy that another user can reach.
    let binary = sandbox.home.join("mow");
    finish(sandbox.program("cp").arg(MOW).arg(&binary), "").ok();
    fs::set_permissions(&sandbox.home, fs::Permissions::from_mode(0o755)).unwrap();
    let run = |line: &str| {
        let mut command = sandbox.program(&binary);
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        finish(command.args(words(line)), "")
    };
    let chmod = |mode| finish(sandbox.program("chmod").args(["-R", mode, ".planning"]), "").ok();
    chmod("a+rX,a-w");
    let rendered = run("dashboard render");
    let refusals =
        ["dashboard event add --type note", "dashboard clear", "chat-log append --from a --to b --msg x"].map(run);
    chmod("u+w");
    assert!(
        rendered.code == Some(0) && rendered.out.contains("old") && rendered.err.contains("damaged"),
        "{rendered:?}"
    );
    refusals.into_iter().for_each(|ran| ran.fails_with("Permission denied"));
    assert_eq!(sandbox.pins(), ["old"]);
}

#[test]
fn a_damaged_state_is_kept_aside_named_and_rebuilt_with_its_old_pins() {
    for (damage, line) in [
        ("", "dashboard render"),
        ("{\"pinned\": [{", "dashboard event add --type ack"),
        ("{\"pinned\": 4}", "dashboard state"),
    ] {
        let sandbox = with_old_pin();
        sandbox.add("error", "2", "new");
        sandbox.write(STATE, damage);
        let ran = sandbox.run(line);
        assert!(ran.code == Some(0) && ran.err.contains("dashboard-state.json: damaged"), "{ran:?}");
        assert_eq!(fs::read_to_string(ran.err.trim_end().rsplit(' ').next().unwrap()).unwrap(), damage);
        assert!(sandbox.read(STATE).contains("\"old\""));
        assert_eq!(sandbox.pins(), ["old", "new"]);
        sandbox.run("dashboard render").ok();
    }
}

#[test]
fn a_deleted_state_is_rebuilt_but_a_board_that_mow_tools_cleared_stays_clear() {
    let sandbox = with_old_pin();
    fs::remove_file(sandbox.path(STATE)).unwrap();
    assert_eq!(sandbox.pins(), ["old"]);
    sandbox.write(EVENTS, "{\"type\":\"note\"}\n");
    assert_eq!(sandbox.pins(), [""; 0]);
}

#[test]
fn an_event_that_reached_only_the_log_still_pins() {
    let sandbox = with_old_pin();
    sandbox.append(EVENTS, "{\"type\":\"input_needed\",\"phase\":7,\"detail\":\"beside us\",\"ts\":\"?\"}\n");
    assert_eq!(sandbox.pins(), ["old", "beside us"]);
    sandbox.run("dashboard event prune --keep 0").ok();
    assert_eq!(sandbox.pins(), ["old", "beside us"]);
}

#[test]
fn a_stuck_lock_is_an_error_for_writers_and_nothing_to_readers() {
    let sandbox = with_old_pin();
    let lock = fs::File::open(sandbox.path(".planning/.mow/lock")).unwrap();
    lock.lock().unwrap();
    assert!(sandbox.run("dashboard render").ok().contains("old"));
    sandbox.run("dashboard event add --type note").fails_with("lock: another process has held it");
    lock.unlock().unwrap();
    sandbox.add("note", "1", "free again");
}

#[test]
fn input_past_a_limit_is_refused_and_changes_nothing() {
    let sandbox = with_old_pin();
    let before = sandbox.read(EVENTS);
    // Each of these characters takes six bytes in JSON.
    sandbox
        .run(&format!("dashboard event add --type note --detail {}", "\x01".repeat(50_000)))
        .fails_with("limit of 262144");
    assert_eq!(sandbox.read(EVENTS), before);
    fs::File::options().write(true).open(sandbox.path(EVENTS)).unwrap().set_len(65 << 20).unwrap();
    sandbox.run("dashboard event add --type note").fails_with("limit of 67108864");
    assert!(sandbox.run("dashboard render").out.contains("old"));
}

#[test]
fn a_link_in_the_project_never_gets_another_file_written() {
    let sandbox = Sandbox::new();
    sandbox.write("../own", "mine\n");
    fs::create_dir(sandbox.path(".planning/.mow")).unwrap();
    for path in [EVENTS, ".planning/.mow/replace.tmp", ".planning/.mow/agents.json"] {
        std::os::unix::fs::symlink(sandbox.path("../own"), sandbox.path(path)).unwrap();
    }
    sandbox.run("dashboard event add --type note").fails_with("symbolic link");
    finish(&mut sandbox.command("hook"), r#"{"hook_event_name":"UserPromptSubmit"}"#).ok();
    assert_eq!(sandbox.read("../own"), "mine\n");
}
