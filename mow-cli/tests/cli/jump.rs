//! Getting to an agent, with real tmux servers.

use std::process::Command;

use crate::{
    sandbox::{MOW, Sandbox, eventually, finish, words},
    terminal::Terminal,
};

/// A tmux server whose socket is in the sandbox. Its first pane is `%0`.
pub struct Tmux<'a>(&'a Sandbox, &'a str);

impl<'a> Tmux<'a> {
    pub fn start(sandbox: &'a Sandbox, socket: &'a str) -> Self {
        let tmux = Self(sandbox, socket);
        tmux.run("new-session -d cat");
        tmux
    }

    pub fn command(&self) -> Command {
        let mut command = self.0.program("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.home.join(self.1));
        command
    }

    pub fn run(&self, line: &str) -> String {
        finish(self.command().args(words(line)), "").out.trim().to_owned()
    }

    pub fn active(&self) -> String {
        self.run("display-message -p #{pane_id}")
    }

    /// `mow`, as if run in this pane.
    pub fn mow(&self, pane: &str, line: &str) -> Command {
        let mut command = self.0.command(line);
        command.env("TMUX", self.run("display-message -p #{socket_path},#{pid},0")).env("TMUX_PANE", pane);
        command
    }

    /// A new pane, in which an agent of this name waits.
    pub fn agent(&self, name: &str) -> String {
        let pane = self.run("new-window -d -P -F #{pane_id} cat");
        finish(&mut self.mow(&pane, &format!("agents report --id {name} --state waiting")), "").ok();
        pane
    }

    pub fn attach(&self) -> Terminal {
        let terminal = Terminal::start(self.command().arg("attach"), 100, 30);
        terminal.shows("[0]");
        terminal
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.run("kill-server");
    }
}

#[test]
fn one_key_walks_the_queue_and_skips_a_pane_that_is_gone() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let _client = tmux.attach();
    let [a, b, c] = ["a", "b", "c"].map(|name| tmux.agent(name));
    let jump = |line: &str| (finish(&mut tmux.mow(&tmux.active(), line), "").err, tmux.active());
    assert_eq!([(); 4].map(|()| jump("jump --all").1), [&*a, &b, &c, &a]);
    assert_eq!(jump("jump b").1, b);
    jump("jump a");
    tmux.run(&format!("kill-pane -t {b}"));
    assert_eq!(jump("jump"), (format!("Warning: b: its pane {b} is gone\n"), c));
}

#[test]
fn a_pane_is_looked_for_on_its_own_server_alone() {
    let sandbox = Sandbox::bare();
    let (own, other) = (Tmux::start(&sandbox, "own"), Tmux::start(&sandbox, "other one"));
    let _client = own.attach();
    assert_eq!([own.run("new-window -d -P -F #{pane_id} cat"), other.agent("far")], ["%1"; 2]);
    let said = finish(&mut own.mow("%0", "jump --all"), "").ok();
    assert_eq!([own.active(), other.active()], ["%0", "%1"]);
    let command = said.trim().strip_prefix("To get to far, run: ").unwrap();
    let _second = Terminal::start(sandbox.program("sh").args(["-c", command]), 80, 24);
    eventually(|| {
        Some(other.run("list-clients")).filter(|clients| !clients.is_empty()).map(drop).ok_or_else(|| said.clone())
    });

    // A server that has started again has other panes under the same ids.
    drop(other);
    eventually(|| if Tmux(&sandbox, "other one").active().is_empty() { Ok(()) } else { Err("it still runs".into()) });
    let again = Tmux::start(&sandbox, "other one");
    again.run("new-window -d cat");
    finish(&mut own.mow("%0", "jump far"), "").fails_with("is gone");
}

#[test]
fn an_agent_with_no_pane_is_told_by_its_folder() {
    let sandbox = Sandbox::bare();
    sandbox.run("agents report --id a --state waiting").ok();
    assert_eq!(sandbox.run("jump --all").ok(), format!("a is in {}\n", sandbox.root.display()));
}

#[test]
fn the_printed_tmux_lines_give_the_key_the_picker_and_the_bar() {
    let sandbox = Sandbox::bare();
    let tmux = Tmux::start(&sandbox, "one");
    let path = format!("{}:{}", MOW.strip_suffix("/mow").unwrap(), std::env::var("PATH").unwrap());
    finish(tmux.command().args(["set-environment", "-g", "PATH", &path]), "").ok();
    sandbox.write("tmux.conf", sandbox.run("setup --tmux").ok());
    finish(tmux.command().args(["source-file", "tmux.conf"]), "").ok();
    let [a, b] = ["alpha", "beta"].map(|name| tmux.agent(name));
    tmux.run(&format!("send-keys -t {b} May~I~delete~it? Enter"));
    let mut client = tmux.attach();
    let reaches =
        |pane: &str| eventually(|| if tmux.active() == pane { Ok(()) } else { Err(format!("not in {pane}")) });
    client.shows("2 waiting (alpha");
    client.press("\x02J");
    reaches(&a);
    client.press("\x02A").shows("enter jump");
    client.press("j ").shows("May I delete it?");
    client.press("\r").hides("q quit");
    reaches(&b);
}
