//! Which project owns each review record, as real repositories are moved, removed and shared.

use std::fs;

use mow_core::{TimeZone, Timestamp, reviews::Calendar};
use serde_json::{Value, json};

use crate::{
    reviews::file,
    sandbox::{Sandbox, finish},
};

fn outline(metrics: &Value) -> Vec<String> {
    let spell = |project: &Value| format!("{} {}", project["label"].as_str().unwrap(), project["verdicts"]["REVISE"]);
    metrics["projects"].as_array().unwrap().iter().map(spell).collect()
}

fn projects(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    outline(&sandbox.run(&format!("reviews --json{flags}")).json())
}

fn repository(sandbox: &Sandbox, folder: &str) {
    sandbox.git(&format!("init -q {folder}"));
    sandbox.git(&format!(
        "-C {folder} -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m {folder}"
    ));
}

fn record(sandbox: &Sandbox, folder: &str, flags: &str) {
    fs::create_dir_all(sandbox.path(folder)).unwrap();
    let mut command = sandbox.command(&format!("reviews record verdict --reviewer lead --verdict REVISE{flags}"));
    finish(command.current_dir(sandbox.path(folder)), "").ok();
}

/// Writes a record as Review Squad does, with no repository in it.
fn squad_record(sandbox: &Sandbox, project: &str, folder: &str) {
    let cwd = sandbox.home.join(folder).to_str().unwrap().to_owned();
    let detail = json!({"reviewer": "lead", "verdict": "REVISE"});
    let line = json!({"ts": Timestamp::now(), "project": project, "cwd": cwd, "event": "verdict", "detail": detail});
    let records = file(&cwd.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
    fs::create_dir_all(sandbox.path(&records).parent().unwrap()).unwrap();
    sandbox.append(&records, format!("{line}\n"));
}

#[test]
fn two_repositories_that_use_one_worktrees_path_in_turn_each_keep_their_own() {
    let sandbox = Sandbox::bare().in_git();
    repository(&sandbox, "../blog");
    sandbox.git("worktree add -q ../hotfix");
    record(&sandbox, "../hotfix", "");
    record(&sandbox, "../hotfix", "");
    sandbox.git("worktree remove ../hotfix");
    sandbox.git("-C ../blog worktree add -q ../hotfix");
    record(&sandbox, "../hotfix", "");
    assert_eq!(projects(&sandbox, ""), ["blog 1", "shop 2"]);
}

#[test]
fn a_subfolder_and_a_repository_that_share_a_file_are_two_projects() {
    let sandbox = Sandbox::bare().in_git();
    repository(&sandbox, "../shop-api");
    record(&sandbox, "api", "");
    record(&sandbox, "../shop-api", "");
    squad_record(&sandbox, "shop", "shop/api");
    assert_eq!(projects(&sandbox, ""), ["shop 2", "shop-api 1"]);
}

#[test]
fn the_squads_records_stay_when_their_folder_goes() {
    let sandbox = Sandbox::bare().in_git();
    sandbox.git("worktree add -q ../shop-fix");
    sandbox.write("old/notes.md", "");
    for folder in ["shop", "shop-fix", "shop/old"] {
        squad_record(&sandbox, "shop", folder);
    }
    let mut running = mow_store::Reviews::new([sandbox.home.join(".claude/projects")]);
    let mut followed = || {
        let report = running.refresh(&Calendar::new(Timestamp::now(), TimeZone::UTC));
        outline(&serde_json::from_str(&report.to_json_text()).unwrap())
    };
    assert_eq!(followed(), ["shop 3"]);
    sandbox.git("worktree remove ../shop-fix");
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    squad_record(&sandbox, "shop", "shop");
    assert_eq!([followed(), projects(&sandbox, "")], [["shop 4"], ["shop 4"]]);
}

#[test]
fn records_that_two_projects_could_own_stay_apart_and_say_so() {
    let sandbox = Sandbox::bare().in_git();
    repository(&sandbox, "../work/shop");
    for folder in ["shop", "work/shop", "gone/shop-fix"] {
        squad_record(&sandbox, "shop", folder);
    }
    let found = projects(&sandbox, "");
    assert!(
        found.len() == 3 && found.iter().filter(|label| label.contains("2 projects could own")).count() == 1,
        "{found:?}"
    );
}

#[test]
fn a_repository_that_was_moved_is_one_project() {
    for (remote, new_place) in [(true, "../work/renamed"), (false, "../work/blog")] {
        let sandbox = Sandbox::bare();
        repository(&sandbox, "../blog");
        if remote {
            sandbox.git("-C ../blog remote add origin git@example.invalid:team/blog.git");
        }
        record(&sandbox, "../blog", "");
        fs::create_dir(sandbox.path("../work")).unwrap();
        fs::rename(sandbox.path("../blog"), sandbox.path(new_place)).unwrap();
        record(&sandbox, new_place, "");
        let found = projects(&sandbox, "");
        assert!(found.len() == 1 && found[0].ends_with(" 2"), "{found:?}");
    }
}

#[test]
fn members_share_a_project_through_a_fork_or_a_port_and_the_answer_names_the_one_chosen() {
    let sandbox = Sandbox::bare();
    let mut flags = String::new();
    for (member, remotes) in [
        ("one", &["origin https://example.invalid/team/app.git"][..]),
        ("two", &["origin git@example.invalid:two/app.git", "upstream git@example.invalid:team/app.git"]),
        ("three", &["origin ssh://git@example.invalid:2222/team/app"]),
    ] {
        let (folder, root) = (format!("../{member}/app"), sandbox.home.join(format!("{member}-root")));
        repository(&sandbox, &folder);
        for remote in remotes {
            sandbox.git(&format!("-C {folder} remote add {remote}"));
        }
        record(&sandbox, &folder, &format!(" --root {}", root.display()));
        flags += &format!(" --member {member}={}", root.display());
    }
    assert_eq!(projects(&sandbox, &flags), ["app 3"]);
    let answer = sandbox.run(&format!("reviews --only two{flags}")).ok().replace('\n', " ");
    assert!(answer.contains("(1 of 1)") && answer.contains("for two"), "{answer}");
}
