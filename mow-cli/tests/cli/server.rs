//! `mow serve`, over real sockets.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::{
    reviews::{file, verdict},
    sandbox::{Sandbox, eventually},
};

/// A process of the test's own, which ends with it.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn port_in(line: &str) -> u16 {
    line.split_once("http://127.0.0.1:").unwrap().1.split('/').next().unwrap().parse().unwrap()
}

pub fn serve(sandbox: &Sandbox) -> (Owned, u16) {
    let mut child = sandbox.command("serve --port 0 --chat-port 4567").stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (Owned(child), port_in(&line))
}

/// The reply's head in lower case, and its body. Every reply must have the two common headers.
pub fn request(port: u16, start: &str, headers: &str) -> (String, String) {
    let mut socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(socket, "{start} HTTP/1.1\r\n{}Connection: close\r\n\r\n", headers.replace("PORT", &port.to_string()))
        .unwrap();
    let reply = io::read_to_string(socket).unwrap();
    let (head, body) = reply.split_once("\r\n\r\n").unwrap();
    let head = head.to_lowercase();
    assert!(head.contains("x-content-type-options: nosniff") && head.contains("cache-control: no-store"), "{head}");
    (head, body.to_owned())
}

const HOST: &str = "Host: 127.0.0.1:PORT\r\n";

/// The headers of a request by the person who owns `sandbox`.
fn with_key(sandbox: &Sandbox) -> String {
    format!("{HOST}Authorization: Bearer {}\r\n", sandbox.read("../.local/state/mow/page-key").trim())
}

#[test]
fn all_data_needs_the_key_that_the_printed_link_carries() {
    let Daemon(sandbox) = &Daemon(Sandbox::bare());
    let started = sandbox.run("serve --daemon --port 0").ok();
    let key = sandbox.read("../.local/state/mow/page-key");
    for printed in [&started, &sandbox.run("serve --status").ok()] {
        assert!(printed.contains(&format!("/#key={}", key.trim())), "{printed}");
    }
    let status =
        |path: &str, headers: &str| request(port_in(&started), &format!("GET {path}"), headers).0[9..12].to_owned();
    let wrong_key = format!("{HOST}Authorization: Bearer {}\r\n", "0".repeat(64));
    for path in ["/api/metrics", "/api/metrics?member=", "/api/agents"] {
        assert_eq!([HOST, &wrong_key, &with_key(sandbox)].map(|headers| status(path, headers)), ["401", "401", "200"]);
    }
    assert_eq!(status("/", HOST), "200");
}

#[test]
fn only_get_with_our_own_host_is_served() {
    let (_server, port) = serve(&Sandbox::bare());
    for (start, headers, status) in [
        ("GET /", HOST, "200"),
        ("GET /main.js", "Host: localhost:PORT\r\n", "200"),
        ("GET /api/metrics", "Host: example.invalid:PORT\r\n", "400"),
        ("GET /", "Host: 127.0.0.1\r\n", "400"),
        ("GET /", "Host: localhost:1\r\n", "400"),
        ("GET /", "Host: localhost:PORT.example.invalid\r\n", "400"),
        ("GET /", "", "400"),
        ("GET /", &HOST.repeat(2), "400"),
        ("GET /../Cargo.toml", HOST, "404"),
        ("POST /api/metrics", HOST, "405"),
        ("HEAD /", HOST, "405"),
        ("DELETE /none", HOST, "405"),
    ] {
        let (head, _) = request(port, start, headers);
        assert_eq!((&head[9..12], head.contains("allow: get\r")), (status, status == "405"), "{start} {headers}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_binds_the_loopback_address_alone() {
    let (_server, port) = serve(&Sandbox::bare());
    // Another loopback address is free to bind only if the server took no more than its own.
    assert!(TcpListener::bind(("127.0.0.2", port)).is_ok() && TcpListener::bind(("127.0.0.1", port)).is_err());
}

#[test]
fn the_page_cannot_be_framed_and_runs_only_its_own_code() {
    let (_server, port) = serve(&Sandbox::bare());
    let (head, body) = request(port, "GET /", HOST);
    assert!(
        head.contains("x-frame-options: deny")
            && head.contains("content-security-policy: default-src 'none'; script-src 'self';")
    );
    assert!(head.contains("ws://127.0.0.1:4567") && !head.contains("unsafe") && body.contains("data-port=\"4567\""));
}

#[test]
fn no_reply_holds_a_path_and_new_records_show() {
    let sandbox = Sandbox::bare();
    let records = [
        json!({"project": "/secret/shop", "cwd": "/secret/shop", "event": "command-invoked", "command": "/secret/a", "detail": {"command": "/secret/b"}}),
        json!({"ts": "2026-04-01T09:00:00Z", "project": "-secret-shop", "event": "verdict", "detail": {"reviewer": "/secret/lead", "verdict": "BLOCK"}}),
        json!({"schema_version": "/secret/c", "event": "verdict"}),
        json!({"ts": "/secret/d", "event": "verdict", "detail": {"verdict": "/secret/e"}}),
        json!("/secret/f"),
    ];
    sandbox.write(&file("-secret-shop"), records.map(|record| format!("{record}\n")).concat());
    let (_server, port) = serve(&sandbox);
    let (head, body) = request(port, "GET /api/metrics", &with_key(&sandbox));
    assert!(!body.contains("secret") && !body.contains(".claude") && body.contains("\"parse_warnings\":3"), "{body}");
    assert_eq!(body + "\n", sandbox.run("reviews --json").ok());

    let known = format!(
        "{}If-None-Match: {}\r\n",
        with_key(&sandbox),
        head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap()
    );
    assert!(request(port, "GET /api/metrics", &known).0.starts_with("http/1.1 304"));
    sandbox.write(&file("-secret-other-shop"), verdict("/secret/other/shop", "REVISE", 0));
    let metrics: Value = serde_json::from_str(&request(port, "GET /api/metrics", &known).1).unwrap();
    assert_eq!([&metrics["projects"][0]["name"], &metrics["projects"][1]["name"]], ["shop"; 2]);
    assert_ne!(metrics["projects"][0]["id"], metrics["projects"][1]["id"]);
}

#[test]
fn a_taken_port_says_how_to_find_its_owner() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (sandbox, port) = (Sandbox::bare(), taken.local_addr().unwrap().port());
    for line in ["serve", "serve --daemon"] {
        sandbox.run(&format!("{line} --port {port}")).fails_with(&format!("lsof -i :{port}"));
    }
    assert_eq!(sandbox.run("serve --status").code, Some(1));
}

/// Stops the sandbox's daemon when the test ends.
struct Daemon(Sandbox);

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.run("serve --stop");
    }
}

#[test]
fn the_daemon_starts_once_tells_its_status_and_stops() {
    let Daemon(sandbox) = &Daemon(Sandbox::bare());
    sandbox.write("team/p/memory/squad-metrics.jsonl", verdict("/src/shop", "REVISE", 0));
    let start = || port_in(&sandbox.run("serve --daemon --port 0 --root team").ok());
    let ports =
        std::thread::scope(|scope| [scope.spawn(start), scope.spawn(start)].map(|thread| thread.join().unwrap()));
    assert!(request(ports[0], "GET /api/metrics", &with_key(sandbox)).1.contains("\"shop\""));
    assert_eq!([ports[1], start(), port_in(&sandbox.run("serve --status").ok())], [ports[0]; 3]);
    sandbox.run("serve --daemon --port 0 --root other").fails_with("mow serve --stop");

    assert_eq!([sandbox.run("serve --stop").ok(), sandbox.run("serve --stop").ok()], ["Stopped\n", "Not running\n"]);
    assert_eq!(sandbox.run("serve --status").code, Some(1));
    eventually(|| TcpListener::bind(("127.0.0.1", ports[0])).map(drop).map_err(|error| error.to_string()));
}

#[test]
fn a_frozen_server_is_not_called_running() {
    let Daemon(sandbox) = &Daemon(Sandbox::bare());
    sandbox.run("serve --daemon --port 0").ok();
    let pid = sandbox.read("../.local/state/mow/serve.pid").lines().next().unwrap().parse().unwrap();
    let signal = |signal| kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
    signal(Signal::STOP);
    let frozen = sandbox.run("serve --status");
    signal(Signal::CONT);
    frozen.fails_with("does not answer");
    sandbox.run("serve --status").ok();
}

#[test]
fn a_stale_file_never_gets_another_process_signalled() {
    let Daemon(sandbox) = &Daemon(Sandbox::bare());
    let path = "../.local/state/mow/serve.pid";
    sandbox.run("serve --daemon --port 0").ok();
    let text = sandbox.read(path);
    let pid = text.lines().next().unwrap();
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    eventually(|| if sandbox.run("serve --status").code == Some(1) { Ok(()) } else { Err("it still runs".into()) });

    let mut bystander = Owned(sandbox.program("sleep").arg("60").spawn().unwrap());
    sandbox.write(path, text.replacen(pid, &bystander.0.id().to_string(), 1));
    assert_eq!(sandbox.run("serve --stop").ok(), "Not running\n");
    assert!(sandbox.run("serve --daemon --port 0").ok().starts_with("Serving"));
    assert_eq!(bystander.0.try_wait().unwrap(), None);
}

#[test]
#[cfg(target_os = "linux")]
fn idle_connections_cannot_use_up_its_files() {
    let sandbox = Sandbox::bare();
    let script = "ulimit -n 64; exec \"$0\" serve --port 0";
    let mut server =
        Owned(sandbox.program("sh").args(["-c", script, crate::sandbox::MOW]).stdout(Stdio::piped()).spawn().unwrap());
    let port = port_in(&BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let _idle: Vec<_> = (0..70).map(|_| TcpStream::connect(("127.0.0.1", port)).unwrap()).collect();
    assert!(request(port, "GET /api/metrics", &with_key(&sandbox)).0.starts_with("http/1.1 200"));
}

#[test]
fn a_forwarded_request_is_never_local_whatever_its_host() {
    let sandbox = Sandbox::bare();
    let (_server, port) = serve(&sandbox);
    let status = |path: &str, header: &str| {
        request(port, &format!("GET {path}"), &format!("{HOST}{header}")).0[9..12].to_owned()
    };
    assert_eq!(status("/", ""), "200");
    for header in [
        "X-Forwarded-For: 100.64.0.2",
        "X-Forwarded-Host: 127.0.0.1",
        "x-forwarded-proto:",
        "Forwarded: for=127.0.0.1",
        "Tailscale-User-Login: me@example.org",
        "X-Real-IP: 127.0.0.1",
        "Via: 1.1 proxy",
        "CF-Connecting-IP: 192.0.2.1",
    ] {
        let statuses = ["/", "/api/metrics", "/agents/../api/metrics", "/agents", "/api/agents"]
            .map(|path| status(path, &format!("{header}\r\n")));
        assert!(
            matches!(statuses.each_ref().map(String::as_str), ["403", "403", "403" | "404", "200", "401"]),
            "{header}: {statuses:?}"
        );
    }
}
