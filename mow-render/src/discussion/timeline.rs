//! Every member's events, in the order in which they happened.

use std::collections::HashMap;

use mow_core::{TimeZone, discussion::Team};

use super::parts::{Scroll, color, hang, line};
use crate::{Line, Style};

const NAME_CELLS: usize = 16;

pub(super) fn lines(team: &Team, scroll: &Scroll, zone: &TimeZone, width: usize, room: usize) -> Vec<Line> {
    let members = team.members();
    let mut events: Vec<_> = members
        .iter()
        .enumerate()
        .flat_map(|(index, member)| member.events().map(move |event| (event, index)))
        .collect();
    events.sort_by_key(|((time, _), _)| *time);
    if events.is_empty() {
        return vec![line().styled("No events yet", Style::DIM)];
    }
    // A broadcast is an event of each member, and shows once.
    let mut hearers = HashMap::<_, usize>::new();
    events.iter().for_each(|(event, _)| *hearers.entry(*event).or_default() += 1);
    let name_cells = members.iter().map(|member| line().text(member.id()).width()).fold(3, usize::max).min(NAME_CELLS);
    let rows = events.iter().rev().filter_map(|((time, text), index)| {
        let name = match members.len() > 1 && hearers[&(*time, *text)] >= members.len() {
            true => (*index == 0).then(|| line().styled("all", Style::BOLD))?,
            false => line().styled(members[*index].id(), color(*index)),
        };
        let head = line().styled(&zone.to_datetime(*time).strftime("%H:%M:%S ").to_string(), Style::DIM);
        Some(hang(&head.append(&name.exactly(name_cells)).text(" "), line().text(text), width))
    });
    scroll.rows(rows, room)
}
