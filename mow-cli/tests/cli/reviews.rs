//! `mow reviews`, and finding and following the records.

use std::{fs, os::unix::fs::symlink};

use mow_core::{TimeZone, Timestamp, reviews::Calendar};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, finish, saved_forms};

pub fn file(folder: &str) -> String {
    format!("../.claude/projects/{folder}/memory/squad-metrics.jsonl")
}

pub fn verdict(cwd: &str, verdict: &str, days_ago: u64) -> String {
    let ts = mow_core::time::format(Timestamp::now() - std::time::Duration::from_secs(days_ago * 86_400));
    let project = cwd.rsplit('/').next();
    json!({"ts": ts, "project": project, "cwd": cwd, "event": "verdict", "detail": {"reviewer": "lead", "verdict": verdict}}).to_string() + "\n"
}

/// Each project's name and number of verdicts, and each warning.
fn outline(metrics: &Value) -> Vec<String> {
    let count =
        |project: &Value| project["verdicts"].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>();
    let projects =
        metrics["projects"].as_array().unwrap().iter().map(|project| format!("{} {}", project["name"], count(project)));
    let warnings = metrics["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| format!("{} {} {}", warning["project"], warning["line"], warning["reason"]));
    projects.chain(warnings).map(|line| line.replace('"', "")).collect()
}

#[test]
fn the_answer_comes_first_and_then_the_table() {
    let sandbox = Sandbox::bare();
    assert!(sandbox.run("reviews").ok().starts_with("No review records yet"));
    let spans = [("REVISE", 1, 4), ("APPROVE", 2, 18), ("REVISE", 40, 7), ("BLOCK", 41, 13)];
    sandbox.write(
        &file("-src-shop"),
        spans.map(|(name, age, times)| verdict("/src/shop", name, age).repeat(times)).concat(),
    );
    sandbox.write(&file("-src-old"), verdict("/src/検索\x1b[2J", "BLOCK", 400));
    assert_eq!(
        sandbox.run("reviews").ok(),
        "REVISE rate 18% (4 of 22) in the last 30 days, down from 35% (7 of 20)\n\n\
         Project APPROVE  REVISE   BLOCK    Rate  Before\n\
         shop         18       4       0     18%     35%  ↓ down\n\
         検索          0       0       0       -       -\n"
    );
    assert!(
        sandbox
            .run("reviews --days 2")
            .ok()
            .starts_with("REVISE rate 100% (4 of 4) in the last 2 days, up from 0% (0 of 18); too few")
    );
    assert!(sandbox.run("reviews --width 34").ok().contains("shop        18%     35%  ↓ down\n"));
}

#[test]
fn a_record_is_valid_normalised_and_counted() {
    let sandbox = Sandbox::bare();
    let record = sandbox.run("reviews record verdict --reviewer lead --verdict approved --session-id s1").json();
    assert_eq!([&record["schema_version"], &record["project"], &record["session_id"]], ["1", "shop", "s1"]);
    assert_eq!(record["detail"], json!({"reviewer": "lead", "verdict": "APPROVE"}));
    let path = file(&sandbox.root.to_str().unwrap().replace('/', "-"));
    sandbox.append(&path, "{\"torn");
    assert_eq!(
        sandbox.run("reviews record auto-fix-applied --agent a --success false").json()["detail"]["success"],
        false
    );
    assert_eq!(sandbox.run("reviews record auto-fix-round --round=2").json()["detail"]["round"], 2);

    let before = sandbox.read(&path);
    sandbox.run("reviews record verdict --reviewer lead --verdict MAYBE").fails_with("MAYBE");
    sandbox.run("reviews record verdict --verdict BLOCK").fails_with("needs reviewer");
    sandbox.run("reviews record auto-fix-round --round two").fails_with("round must be");
    assert_eq!(sandbox.read(&path), before);
    let metrics = sandbox.run("reviews --json").json();
    assert_eq!(outline(&metrics), ["shop 1", "shop 2 not valid JSON"]);
    assert_eq!(metrics["projects"][0]["auto_fix"], json!({"rounds": 1, "applied": 0, "applied_failed": 1}));

    finish(
        sandbox.command("reviews record verdict --reviewer a --verdict APPROVE").env("CLAUDE_CONFIG_DIR", "other"),
        "",
    )
    .ok();
    sandbox.run("reviews record verdict --reviewer a --verdict APPROVE --root third").ok();
    assert_eq!(
        outline(&sandbox.run("reviews --json --root other/projects --root third --root ./third").json()),
        ["shop 2"]
    );
}

#[test]
fn worktrees_and_spellings_count_under_their_project_but_namesakes_stay_apart() {
    let sandbox = Sandbox::bare();
    for (folder, cwd) in [
        ("-a-my_app", "/a/my_app"),
        ("-a-my-app--worktrees-x", "/a/my_app/.worktrees/x"),
        ("-a-my_app-.worktrees-x", "/a/my_app/.worktrees/x"),
        ("-a-my-app--claude-worktrees-phase-07", "/a/my_app/.claude/worktrees/phase-07"),
        ("-a-my_app-.claude-worktrees-y", "/a/my_app/.claude/worktrees/y"),
        ("-a-my-app", "/a/my-app"),
        ("-b-my_app", "/b/my_app"),
    ] {
        sandbox.write(&file(folder), verdict(cwd, "APPROVE", 0));
    }
    assert_eq!(outline(&sandbox.run("reviews --json").json()), ["my-app 1", "my_app 5", "my_app 1"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::bare();
    let text = verdict("/src/検索", "REVISE", 0) + &verdict("/src/検索", "BLOCK", 3);
    sandbox.write(&file("p"), &text);
    let clean = sandbox.run("reviews --json").json();
    assert_eq!(outline(&clean), ["検索 2"]);
    for (form, bytes) in saved_forms(&text)
        .into_iter()
        .chain([("capitals", text.replace("verdict", "Verdict").replace("event", "EVENT").into())])
    {
        sandbox.write(&file("p"), bytes);
        assert_eq!(sandbox.run("reviews --json").json(), clean, "{form}");
    }
}

#[test]
fn a_bad_line_file_or_root_is_named_and_the_rest_counts() {
    let sandbox = Sandbox::bare();
    let good = verdict("/src/shop", "APPROVE", 0);
    sandbox.write(&file("a"), format!("{good}{{\"pad\":\"{}\"}}\n{good}", "x".repeat(1 << 20)));
    sandbox.write("elsewhere/memory/squad-metrics.jsonl", &good);
    symlink(sandbox.path("elsewhere"), sandbox.path("../.claude/projects/b")).unwrap();
    sandbox.write(&file("c"), &good);
    fs::File::options().write(true).open(sandbox.path(&file("c"))).unwrap().set_len((256 << 20) + 1).unwrap();
    fs::create_dir_all(sandbox.path(&file("d"))).unwrap();
    sandbox.write("../.claude/projects/stray-file", "");

    let metrics = sandbox
        .run("reviews --json --root ../.claude/projects --root ../.claude/projects/stray-file --root none")
        .json();
    let wanted = [
        "shop 2",
        "(root 2) null the folder cannot be read: not a directory",
        "(unnamed) null the file is not read, since it resolves outside its root",
        "(unnamed) null the file is skipped, since it is over the limit of 256 MB",
        "(unnamed) null the file cannot be read: it is not a plain file",
        "shop 2 the line is over the limit of 1 MB",
    ];
    assert_eq!((outline(&metrics), &metrics["parse_warnings"]), (wanted.map(String::from).to_vec(), &json!(5)));
    assert!(sandbox.run("reviews").err.contains("projects/a/memory/squad-metrics.jsonl:2: the line is over"));
}

#[test]
fn a_refresh_reads_only_what_was_added_and_notices_a_rewrite() {
    let sandbox = Sandbox::bare();
    let mut reviews = mow_store::Reviews::new([sandbox.path("../.claude/projects")]);
    let mut refresh = || {
        outline(
            &serde_json::from_str(&reviews.refresh(&Calendar::new(Timestamp::now(), TimeZone::UTC)).to_json_text())
                .unwrap(),
        )
    };
    let (line, path) = (verdict("/src/shop", "REVISE", 0), &file("p"));
    sandbox.write(path, line.repeat(5));
    assert_eq!(refresh(), ["shop 5"]);

    // Spoiling the first line in place goes unseen, which shows that it is not read again.
    std::os::unix::fs::FileExt::write_at(&fs::File::options().write(true).open(sandbox.path(path)).unwrap(), b"?", 0)
        .unwrap();
    sandbox.append(path, &line[..20]);
    assert_eq!(refresh(), ["shop 5"]);
    sandbox.append(path, line[20..].trim_end());
    assert_eq!(refresh(), ["shop 6"]);
    sandbox.append(path, "\noops\n");
    assert_eq!(refresh(), ["shop 6", "shop 7 not valid JSON"]);

    sandbox.write(path, verdict("/src/shop", "BLOCK", 1).repeat(9));
    assert_eq!(refresh(), ["shop 9"]);
    sandbox.write(path, &line);
    assert_eq!(refresh(), ["shop 1"]);
    fs::remove_file(sandbox.path(path)).unwrap();
    assert_eq!(refresh(), [""; 0]);
}
