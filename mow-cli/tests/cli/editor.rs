//! `mow editor`, with the test in the place of an editor's extension. `host-tests/editor.test.mjs` has a real editor.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::fs::PermissionsExt,
    process::{Child, ChildStdin, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    sandbox::{MOW, Sandbox, settles_at},
    terminal::Terminal,
};

struct Side {
    input: ChildStdin,
    state: Value,
    is_hung: bool,
    summary: String,
    /// Its alerts, and the terminals that it was asked to show.
    events: Vec<String>,
}

impl Side {
    fn tell(&mut self, answers: &Value) {
        self.state["answers"] = answers.clone();
        let _ = writeln!(self.input, "{}", self.state);
    }

    fn hear(&mut self, line: &Value) {
        match line["type"].as_str().unwrap() {
            "board" => self.summary = line["summary"].as_str().unwrap().to_owned(),
            "alert" => self.events.push(line["headline"].as_str().unwrap().to_owned()),
            _ if self.is_hung => {}
            "show" => {
                self.events.push(format!("show {}", line["terminal"]));
                self.state["front"] = line["terminal"].clone();
                self.tell(&line["id"]);
            }
            _ => self.tell(&line["id"]),
        }
    }
}

struct Window(Child, Arc<Mutex<Side>>);

impl Window {
    fn open(sandbox: &Sandbox, terminals: &[u32], focused: bool) -> Self {
        let mut child = sandbox
            .command("editor")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (input, state) = (child.stdin.take().unwrap(), json!({"terminals": terminals}));
        let side =
            Arc::new(Mutex::new(Side { input, state, is_hung: false, summary: String::new(), events: Vec::new() }));
        let (output, reader) = (BufReader::new(child.stdout.take().unwrap()), side.clone());
        thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                reader.lock().unwrap().hear(&serde_json::from_str(&line).unwrap());
            }
        });
        let window = Self(child, side);
        writeln!(window.1.lock().unwrap().input, "no JSON").unwrap();
        window.set("focused", focused.into());
        settles_at(|| window.1.lock().unwrap().summary.is_empty(), false);
        window
    }

    fn set(&self, key: &str, value: Value) {
        let mut side = self.1.lock().unwrap();
        side.state[key] = value;
        side.tell(&Value::Null);
    }

    /// Checks that exactly these events have come since the last check.
    #[track_caller]
    fn has(&self, wanted: &[&str]) {
        settles_at(|| self.1.lock().unwrap().events.len() >= wanted.len(), true);
        thread::sleep(Duration::from_millis(900));
        assert_eq!(std::mem::take(&mut self.1.lock().unwrap().events), wanted);
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// A terminal whose shell runs an agent, and that shell's id.
fn terminal(sandbox: &Sandbox, name: &str) -> (Terminal, u32) {
    let script = format!(
        "echo $$ > {name}; sh -c '{MOW} agents report --id {name} --state working --pid $$; echo ready; cat'; :"
    );
    let terminal = Terminal::start(sandbox.program("sh").args(["-c", &script]), 80, 24);
    terminal.shows("ready");
    (terminal, sandbox.read(name).trim().parse().unwrap())
}

#[test]
fn a_jump_reaches_the_right_window_and_one_key_walks_the_queue() {
    let sandbox = Sandbox::bare();
    let [(_a, a), (_b, b), (_c, c), (_d, d)] = ["a", "b", "c", "d"].map(|name| terminal(&sandbox, name));
    for name in ["a", "b", "c"] {
        sandbox.run(&format!("agents report --id {name} --state waiting")).ok();
    }
    let (one, other) = (Window::open(&sandbox, &[a, b, c], true), Window::open(&sandbox, &[d], false));
    assert_eq!(one.1.lock().unwrap().summary, "3 waiting, 1 working");
    for line in ["jump --all", "jump --all", "jump --all", "jump --all"] {
        assert_eq!(sandbox.run(line).ok(), "");
    }
    one.has(&[a, b, c, a].map(|shell| format!("show {shell}")).each_ref().map(String::as_str));
    sandbox.run("agents report --id d --state idle").ok();
    assert!(sandbox.run("jump d").ok().contains("which mow cannot raise"));
    assert!(crate::agents::listed(&sandbox, "name unread").contains(&"d true".to_owned()));
    one.has(&["d has ended its turn"]);
    other.has(&[&format!("show {d}")]);

    let folder = sandbox.home.join(".local/state/mow/editors");
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    one.1.lock().unwrap().is_hung = true;
    drop(other);
    assert!(
        ["a", "d"].iter().all(|name| sandbox.run(&format!("jump {name}")).ok().starts_with(&format!("{name} is in ")))
    );
}

#[test]
fn an_alert_shows_once_where_the_focus_is_and_only_typing_reads_the_terminal_in_front() {
    let sandbox = Sandbox::bare();
    let (mut terminal, shell) = terminal(&sandbox, "a");
    let (one, other) = (Window::open(&sandbox, &[shell], true), Window::open(&sandbox, &[], false));
    let turn = |state: &str| {
        sandbox.run("agents report --id a --state working").ok();
        sandbox.run(&format!("agents report --id a --state {state}")).ok();
    };
    let is_unread = || sandbox.run("agents --json").json()["agents"][0]["unread"] == true;
    one.set("front", shell.into());
    turn("idle");
    settles_at(is_unread, true);
    let is_unread_after_a_key = || {
        terminal.press("\r");
        if is_unread() { Err("it is unread".to_owned()) } else { Ok(()) }
    };
    crate::sandbox::eventually(is_unread_after_a_key);
    one.has(&[]);

    one.set("left", mow_core::Timestamp::now().as_millisecond().into());
    turn("failed");
    one.has(&["a has failed"]);
    other.has(&[]);

    // With no window in focus, the alert waits for the first that gets it.
    one.set("left", Value::Null);
    one.set("focused", false.into());
    turn("waiting");
    one.has(&[]);
    other.set("focused", true.into());
    other.has(&["a needs input"]);

    // A window that has lost its connection still believes that it has the focus.
    one.set("focused", true.into());
    one.has(&[]);
    one.1.lock().unwrap().is_hung = true;
    turn("idle");
    other.has(&["a has ended its turn"]);
    one.has(&[]);
    assert!(is_unread());
}
