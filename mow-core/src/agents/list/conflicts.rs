//! Which agents are in each other's way: living ones that have edited one file of one checkout since that file was last committed.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use jiff::Timestamp;

use super::agent::{Agent, Conflict};
use crate::agents::{sessions::Work, system::Place};

/// An agent's further conflicts are left out.
pub(super) const MOST_CONFLICTS: usize = 20;

/// Gives the time at which each of these files of a checkout was last committed or restored. It leaves out those that never were.
pub type LastCommits<'a> = &'a dyn Fn(&Place, &[&str]) -> HashMap<String, Timestamp>;

/// `work_of` is asked only where two agents of one checkout have edited anything, and `last_commits` only about files that both have.
pub(super) fn mark(
    agents: &mut [Agent],
    work_of: &mut dyn FnMut(&str, Option<Timestamp>) -> Arc<Work>,
    last_commits: LastCommits,
) {
    let mut by_checkout = HashMap::<_, Vec<usize>>::new();
    for (index, agent) in agents.iter().enumerate().filter(|(_, agent)| agent.changed > 0 && agent.is_running()) {
        by_checkout.entry(agent.place.folder()).or_default().push(index);
    }
    let groups: Vec<_> = by_checkout.into_values().filter(|group| group.len() > 1).collect();
    for mut group in groups {
        // The list's order changes with each state, and that of the conflicts must not.
        group.sort_by_key(|index| &agents[*index].id);
        let works: Vec<_> =
            group.iter().map(|index| (*index, work_of(&agents[*index].id, agents[*index].session.edited))).collect();
        let mut edits = BTreeMap::<&str, Vec<(usize, Timestamp)>>::new();
        for (index, work) in &works {
            for (file, at) in &work.files {
                edits.entry(file).or_default().push((*index, *at));
            }
        }
        edits.retain(|_, all| all.len() > 1);
        if edits.is_empty() {
            continue;
        }
        let committed = last_commits(&agents[group[0]].place, &Vec::from_iter(edits.keys().copied()));
        for (file, edits) in edits {
            let uncommitted = edits.iter().filter(|(_, at)| Some(at) > committed.get(file));
            let all: Vec<_> = uncommitted.map(|(index, _)| *index).collect();
            for own in &all {
                let room = MOST_CONFLICTS - agents[*own].conflicts.len();
                let others = all.iter().filter(|other| *other != own).take(room);
                let conflicts: Vec<_> =
                    others.map(|other| Conflict { file: file.to_owned(), with: agents[*other].id.clone() }).collect();
                agents[*own].conflicts.extend(conflicts);
            }
        }
    }
}
