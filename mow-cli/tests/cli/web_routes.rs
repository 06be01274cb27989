//! Routes to a webhook and to ntfy, against a server of the test's own. `host-tests` has the real ntfy.
#![cfg(target_os = "linux")]

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    delivery::ask,
    processes::processes_of,
    sandbox::{Sandbox, finish, settles_at},
};

const HANGS: u16 = 0;

#[derive(Clone, Debug)]
pub struct Heard {
    head: String,
    body: String,
}

#[derive(Clone)]
pub struct Server {
    url: String,
    status: Arc<Mutex<u16>>,
    heard: Arc<Mutex<Vec<Heard>>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/secret-topic", listener.local_addr().unwrap());
        let server = Self { url, status: Arc::new(Mutex::new(200)), heard: Arc::default() };
        let own = server.clone();
        thread::spawn(move || {
            let mut hanging = Vec::new();
            for mut socket in listener.incoming().map(|socket| BufReader::new(socket.unwrap())) {
                let lines = socket.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
                let head = lines.collect::<Vec<_>>().join("\n");
                let length = head.lines().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
                let body = std::io::read_to_string(socket.by_ref().take(length.unwrap_or(0))).unwrap();
                let status = *own.status.lock().unwrap();
                own.heard.lock().unwrap().push(Heard { head, body });
                if status == HANGS {
                    hanging.push(socket);
                } else {
                    let rest = if status == 429 { "Retry-After: 4\r\n" } else { "" };
                    let reply =
                        format!("HTTP/1.1 {status} X\r\n{rest}Location: /elsewhere\r\nContent-Length: 0\r\n\r\n");
                    socket.get_mut().write_all(reply.as_bytes()).unwrap();
                }
            }
        });
        server
    }

    pub fn answer(&self, status: u16) {
        *self.status.lock().unwrap() = status;
    }

    /// What it has heard since the trial alert.
    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap()[1..].to_vec()
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.heard().iter().map(|heard| serde_json::from_str(&heard.body).unwrap()).collect()
    }

    pub fn add(&self, sandbox: &Sandbox, kind: &str, flags: &str, token: &str) -> String {
        finish(&mut sandbox.command(&format!("alerts add {kind} {} {flags}", self.url)), token).ok()
    }
}

#[test]
fn a_route_is_saved_only_if_its_trial_arrives_and_its_secrets_stay_in_one_private_file() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    for (status, cause) in [(403, "refuses (403)"), (302, "redirects (302)"), (500, "answers 500")] {
        server.answer(status);
        sandbox.run(&format!("alerts add webhook {}", server.url)).fails_with(cause);
    }
    for (words, cause) in [
        ("ntfy file:///etc/passwd", "must start with https://"),
        ("webhook http://127.0.0.1:1/a~b", "no space"),
        ("webhook http://127.0.0.1:1/ --name desktop", "are taken"),
        ("webhook http://127.0.0.1:1/ --token", "no token came"),
    ] {
        sandbox.run(&format!("alerts add {words}")).fails_with(cause);
    }
    assert!(!sandbox.home.join(".config/mow/routes.json").exists() && server.heard().len() == 2);

    server.answer(200);
    let said = server.add(&sandbox, "webhook", "--brief", "\u{feff}secret-token\r\n");
    let wanted = "Added webhook, and sent it a trial alert. It gets waiting, question, failed after 2m\n";
    assert_eq!(said, format!("{wanted}Alerts are off; `mow alerts on` starts them\n"));
    assert!(server.heard()[2].head.contains("Authorization: Bearer secret-token\n"));
    assert!(Server::start().add(&sandbox, "webhook", "--after 0s", "").starts_with("Added webhook-2,"));
    let file = sandbox.home.join(".config/mow/routes.json");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    let tried = finish(sandbox.command("alerts test").env("PATH", curl_alone(&sandbox)), "").ok();
    assert_eq!(tried, "· desktop    there is no desktop to notify here\n✓ webhook    sent\n✓ webhook-2  sent\n");
    assert_eq!(sandbox.run("alerts remove webhook-2").ok(), "Removed webhook-2\n");
    sandbox.run("alerts remove webhook-2").fails_with("no route that was added");

    let text = fs::read_to_string(&file).unwrap();
    for (form, bytes) in crate::sandbox::saved_forms(&text) {
        fs::write(&file, bytes).unwrap();
        assert_eq!(sandbox.run("alerts --json").json()["routes"][1]["name"], "webhook", "{form}");
    }
    fs::write(&file, text.replace("120000", "\"secret\"")).unwrap();
    let refusal = sandbox.run("alerts remove webhook");
    assert!(refusal.err.contains("routes.json") && !refusal.err.contains("secret"), "{refusal:?}");
}

/// A `PATH` with no notifier on it.
fn curl_alone(sandbox: &Sandbox) -> std::path::PathBuf {
    fs::create_dir(sandbox.path("bin")).unwrap();
    std::os::unix::fs::symlink(mow_store::program::on_path("curl").unwrap(), sandbox.path("bin/curl")).unwrap();
    sandbox.path("bin")
}

#[test]
fn routes_that_hang_refuse_or_redirect_hold_up_no_other_and_are_tried_again_under_the_same_id() {
    let sandbox = Sandbox::bare();
    sandbox.run("alerts on").ok();
    let servers = [HANGS, 503, 307, 200].map(|status| {
        let server = Server::start();
        server.add(&sandbox, "webhook", &format!("--name s{status} --after 0s"), "secret-token");
        server.answer(status);
        server
    });
    let [_, refusing, redirecting, good] = &servers;
    let hostile = "@/etc/passwd \" \\ url = \"x\" é";
    finish(sandbox.command("agents report --id job --state waiting --detail").arg(hostile), "").ok();
    let headlines =
        || good.bodies().iter().map(|body| body["headline"].to_string()).collect::<std::collections::BTreeSet<_>>();
    settles_at(|| Vec::from_iter(headlines()), ["\"The route s307 fails\"", "\"job needs input\""]);
    let body = &good.bodies().into_iter().find(|body| body["state"] == "waiting").unwrap();
    assert_eq!(body.as_object().unwrap().keys().collect::<Vec<_>>(), ["agent", "detail", "headline", "id", "state"]);
    assert_eq!([&body["detail"], &body["state"], &body["agent"]["id"]], [hostile, "waiting", "custom:job"]);

    let failures = || {
        sandbox.run("alerts --json").json()["routes"].as_array().unwrap()[2..]
            .iter()
            .map(|route| route["failure"].clone())
            .collect::<Vec<_>>()
    };
    let redirects = "the server redirects (307); add the address that it leads to";
    settles_at(failures, [json!("the server answers 503"), json!(redirects), Value::Null]);
    let all = [sandbox.run("alerts").ok(), sandbox.run("doctor").ok(), processes_of(&sandbox).concat()].concat();
    assert!(all.contains("curl") && !all.contains("secret-to"), "{all}");
    assert!(redirecting.heard().iter().all(|heard| heard.head.starts_with("POST /secret-topic ")));

    refusing.answer(200);
    settles_at(|| failures()[0].clone(), Value::Null);
    let requests = || refusing.bodies().into_iter().filter(|body| body["state"] == "waiting").collect::<Vec<_>>();
    assert!(requests().len() > 1 && requests().iter().all(|again| again["id"] == body["id"]));
    sandbox.run("agents report --id job --state working").ok();
    thread::sleep(Duration::from_millis(300));
    let tries = redirecting.heard().len();
    thread::sleep(Duration::from_secs(4));
    assert_eq!(redirecting.heard().len(), tries);
}

#[test]
fn ntfy_gets_only_what_lasts_with_its_text_as_text_and_the_answer_deletes_it_only_on_request() {
    let (sandbox, full, brief) = (Sandbox::bare(), Server::start(), Server::start());
    assert!(!full.add(&sandbox, "ntfy", "--after 2s --full --delete-answered", "").contains("only an agent's name"));
    assert!(brief.add(&sandbox, "ntfy", "--after 2s", "").contains("only an agent's name"));
    sandbox.run("alerts on").ok();
    ask(&sandbox, "quick");
    finish(
        sandbox.command("agents report --id job --state waiting --detail @Deploy?").args(["--name", "é\r\nX: y"]),
        "",
    )
    .ok();
    sandbox.run("agents report --id quick --state idle").ok();
    settles_at(|| [&full, &brief].map(|server| server.heard().len()), [1, 1]);
    let Heard { head, body } = &full.heard()[0];
    assert!(head.contains("\nTitle: =?UTF-8?Q?=6D=6F=77=3A=20=C3=A9") && head.contains("\nPriority: high"), "{head}");
    assert_eq!(
        (&**body, head.contains("\nX: y"), brief.heard()[0].body.contains("Deploy")),
        ("@Deploy?", false, false)
    );

    // The request is answered while nothing runs, and the next process still deletes its message.
    sandbox.run("alerts off").ok();
    sandbox.run("agents report --id job --state working").ok();
    sandbox.run("alerts on").ok();
    let sequence = head.lines().find_map(|line| line.strip_prefix("X-Sequence-ID: ")).unwrap();
    settles_at(|| full.heard().len(), 2);
    assert!(full.heard()[1].head.starts_with(&format!("DELETE /secret-topic/{sequence} ")));
    settles_at(|| brief.heard().len(), 1);
}

#[test]
fn of_the_routes_that_version_4_saved_an_open_topic_becomes_brief() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    let address = server.url.trim_end_matches("/secret-topic");
    let routes = crate::released_routes::frozen("config/routes.json").replace("http://127.0.0.1:36265", address);
    sandbox.write("../.config/mow/routes.json", routes);
    sandbox.run("alerts on").ok();
    sandbox.run("agents report --id job --state waiting --detail Deploy?").ok();
    let has_text = |heard: &Heard| (heard.head.split(' ').nth(1).unwrap().to_owned(), heard.body.contains("Deploy?"));
    let sent =
        || json!(server.heard.lock().unwrap().iter().map(has_text).collect::<std::collections::BTreeMap<_, _>>());
    settles_at(sent, json!({"/open-topic": false, "/own-topic": true, "/hook": true}));
}

#[test]
fn a_server_with_no_topic_gets_a_random_one_with_its_qr_code() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    let address = server.url.trim_end_matches("secret-topic");
    let topics = [address, address.trim_end_matches('/')].map(|address| {
        let said = sandbox.run(&format!("alerts add ntfy {address}")).ok();
        let (_, rest) = said.split_once("in the ntfy app: ").unwrap();
        let (url, picture) = rest.split_once('\n').unwrap();
        assert_eq!(read_qr_code(picture), url);
        assert!(sandbox.read("../.config/mow/routes.json").contains(url));
        url.rsplit('/').next().unwrap().to_owned()
    });
    assert_ne!(topics[0], topics[1]);
    assert_eq!(topics[1].len(), 28);
    assert!(server.heard()[0].head.starts_with(&format!("POST /{} ", topics[1])));
}

/// Reads a code whose blocks are light, as in a dark terminal.
fn read_qr_code(picture: &str) -> String {
    const SCALE: usize = 4;
    let rows: Vec<Vec<char>> = picture.lines().map(|line| line.chars().collect()).collect();
    let brightness = |x: usize, y: usize| {
        let half = if (y / SCALE).is_multiple_of(2) { '▀' } else { '▄' };
        if ['█', half].contains(&rows[y / SCALE / 2][x / SCALE]) { 255 } else { 0 }
    };
    let mut image =
        rqrr::PreparedImage::prepare_from_greyscale(rows[0].len() * SCALE, rows.len() * 2 * SCALE, brightness);
    image.detect_grids()[0].decode().unwrap().1
}

#[test]
fn a_webhook_gets_no_escape_and_no_bidi_mark_in_any_text() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    server.add(&sandbox, "webhook", "--after 0s", "");
    sandbox.run("alerts on").ok();
    let words = ["--name", "a\u{202e}b", "--detail", "\x1b[31mred\x1b[0m \u{2066}text\u{9b}2J"];
    finish(sandbox.command("agents report --id job --state failed").args(words), "").ok();
    settles_at(|| server.heard().len(), 1);
    let body = &server.bodies()[0];
    let texts = [&body["headline"], &body["detail"], &body["agent"]["name"], &body["agent"]["detail"]];
    assert_eq!(texts, ["ab has failed", "red text", "ab", "red text"]);
}

#[test]
fn a_route_that_version_4_saved_gets_questions_with_what_came_before_them() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    let address = server.url.trim_end_matches("/secret-topic");
    let routes = crate::released_routes::frozen("config/routes.json").replace("http://127.0.0.1:36265", address);
    sandbox.write("../.config/mow/routes.json", routes);
    sandbox.run("alerts on").ok();
    for id in ["plain", "job"] {
        sandbox.run(&format!("agents report --id {id} --prompt Go")).ok();
    }
    sandbox.run("agents report --id plain --reply Finished.").ok();
    sandbox.run("agents report --id job --reply All~42~tests~pass.~Want~me~to~commit?").ok();
    let heard = || server.heard.lock().unwrap().clone();
    let detail = |heard: Heard| serde_json::from_str::<Value>(&heard.body).unwrap()["detail"].clone();
    let to_the_webhook = || heard().into_iter().filter(|it| it.head.contains("/hook ")).map(detail).collect::<Vec<_>>();
    settles_at(to_the_webhook, ["All 42 tests pass. Want me to commit?"]);
}

#[test]
fn a_busy_service_is_left_alone_for_as_long_as_it_asks_and_then_gets_each_alert() {
    let (sandbox, server) = (Sandbox::bare(), Server::start());
    server.add(&sandbox, "webhook", "--after 0s", "");
    server.answer(429);
    sandbox.run("alerts on").ok();
    let began = std::time::Instant::now();
    ask(&sandbox, "a");
    crate::sandbox::reaches(|| server.heard().len(), 1);
    settles_at(|| sandbox.run("alerts --json").json()["routes"][1]["failure"].clone(), "the server answers 429");
    server.answer(200);
    ask(&sandbox, "b");
    crate::sandbox::reaches(|| server.heard().len() > 1, true);
    assert!(began.elapsed() >= Duration::from_secs(4));
    settles_at(|| server.heard().len(), 3);
}

#[test]
fn each_chat_service_gets_its_own_body_in_which_no_text_mentions_anyone() {
    let sandbox = Sandbox::bare();
    let [slack, discord, teams] = ["slack", "discord", "teams"].map(|kind| {
        let server = Server::start();
        assert!(server.add(&sandbox, kind, "--after 0s", "").starts_with(&format!("Added {kind},")));
        server
    });
    sandbox.run("alerts on").ok();
    sandbox.run("agents report --id job --state waiting --detail <!channel>~@everyone~*a*~&").ok();
    settles_at(|| [&slack, &discord, &teams].map(|server| server.heard().len()), [1, 1, 1]);
    assert_eq!(slack.bodies()[0]["text"], "mow: job needs input\n&lt;!channel&gt; @\u{200b}everyone *a* &amp;");
    let body = &discord.bodies()[0];
    assert_eq!(body["content"], "**mow\\: job needs input**\n\\<\\!channel\\> \\@everyone \\*a\\* \\&");
    assert_eq!(body["allowed_mentions"], json!({"parse": []}));
    let card = &teams.bodies()[0]["attachments"][0];
    assert_eq!(card["contentType"], "application/vnd.microsoft.card.adaptive");
    assert_eq!(card["content"]["body"][1]["inlines"][0]["text"], "<!channel> @everyone *a* &");
}
