//! Which agents are in each other's way: living ones that have edited one file of one checkout since its last commit.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use jiff::Timestamp;

use super::agent::{Agent, Conflict};
use crate::agents::{sessions::Work, system::Place};

/// An agent's further conflicts are left out.
pub(super) const MOST_CONFLICTS: usize = 20;

/// `work_of` and `last_commit` are asked only where two agents of one checkout have edited anything.
pub(super) fn mark(
    agents: &mut [Agent],
    work_of: &mut dyn FnMut(&str, Option<Timestamp>) -> Arc<Work>,
    last_commit: &dyn Fn(&Place) -> Option<Timestamp>,
) {
    let mut by_checkout = HashMap::<_, Vec<usize>>::new();
    for (index, agent) in agents.iter().enumerate().filter(|(_, agent)| agent.changed > 0 && agent.is_running()) {
        by_checkout.entry(agent.place.folder()).or_default().push(index);
    }
    let groups: Vec<_> = by_checkout.into_values().filter(|group| group.len() > 1).collect();
    for mut group in groups {
        // The list's order changes with each state, and that of the conflicts must not.
        group.sort_by_key(|index| &agents[*index].id);
        let committed = last_commit(&agents[group[0]].place);
        group.retain(|index| agents[*index].session.edited > committed);
        let works: Vec<_> =
            group.iter().map(|index| (*index, work_of(&agents[*index].id, agents[*index].session.edited))).collect();
        let mut editors = BTreeMap::<&str, Vec<usize>>::new();
        for (index, work) in &works {
            for (file, _) in work.files.iter().filter(|(_, at)| Some(*at) > committed) {
                editors.entry(file).or_default().push(*index);
            }
        }
        for (file, all) in editors.into_iter().filter(|(_, all)| all.len() > 1) {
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
