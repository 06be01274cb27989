//! Names that tell agents apart.
//!
//! A hooked agent claims its number once, in its store, and so keeps its name whoever comes or goes.
//! Any other namesake gets the first number that is free.

use std::collections::{HashMap, HashSet};

use super::agent::Agent;
use crate::agents::sessions::numbered;

/// Renames each agent whose name another has a better right to: by having had it before a rename, by a claim, and then by age.
/// Another machine has told its own apart.
pub(super) fn tell_apart(agents: &mut [Agent]) {
    let mut by_right: Vec<usize> = (0..agents.len()).filter(|index| agents[*index].machine.is_none()).collect();
    by_right.sort_by_key(|index| {
        let Agent { session: client, id, .. } = &agents[*index];
        (client.is_renamed, !client.holds_name, client.opened, id)
    });

    let mut taken = HashSet::with_capacity(agents.len());
    by_right.retain(|index| !taken.insert(agents[*index].name.as_str()));
    if by_right.is_empty() {
        return;
    }
    let mut taken: HashSet<String> = taken.into_iter().map(str::to_owned).collect();
    let mut last_numbers = HashMap::<String, usize>::new();
    for index in by_right {
        let agent = &mut agents[index];
        let number = last_numbers.entry(agent.name.clone()).or_insert(1);
        while !taken.insert(numbered(&agent.name, *number)) {
            *number += 1;
        }
        agent.name = numbered(&agent.name, *number);
    }
}
