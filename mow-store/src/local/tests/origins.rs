//! What a hook finds out about its host's process, from that one's command line and those above it.

use mow_core::{
    fleet::{Host, Process, Report},
    system::Domain,
};
use serde_json::Value;

use super::recorded::{Recorded, RecordedProcess};

/// The origin that a hook of the last of these processes stores. Each is the child of the one before, and the first has the id 1.
fn origin(host: Host, command_lines: &[&str]) -> Value {
    let home = tempfile::tempdir().unwrap();
    let machine = Recorded::start(home.path(), Some(Domain::WHOLE_SYSTEM), Default::default());
    for (line, pid) in command_lines.iter().zip(1..) {
        let arguments = line.split(' ').map(str::to_owned).collect();
        Recorded::add(RecordedProcess { pid, parent: pid - 1, arguments, ..Default::default() });
    }
    let pid = command_lines.len() as u32;
    let report = Report::note(host, "s").with_process(Some(Process::new(pid, None)));
    Recorded::as_hook([pid, pid - 1], [("CLAUDE_PID".to_owned(), pid.to_string())].into(), || {
        machine.hook(report).unwrap()
    });
    let file = std::fs::read_dir(machine.state_folder().join("sessions")).unwrap().next().unwrap().unwrap();
    serde_json::from_slice::<Value>(&std::fs::read(file.path()).unwrap()).unwrap()["origin"].take()
}

#[test]
fn a_hosts_arguments_tell_its_role() {
    for (host, command_line, role) in [
        (Host::Claude, "claude --continue", "interactive"),
        (Host::Claude, "2.1.358 -p hello", "headless"),
        (Host::Claude, "claude --print --permission-prompt-tool=stdio", "interactive"),
        (Host::Codex, "codex -c a=b exec hello", "headless"),
        (Host::Codex, "codex app-server --listen unix://", "daemon"),
        (Host::Codex, "codex app-server", "server"),
        (Host::Gemini, "node --no-warnings /bin/gemini --prompt=hello", "headless"),
        (Host::Qwen, "node /opt/qwen-code/lib/cli.js -y hello", "headless"),
        (Host::Qwen, "qwen --model fast hello", "headless"),
        (Host::Qwen, "qwen --model fast --allowed-tools one two", "interactive"),
        (Host::Qwen, "qwen -i hello", "interactive"),
        (Host::OpenCode, "opencode serve", "daemon"),
        (Host::OpenCode, "opencode run hello", "headless"),
        (Host::OpenCode, "opencode --auto", "self_approving"),
    ] {
        assert_eq!(origin(host, &[command_line])["role"], role, "{command_line}");
    }
}

#[test]
fn a_run_below_an_agent_is_its_tool() {
    assert_eq!(origin(Host::Claude, &["pi", "bash -c x", "claude -p hello"])["parent"]["pid"], 1);
}

#[test]
fn a_launcher_is_no_agent_above_but_the_same_host_with_other_arguments_is() {
    assert_eq!(
        origin(Host::Codex, &["codex", "node /bin/codex.js exec hello", "codex exec hello"])["parent"]["pid"],
        1
    );
}

#[test]
fn an_editor_with_a_file_of_a_hosts_name_is_no_agent() {
    assert_eq!(origin(Host::Claude, &["pi", "vim claude.md", "claude -p hello"])["parent"]["pid"], 1);
}

#[test]
fn a_host_is_known_behind_a_wrapper_and_in_its_installers_folder() {
    for above in ["/nix/store/x/bin/.codex-wrapped", "node /opt/qwen-code/lib/cli.js"] {
        assert_eq!(origin(Host::Claude, &[above, "claude -p hello"])["parent"]["pid"], 1, "{above}");
    }
    assert_eq!(origin(Host::Claude, &["codex-wrapper", "claude -p hello"])["parent"], Value::Null);
}
