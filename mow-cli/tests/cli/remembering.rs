//! A project keeps its reviews when its folders go, and the advice on a guess works as printed.

use serde_json::{Value, json};

use crate::{
    reviews::{file, verdict},
    sandbox::{Sandbox, finish},
};

fn projects(sandbox: &Sandbox) -> Vec<String> {
    let spell = |project: &Value| {
        let doubt = if project["guessed_folders"] == json!([]) { "" } else { "?" };
        format!("{} {}{doubt}", project["name"].as_str().unwrap(), project["verdicts"]["REVISE"])
    };
    sandbox.run("reviews --json").json()["projects"].as_array().unwrap().iter().map(spell).collect()
}

/// Adds a record as Review Squad's hook writes it, for a folder of the home.
fn revise(sandbox: &Sandbox, folder: &str, days_ago: u64) {
    let (cwd, path) = (sandbox.home.join(folder), sandbox.path(&file(&folder.replace('/', "-"))));
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    sandbox.append(path.to_str().unwrap(), verdict(cwd.to_str().unwrap(), "REVISE", days_ago));
}

/// Pastes the settings that `mow reviews` prints after these words into a new file.
fn follow_advice(sandbox: &Sandbox, words: &str) {
    let said = sandbox.run("reviews --width 400").ok();
    let settings = said.lines().find_map(|line| line.split_once(words)).unwrap_or_else(|| panic!("{said}")).1;
    sandbox.write("../.config/mow/config.json", settings);
}

#[test]
fn removed_worktrees_stay_with_their_project_when_another_takes_their_path() {
    let sandbox = Sandbox::bare().in_git();
    for name in ["fix", "hooked"] {
        sandbox.git(&format!("worktree add -q ../{name}"));
    }
    revise(&sandbox, "fix", 0);
    assert_eq!(projects(&sandbox), ["shop 1"]);
    revise(&sandbox, "hooked", 0);
    let stop = json!({"hook_event_name": "Stop", "session_id": "s", "cwd": sandbox.home.join("hooked")});
    finish(&mut sandbox.command("hook"), stop.to_string()).ok();
    for name in ["fix", "hooked"] {
        sandbox.git(&format!("worktree remove ../{name}"));
    }
    sandbox.git("clone -q . ../blog");
    sandbox.git("-C ../blog worktree add -q ../fix");
    assert_eq!(projects(&sandbox), ["shop 2"]);
    revise(&sandbox, "fix", 0);
    assert_eq!(projects(&sandbox), ["blog 1", "shop 2"]);
    std::fs::rename(sandbox.home.join("blog"), sandbox.home.join("moved")).unwrap();
    assert_eq!(projects(&sandbox), ["blog 1", "shop 2"]);
}

#[test]
fn a_record_from_before_its_checkout_is_a_guess_that_the_advice_parts_or_confirms() {
    let sandbox = Sandbox::bare().in_git();
    sandbox.git("worktree add -q ../fix");
    revise(&sandbox, "shop", 0);
    revise(&sandbox, "fix", 3);
    assert_eq!(projects(&sandbox), ["shop 2?"]);
    follow_advice(&sandbox, "To part them: ");
    assert_eq!(projects(&sandbox), ["fix 1", "shop 1"]);
    sandbox.write("../.config/mow/config.json", "{}");
    follow_advice(&sandbox, "To confirm that: ");
    assert_eq!(projects(&sandbox), ["shop 2"]);

    revise(&sandbox, "never-seen", 0);
    assert!(sandbox.run("reviews --width 400").ok().contains("never-seen count apart, and could belong to shop"));
    follow_advice(&sandbox, "If they do: ");
    assert_eq!(projects(&sandbox), ["shop 3?"]);
}

#[test]
fn a_removed_folder_could_belong_to_the_project_that_it_is_named_after_or_lay_beside() {
    let sandbox = Sandbox::bare();
    sandbox.git("init -q ../src/my-shop");
    std::fs::create_dir(sandbox.home.join("src/notes")).unwrap();
    let named_after_it = ["tmp/My-Shop_fix", "tmp/my-shop.2", "src/my-shop-both"];
    let unrelated = ["tmp/my-shopping", "tmp/old-my-shop", "src/notes"];
    for folder in ["src/my-shop", "src/beside"].iter().chain(&named_after_it).chain(&unrelated) {
        revise(&sandbox, folder, 0);
    }
    let reply = sandbox.run("reviews --json").json();
    let shop = reply["projects"].as_array().unwrap().iter().find(|project| project["name"] == "my-shop").unwrap();
    assert_eq!(shop["apart_folders"], json!(["src/beside", "src/my-shop-both", "tmp/My-Shop_fix", "tmp/my-shop.2"]));
}

#[test]
fn a_confirmation_by_name_covers_only_what_was_shown() {
    let sandbox = Sandbox::bare();
    sandbox.git("init -q ../acme/api");
    revise(&sandbox, "acme/api", 0);
    revise(&sandbox, "old/api", 0);
    assert_eq!(projects(&sandbox), ["api 2?"]);
    sandbox.write("../.config/mow/config.json", r#"{"same_projects": [["api"]]}"#);
    assert_eq!(projects(&sandbox), ["api 2"]);
    sandbox.git("init -q ../zeta/api");
    revise(&sandbox, "zeta/api", 0);
    assert_eq!(projects(&sandbox), ["api 2", "api 1"]);
}

#[test]
fn products_of_one_template_are_apart_and_forks_of_one_name_are_one() {
    let sandbox = Sandbox::bare();
    let clones = [("a/shop", "acme/shop"), ("b/shop", "me/shop"), ("a/blog", "acme/blog"), ("c/shop", "acme/shop")];
    for (folder, origin) in clones {
        sandbox.git(&format!("init -q ../{folder}"));
        sandbox.git(&format!("-C ../{folder} remote add origin git@example.test:{origin}"));
        if folder != "c/shop" {
            sandbox.git(&format!("-C ../{folder} remote add upstream git@example.test:acme/template"));
        }
        revise(&sandbox, folder, 0);
    }
    assert_eq!(projects(&sandbox), ["blog 1", "shop 3"]);
}

#[test]
fn a_record_from_the_future_is_refused() {
    let line = "reviews record verdict --reviewer lead --verdict REVISE --ts 2999-01-01T00:00:00Z";
    Sandbox::bare().run(line).fails_with("not in the future");
}

#[test]
fn settings_that_cannot_be_read_are_named_beside_the_answer() {
    let sandbox = Sandbox::bare();
    sandbox.write("../.config/mow/config.json", "```json\n{\"same_projects\": [[\"shop\", \"fork\"]]}\n```\n");
    let said = sandbox.run("reviews").err;
    assert!(said.contains("config.json"), "{said}");
}
