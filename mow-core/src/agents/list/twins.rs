//! One session that is heard of twice, since its machine was added twice or shares this one's home folder.

use std::collections::HashMap;

use super::agent::Agent;

/// Keeps one row for each session: that of the reader who knows the most, and of equals the first.
pub(super) fn drop_twins(agents: &mut Vec<Agent>) {
    let mut is_dropped = vec![false; agents.len()];
    let mut namesakes = HashMap::<&str, Vec<usize>>::with_capacity(agents.len());
    for (index, agent) in agents.iter().enumerate() {
        let kept = namesakes.entry(agent.local_id()).or_default();
        match kept.iter_mut().find(|other| are_twins(&agents[**other], agent)) {
            Some(twin) if unreliability(agent) < unreliability(&agents[*twin]) => {
                is_dropped[std::mem::replace(twin, index)] = true
            }
            Some(_) => is_dropped[index] = true,
            None => kept.push(index),
        }
    }
    let mut is_dropped = is_dropped.into_iter();
    agents.retain(|_| is_dropped.next() == Some(false));
}

/// An earlier release tells no mark. Its rows are twins if they were last heard of in the same millisecond.
fn are_twins(one: &Agent, other: &Agent) -> bool {
    match one.alerting.mark.zip(other.alerting.mark) {
        Some((own, others)) => own == others,
        None => one.on_own_clock(one.heard) == other.on_own_clock(other.heard) && one.place == other.place,
    }
}

fn unreliability(agent: &Agent) -> (bool, bool) {
    (agent.is_stale, agent.session.is_unprobed)
}
