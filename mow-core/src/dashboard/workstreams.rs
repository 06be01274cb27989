//! The rows of several workstreams on one dashboard. Each numbers its phases by itself.

use jiff::Timestamp;

use super::{Dashboard, Row, RowState, Sources, planning::Planning};
use crate::PhaseId;

fn rows_of(sources: Sources, now: Timestamp) -> Vec<Row> {
    Dashboard::new(sources, now).rows
}

/// Adds to `rows` those of each workstream that has work in progress.
///
/// Events and agents name only a number. They count for a phase that one workstream alone has, and else keep a row of their own.
pub(super) fn add_rows(rows: &mut Vec<Row>, sources: &mut Sources, now: Timestamp) {
    let mut active: Vec<(String, Planning, Vec<Row>)> = Vec::new();
    for (name, planning) in std::mem::take(&mut sources.workstreams) {
        let by_files =
            rows_of(Sources::default().with_config(sources.config.clone()).with_planning(planning.clone()), now);
        if by_files.iter().any(|row| row.state != RowState::Complete) {
            active.push((name, planning, by_files));
        } else {
            sources.planning.note_resting_workstream(name);
        }
    }
    let is_shared = |phase: &PhaseId| {
        let in_workstreams = active.iter().filter(|(_, _, own)| own.iter().any(|row| row.phase == *phase)).count();
        in_workstreams > 1 || sources.planning.folders.contains_key(phase) || sources.planning.table.contains_key(phase)
    };
    for (name, planning, by_files) in &active {
        let with_news = rows_of(sources.clone().with_planning(planning.clone()), now);
        for plain in by_files {
            let mut row = match with_news.iter().find(|row| row.phase == plain.phase) {
                Some(row) if !is_shared(&row.phase) => row.clone(),
                _ => Row { phase: PhaseId::named(&format!("{name}/{}", plain.phase.short())), ..plain.clone() },
            };
            if row.phase.is_numbered() {
                row.name = format!("{name}: {}", row.name);
            }
            rows.retain(|other| other.phase != row.phase);
            rows.push(row);
        }
    }
    rows.sort_by(|one, other| one.phase.cmp(&other.phase));
    if let [(_, only, _)] = &active[..]
        && sources.planning.milestone().total_phases() == 0
    {
        sources.planning = only.clone();
    }
}
