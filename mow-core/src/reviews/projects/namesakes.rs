//! The second half of the rule: origins with one name and no remote to tell them apart are joined, as a guess.

use super::{Project, origins::Identity};
use crate::reviews::last_part;

/// How much is known of an origin, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    HasRemote,
    WasSeen,
    /// mow has never seen it as a repository, but it is the top of a project.
    Checkout,
    /// Its records name another project than their folder, as those of a worktree or a subfolder do.
    Satellite,
}

impl Standing {
    pub(super) fn of(identity: &Identity<'_>) -> Self {
        match identity {
            Identity::Remote(_) => Self::HasRemote,
            Identity::Seen(_) => Self::WasSeen,
            Identity::Folder { name: Some(_), .. } => Self::Satellite,
            Identity::Noted { .. } | Identity::Folder { .. } => Self::Checkout,
        }
    }
}

/// Joins projects that all have one name. `is_parted` says which the person keeps apart.
pub(super) fn join<'a>(mut all: Vec<Project<'a>>, is_parted: impl Fn(&Project<'a>) -> bool) -> Vec<Project<'a>> {
    all.sort_by_key(|project| project.standing);
    let is_alone = |index: usize| {
        let is_rival =
            |other: usize| all[other].standing != Standing::Satellite && all[other].shares_owner(&all[index]);
        (0..all.len()).all(|other| other == index || !is_rival(other))
    };
    let alone: Vec<_> = (0..all.len()).map(is_alone).collect();
    let mut kept: Vec<Project<'a>> = Vec::new();
    for (mut project, is_alone) in all.into_iter().zip(alone) {
        let may_join = project.standing != Standing::HasRemote && project.has_records() && !is_parted(&project);
        match if may_join { possible_owners(&project, is_alone, &kept) } else { Vec::new() }[..] {
            [only] => kept[only].take_in(project),
            [] => kept.push(project),
            ref several => {
                if project.standing != Standing::WasSeen {
                    let count = several.len();
                    project.label = format!("{} (a removed folder, which {count} projects could own)", project.name);
                }
                kept.push(project);
            }
        }
    }
    kept
}

/// The places among `known` of those that could own the project's records, by the strongest tie that any has.
/// `is_alone` says that its owner has no other checkout of this name.
fn possible_owners<'a>(project: &Project<'a>, is_alone: bool, known: &[Project<'a>]) -> Vec<usize> {
    let is_satellite = project.standing == Standing::Satellite;
    let may_have_moved =
        |other: &Project<'_>| project.standing == Standing::Checkout && other.standing < Standing::Checkout;
    let is_inside = |other: &Project<'_>| {
        let rest = project.path.zip(other.path).and_then(|(own, above)| own.strip_prefix(above));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']))
    };
    let ties: [&dyn Fn(&Project<'a>) -> bool; 3] = [
        &|other| other.shares_owner(project) && is_inside(other) && (is_satellite || may_have_moved(other)),
        &|other| other.shares_owner(project) && (is_satellite || may_have_moved(other)),
        &|other| !other.shares_owner(project) && (is_satellite || is_alone),
    ];
    let tied = |tie: &&dyn Fn(&Project<'a>) -> bool| (0..known.len()).filter(|it| tie(&known[*it])).collect::<Vec<_>>();
    ties.iter().map(tied).find(|owners| !owners.is_empty()).unwrap_or_default()
}

/// Adds to each label that several have: first the folder above, then the member, then the start of the id.
pub(super) fn tell_apart(projects: &mut [Project<'_>]) {
    let endings: [fn(&Project<'_>) -> Option<String>; 3] = [
        |project| {
            let path = project.path?.trim_end_matches(['/', '\\']);
            Some(last_part(path.strip_suffix(last_part(path))?).to_owned()).filter(|above| !above.is_empty())
        },
        |project| project.files.first()?.member.map(str::to_owned),
        |project| Some(project.id.get(..4)?.to_owned()),
    ];
    for ending in endings {
        let mut bearers = std::collections::HashMap::<_, usize>::new();
        for project in projects.iter().filter(|project| project.has_records()) {
            *bearers.entry(project.label.clone()).or_default() += 1;
        }
        for project in projects.iter_mut().filter(|project| bearers.get(&project.label) > Some(&1)) {
            if let Some(ending) = ending(project) {
                project.label = format!("{} ({ending})", project.name);
            }
        }
    }
}
