//! Random histories of repositories and worktrees. Each record must end under its true project, or the answer must say that it guesses.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use mow_core::{
    TimeZone,
    reviews::{Calendar, ProjectReport, RecordsFile, Repository, Tally, hyphenated, new_record_in, projects},
};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::at;

/// The true projects, each with its name and its remote.
const TRUE: [(&str, Option<&str>); 6] = [
    ("shop", Some("git@example.test:acme/shop")),
    ("blog", Some("git@example.test:acme/blog")),
    ("api", Some("git@example.test:acme/api")),
    ("api", Some("git@example.test:zeta/api")),
    ("notes", None),
    ("notes", None),
];
const PARENTS: [&str; 2] = ["src", "work"];
const WORKTREES: [&str; 2] = ["fix", "shop-2"];
const MEMBERS: [&str; 2] = ["one", "two"];

#[derive(Clone, Debug)]
enum Change {
    Clone(usize),
    AddWorktree,
    Move,
    Remove,
    Record { is_mows: bool, in_subfolder: bool },
}

/// A change by a member, to one of their checkouts, at one of the places.
type Step = (usize, Change, usize, usize);

fn step() -> impl Strategy<Value = Step> {
    let change = prop_oneof![
        3 => (0..TRUE.len()).prop_map(Change::Clone),
        2 => Just(Change::AddWorktree),
        1 => Just(Change::Move),
        2 => Just(Change::Remove),
        6 => any::<(bool, bool)>().prop_map(|(is_mows, in_subfolder)| Change::Record { is_mows, in_subfolder }),
    ];
    (0..MEMBERS.len(), change, 0..8_usize, 0..2_usize)
}

#[derive(Default)]
struct World {
    /// Each checkout's true project and its main checkout, by its path.
    checkouts: BTreeMap<String, (usize, String)>,
    /// The records of each member's folders. A record's reviewer is the number of its true project.
    files: BTreeMap<(usize, String), String>,
    /// The true projects that have had each path.
    holders: HashMap<String, BTreeSet<usize>>,
}

impl World {
    fn take(&mut self, second: usize, (member, change, chosen, place): Step) {
        let home = format!("/{}", MEMBERS[member]);
        let own: Vec<_> = self.checkouts.iter().filter(|(path, _)| path.starts_with(&home)).collect();
        let chosen =
            own.get(chosen % own.len().max(1)).map(|(path, (truth, main))| ((*path).clone(), *truth, main.clone()));
        let main_path = |truth: usize| format!("{home}/{}/{}", PARENTS[place], TRUE[truth].0);
        match (change, chosen) {
            (Change::Clone(truth), _) => self.put(main_path(truth), truth, main_path(truth)),
            (Change::AddWorktree, Some((_, truth, main))) => {
                self.put(format!("{home}/src/{}", WORKTREES[place]), truth, main)
            }
            (Change::Remove, Some((path, ..))) => self.remove(&path),
            (Change::Move, Some((_, truth, main))) => {
                self.remove(&main);
                self.put(main_path(truth), truth, main_path(truth));
            }
            (Change::Record { is_mows, in_subfolder }, Some((path, truth, main))) => {
                let cwd = if in_subfolder { format!("{path}/web") } else { path };
                let detail = json!({"reviewer": truth.to_string(), "verdict": "REVISE"});
                let record = if is_mows {
                    let (repository, fields) = (Repository::new(&main, TRUE[truth].1), serde_json::from_value(detail));
                    new_record_in("verdict", &cwd, Some(&repository), at(second as i64), fields.unwrap())
                        .unwrap()
                        .to_string()
                } else {
                    json!({"ts": at(second as i64), "event": "verdict", "cwd": cwd, "project": TRUE[truth].0, "detail": detail}).to_string()
                };
                *self.files.entry((member, hyphenated(&cwd))).or_default() += &(record + "\n");
            }
            (_, None) => {}
        }
    }

    fn put(&mut self, path: String, truth: usize, main: String) {
        self.remove(&path);
        self.holders.entry(path.clone()).or_default().insert(truth);
        self.checkouts.insert(path, (truth, main));
    }

    fn remove(&mut self, path: &str) {
        self.checkouts.retain(|own, (_, main)| own != path && main != path);
    }

    /// What git would say. Only the first member's folders are on this machine.
    fn disk(&self) -> HashMap<String, Repository> {
        let here = self.checkouts.iter().filter(|(path, _)| path.starts_with("/one"));
        let with_subfolder = here.flat_map(|(path, it)| [(path.clone(), it), (format!("{path}/web"), it)]);
        with_subfolder.map(|(path, (truth, main))| (path, Repository::new(main, TRUE[*truth].1))).collect()
    }

    /// Whether two namesakes have had one path. A record that notes no remote then leaves no trace of which it was from.
    fn has_twins(&self, name: &str) -> bool {
        self.holders.values().any(|all| all.iter().filter(|truth| TRUE[**truth].0 == name).count() > 1)
    }
}

fn answer(world: &World, is_reversed: bool) -> Vec<Value> {
    let (calendar, disk) = (Calendar::new(at(100), TimeZone::UTC), world.disk());
    let tally = |text: &String| {
        let mut tally = Tally::new(&calendar);
        tally.push(text);
        tally
    };
    let mut tallies: Vec<_> = world.files.iter().map(|(place, text)| (place, tally(text))).collect();
    if is_reversed {
        tallies.reverse();
    }
    let files = tallies.iter().map(|((member, folder), tally)| {
        RecordsFile::new(folder, tally).with_root(MEMBERS[*member], Some(MEMBERS[*member])).with_repositories(&disk)
    });
    let mut answer: Vec<_> = projects(files).iter().map(|it| json!(ProjectReport::of(it, &calendar))).collect();
    answer.sort_by_key(|project| project["id"].to_string());
    answer
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(33), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_record_ends_under_its_true_project_or_is_called_a_guess(steps in prop::collection::vec(step(), 1..40)) {
        let mut world = World::default();
        steps.into_iter().enumerate().for_each(|(second, step)| world.take(second, step));
        let projects = answer(&world, false);
        let total = |project: &Value| project["verdicts"]["REVISE"].as_u64().unwrap() as usize;
        prop_assert_eq!(projects.iter().map(total).sum::<usize>(), world.files.values().flat_map(|it| it.lines()).count());
        for project in &projects {
            let truths: Vec<usize> = project["reviewers"].as_object().unwrap().keys().map(|it| it.parse().unwrap()).collect();
            let name = project["name"].as_str().unwrap();
            // So the parts of a project that could not be joined are shown as namesakes.
            prop_assert!(truths.iter().all(|truth| TRUE[*truth].0 == name), "{name} has {truths:?}");
            let is_a_guess = project["guessed_folders"] != json!([]);
            prop_assert!(truths.len() == 1 || is_a_guess || world.has_twins(name), "{name} has {truths:?}");
        }
        for key in ["id", "label"] {
            prop_assert_eq!(projects.iter().map(|it| it[key].to_string()).collect::<BTreeSet<_>>().len(), projects.len());
        }
        let outline = |all: &[Value]| all.iter().map(|it| json!([it["id"], it["label"], it["reviewers"], it["guessed_folders"]])).collect::<Vec<_>>();
        prop_assert_eq!(outline(&projects), outline(&answer(&world, true)));
    }
}
