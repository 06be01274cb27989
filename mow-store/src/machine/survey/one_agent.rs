//! One agent's row by its id, without reading every other session.

use std::time::Duration;

use mow_core::{Fleet, Timestamp};

use super::Survey;
use crate::machine::{state::StateFolder, status_files::StatusFolder};

/// Returns a fleet of only the agent with exactly this id. It returns `None` if there is no such session,
/// or if other sessions could change its row, and the caller must then read them all.
pub(in crate::machine) fn fleet_of_one(state: &StateFolder, id: &str, stall_after: Option<Duration>) -> Option<Fleet> {
    let session = state.sessions.get(id).filter(|session| !session.is_found_by_process())?;
    let file = StatusFolder::file_of(&session, &state.settings, state.system);
    let folders = StatusFolder::all(&state.settings, [&session]);
    let mut survey = Survey::of(state, vec![session.clone()], &Vec::from_iter(&file), &folders, |_| true);
    survey.read_choices(state);

    let fleet = survey.fleet(stall_after, Timestamp::now());
    let [row] = fleet.agents() else { return None };
    // A name that is not claimed, such as one that the person gave, yields to any namesake.
    let is_certain = row.id() == id
        && session.row_stands_alone(row, state.system)
        && row.holds_name()
        && !Survey::has_read_a_death_too_early(&fleet, state);
    is_certain.then_some(fleet)
}
