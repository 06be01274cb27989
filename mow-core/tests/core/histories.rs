//! Random histories of repositories and worktrees, at which mow looks at random moments.
//! Each record must end under its true project or be in doubt, and what a look has shown for certain must stay.

use std::collections::{BTreeMap, BTreeSet};

use mow_core::{
    TimeZone,
    reviews::{
        Calendar, Memory, PathHistory, ProjectReport, ProjectSettings, RecordsFile, Repository, Tally, hyphenated,
        new_record_in, projects,
    },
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

#[derive(Clone, Debug)]
enum Change {
    Clone(usize),
    AddWorktree,
    Move,
    Remove,
    Look,
    Record { is_mows: bool, in_subfolder: bool },
}

/// A change to one of the checkouts, at one of the places.
type Step = (Change, usize, usize);

fn step() -> impl Strategy<Value = Step> {
    let change = prop_oneof![
        3 => (0..TRUE.len()).prop_map(Change::Clone),
        2 => Just(Change::AddWorktree),
        1 => Just(Change::Move),
        2 => Just(Change::Remove),
        3 => Just(Change::Look),
        6 => any::<(bool, bool)>().prop_map(|(is_mows, in_subfolder)| Change::Record { is_mows, in_subfolder }),
    ];
    (change, 0..8_usize, 0..2_usize)
}

#[derive(Clone)]
struct Checkout {
    truth: usize,
    main: String,
    made: i64,
}

#[derive(Default)]
struct World {
    checkouts: BTreeMap<String, Checkout>,
    /// The records of each folder. A record's reviewer is its true project and its minute.
    files: BTreeMap<String, String>,
    remembered: BTreeMap<String, PathHistory>,
    /// The reviewers of the records that no look has followed yet, each with its checkout's path.
    unseen: Vec<(String, String)>,
    /// Those of the records whose checkout mow saw after they were written, or that note their remote.
    certain: BTreeSet<String>,
}

impl World {
    fn take(&mut self, minute: i64, (change, chosen, place): Step) {
        let chosen = self.checkouts.iter().nth(chosen % self.checkouts.len().max(1));
        let chosen = chosen.map(|(path, checkout)| (path.clone(), checkout.clone()));
        let main_path = |truth: usize| format!("/{}/{}", PARENTS[place], TRUE[truth].0);
        match (change, chosen) {
            (Change::Look, _) => self.look(minute),
            (Change::Clone(truth), _) => {
                self.put(main_path(truth), Checkout { truth, main: main_path(truth), made: minute });
            }
            (Change::AddWorktree, Some((_, checkout))) => {
                self.put(format!("/src/{}", WORKTREES[place]), Checkout { made: minute, ..checkout });
            }
            (Change::Remove, Some((path, _))) => self.remove(&path),
            (Change::Move, Some((_, Checkout { truth, main, .. }))) if main != main_path(truth) => {
                let made = self.checkouts[&main].made;
                self.remove(&main);
                self.put(main_path(truth), Checkout { truth, main: main_path(truth), made });
            }
            (Change::Record { is_mows, in_subfolder }, Some((path, Checkout { truth, main, .. }))) => {
                let cwd = if in_subfolder { format!("{path}/web") } else { path.clone() };
                let reviewer = format!("{truth} {minute}");
                let detail = json!({"reviewer": reviewer, "verdict": "REVISE"});
                let record = if is_mows {
                    let (repository, fields) = (Repository::new(&main, TRUE[truth].1), serde_json::from_value(detail));
                    new_record_in("verdict", &cwd, Some(&repository), at(minute), fields.unwrap()).unwrap().to_string()
                } else {
                    // Review Squad's hook always names the project after the folder.
                    let project = cwd.rsplit('/').next();
                    json!({"ts": at(minute), "event": "verdict", "cwd": cwd, "project": project, "detail": detail})
                        .to_string()
                };
                *self.files.entry(hyphenated(&cwd)).or_default() += &(record + "\n");
                self.unseen.push((reviewer, path));
                if is_mows {
                    self.look(minute);
                }
            }
            _ => {}
        }
    }

    fn put(&mut self, path: String, checkout: Checkout) {
        self.remove(&path);
        self.checkouts.insert(path, checkout);
    }

    fn remove(&mut self, path: &str) {
        self.checkouts.retain(|own, checkout| own != path && checkout.main != path);
        self.unseen.retain(|(_, own)| self.checkouts.contains_key(own));
    }

    fn look(&mut self, minute: i64) {
        for (path, Checkout { truth, main, made }) in &self.checkouts {
            let repository = Repository::new(main, TRUE[*truth].1).with_mark(Some(self.checkouts[main].made as u64));
            self.remembered.entry(path.clone()).or_default().see(repository, Some(at(*made)), at(minute));
        }
        self.certain.extend(self.unseen.drain(..).map(|(reviewer, _)| reviewer));
    }

    fn answer(&self, is_reversed: bool) -> Vec<Value> {
        let (calendar, mut memory) = (Calendar::new(at(100), TimeZone::UTC), Memory::default());
        for (path, history) in &self.remembered {
            memory.add(path, history.clone(), self.checkouts.contains_key(path));
        }
        let read = |text: &str, cuts| {
            let mut tally = Tally::new(&calendar).with_cuts(cuts);
            tally.push(text);
            tally
        };
        let tally = |text: &String| read(text, read(text, Vec::new()).cuts_needed(&memory).unwrap_or_default());
        let mut tallies: Vec<_> = self.files.iter().map(|(folder, text)| (folder, tally(text))).collect();
        if is_reversed {
            tallies.reverse();
        }
        let files = tallies.iter().map(|(folder, tally)| RecordsFile::new(folder, tally));
        let all = projects(files, &memory, &ProjectSettings::default());
        let mut answer: Vec<_> = all.iter().map(|it| json!(ProjectReport::of(it, &calendar))).collect();
        answer.sort_by_key(|project| project["id"].to_string());
        answer
    }
}

fn reviewers(project: &Value) -> impl Iterator<Item = &String> {
    project["reviewers"].as_object().unwrap().keys()
}

fn truth_of(reviewer: &str) -> usize {
    reviewer[..1].parse().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(33), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_record_ends_under_its_true_project_or_is_in_doubt(steps in prop::collection::vec(step(), 1..40)) {
        let mut world = World::default();
        // A checkout that is moved to a path keeps its age, so only a look tells when it came there.
        let has_moves = steps.iter().any(|(change, ..)| matches!(change, Change::Move));
        (0..).zip(steps).for_each(|(minute, step)| world.take(minute, step));
        world.look(50);
        let projects = world.answer(false);
        prop_assert_eq!(projects.iter().flat_map(reviewers).count(), world.files.values().flat_map(|it| it.lines()).count());
        let mut homes = BTreeMap::new();
        for project in &projects {
            let is_a_guess = project["guessed_folders"] != json!([]);
            let truths: BTreeSet<_> = reviewers(project).map(|it| truth_of(it)).collect();
            // A folder that mow never saw may have been two projects' in turn.
            let has_certain = reviewers(project).any(|it| world.certain.contains(it));
            prop_assert!(truths.len() == 1 || is_a_guess || !has_certain || has_moves, "{project}");
            for truth in reviewers(project).filter(|it| world.certain.contains(*it)).map(|it| truth_of(it)) {
                prop_assert!(project["name"] == TRUE[truth].0 || (has_moves && is_a_guess), "{project}");
                let home = homes.entry(truth).or_insert(&project["id"]);
                prop_assert!(*home == &project["id"] || TRUE[truth].1.is_none() || has_moves, "{project}");
            }
        }
        for key in ["id", "label"] {
            prop_assert_eq!(projects.iter().map(|it| it[key].to_string()).collect::<BTreeSet<_>>().len(), projects.len());
        }
        let outline = |all: &[Value]| all.iter().map(|it| json!([it["id"], it["label"], it["reviewers"], it["guessed_folders"]])).collect::<Vec<_>>();
        prop_assert_eq!(outline(&projects), outline(&world.answer(true)));

        // Removing every folder changes no answer.
        world.checkouts.clear();
        prop_assert_eq!(outline(&projects), outline(&world.answer(false)));
    }
}
