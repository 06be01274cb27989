//! `mow team` on each of its three inputs.

use std::{fs::File, io::Write};

use serde_json::{Value, json};

use crate::{
    sandbox::{MOW, Sandbox, finish, saved_forms},
    terminal::Terminal,
};

const BUILD: &str = include_str!("../../../examples/team/build-2.txt");
const REVIEW: &str = include_str!("../../../examples/team/review-1.txt");

fn run_file() -> String {
    let member =
        |id, output| json!({"memberId": id, "role": id, "output": output, "status": "completed", "latencyMs": 65_000});
    let run = json!({
        "memberResults": [member("build", BUILD), member("review", REVIEW)],
        "communicationAudit": [{"round": 1, "memberId": "build", "partnerIds": ["review"]}],
        "finalJudge": {"verdict": "partial", "confidence": 0.7, "reason": "One dispute is left."},
    });
    format!("{run:#}\n")
}

#[test]
fn a_saved_run_in_a_terminal() {
    let sandbox = Sandbox::bare();
    sandbox.write("run.json", run_file());
    let mut terminal = Terminal::start(&sandbox.command("team run.json"), 110, 24);
    terminal.shows("q close");
    insta::assert_snapshot!("saved_run", terminal.text());
    terminal.press("d").until(|text| text.contains("› build   completed finished    1m") && text.contains("± partial"));
    terminal.press("\x1b");
    assert_eq!(terminal.ends(), 0);
}

#[test]
fn growing_files_in_a_terminal() {
    let sandbox = Sandbox::bare();
    sandbox.write("a.log", "plain \x1b[31moutput");
    let mut terminal = Terminal::start(&sandbox.command("team build=a.log review=b.log"), 80, 30);
    terminal.until(|text| text.contains("plain output") && text.contains("cannot read b.log"));
    let cut = REVIEW.find("気づけない").unwrap() + 1;
    sandbox.write("b.log", &REVIEW.as_bytes()[..cut]);
    terminal.hides("cannot read");
    terminal
        .press("d")
        .until(|text| text.contains("review → build ± partial") && text.contains("ファイルが変わっても\n"));
    sandbox.append("b.log", &REVIEW.as_bytes()[cut..]);
    terminal.shows("ファイルが変わっても気づけない。");
    sandbox.write("b.log", "DISCUSSION: The file starts again.");
    terminal.until(|text| text.contains("The file starts again.") && !text.contains("同意点"));
    terminal.press("q");
    assert_eq!(terminal.ends(), 0);
}

#[test]
fn a_feed_in_a_terminal_takes_keys_and_outlives_a_bad_line() {
    let sandbox = Sandbox::bare();
    finish(sandbox.program("mkfifo").arg("feed"), "").ok();
    let mut terminal = Terminal::start(sandbox.program("sh").args(["-c", "exec \"$0\" team - <feed", MOW]), 80, 24);
    let mut feed = File::options().write(true).open(sandbox.path("feed")).unwrap();
    let mut send = |line: Value| writeln!(feed, "{line}").unwrap();
    send(json!({"call": "start", "title": "Index", "items": [{"key": "t/build"}, {"key": "t/review"}]}));
    send(json!({"call": "appendChunk", "key": "t/review", "stream": "stderr", "text": "a warning"}));
    send(json!({"call": "markPhase", "key": "t/review", "phase": "lunch"}));
    terminal.shows("standard input: line 3: phase must be one of");
    terminal.press("j\t").until(|text| text.contains("› review") && text.contains("a warning"));
    send(json!({"call": "markPhase", "key": "t/review", "phase": "communication", "round": 1}));
    terminal.shows("Waiting for discussion content...");
    send(json!({"call": "appendDiscussion", "key": "t/review", "text": "合意: done"}));
    send(json!({"call": "close"}));
    assert_eq!(terminal.ends(), 1);
    assert!(
        terminal.text().contains("1/2 reached consensus") && terminal.text().contains("Error: standard input: line 3")
    );
}

#[test]
fn a_run_and_an_output_read_the_same_however_they_were_saved() {
    let sandbox = Sandbox::bare();
    sandbox.write("a.log", BUILD);
    for (line, path, text) in
        [("team run.json", "run.json", &*run_file()), ("team build=a.log review=b.log", "b.log", REVIEW)]
    {
        sandbox.write(path, text);
        let clean = sandbox.run(&format!("{line} --json")).json();
        assert_eq!(
            (&clean["members"][1]["confidence"], &clean["members"][1]["references"][0]["stance"]),
            (&json!(0.6), &json!("partial"))
        );
        let view = sandbox.run(line).ok();
        for (form, bytes) in saved_forms(text) {
            sandbox.write(path, bytes);
            assert_eq!(
                (sandbox.run(&format!("{line} --json")).json(), &sandbox.run(line).ok()),
                (clean.clone(), &view),
                "{path} with {form}"
            );
        }
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_line_and_cause() {
    let sandbox = Sandbox::bare();
    for (text, cause) in [
        ("{\n\"memberResults\": [\n{oops", "run.json: line 3: Invalid JSON"),
        ("{\"memberResults\": [\n{\"role\": \"x\"}]}", "run.json: line 2: missing field `memberId`"),
        ("{}", "run.json: line 1: missing field `memberResults`"),
    ] {
        sandbox.write("run.json", text);
        sandbox.run("team run.json").fails_with(cause);
    }
    sandbox.run("team none.json").fails_with("none.json");
    sandbox.run("team a=none.log").fails_with("none.log");
    sandbox.run("team a=run.json a=run.json").fails_with("given twice");
    let ran = finish(&mut sandbox.command("team - --width 40"), "{\"call\":\"markStarted\",\"key\":\"a\"}\n");
    assert!(
        ran.out.contains("Waiting for discussion")
            && ran.err.contains("line 1: no \"start\" call named the member \"a\""),
        "{ran:?}"
    );
}
