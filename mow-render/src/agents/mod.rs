//! The agents board: its list, an agent's detail, and its status line.

pub mod alert;
mod alert_line;
mod detail;
mod ended;
mod health;
mod log;
mod machines;
mod prompt;
mod state;
mod status;
mod table;
mod view;
mod waits;
mod whole;
mod worded;

use mow_core::{
    Fleet,
    fleet::{Agent, Details, Host, LinkState},
};

pub use alert_line::alert_line;
pub use ended::ended;
pub use health::{health_lines, health_mark, health_rows};
pub use log::log;
pub use machines::machines;
pub(crate) use state::look;
pub use state::state_mark;
pub use status::{fleet_counts, fleet_status_line};
use table::Table;
pub use view::{FleetAction, FleetView};
pub use waits::waits;
pub use worded::WordedRow;

use crate::{Line, MAX_WIDTH, Style};

/// Returns the whole board, printed once: the counts, the usage limits, one line for each agent, and what to do if it is empty or lacks detail.
///
/// ```
/// use mow_core::{Fleet, Timestamp, fleet::{Report, State}};
///
/// let (report, now) = (Report::custom("deploy", State::Waiting).with_detail("Promote?"), Timestamp::UNIX_EPOCH);
/// let lines = mow_render::fleet(&Fleet::from_reports([(&report, now)], now), 40);
/// assert_eq!(lines[1].to_string(), "● waiting  deploy  Promote?           0s");
/// ```
pub fn fleet(fleet: &Fleet, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    let troubles = machines::troubles(fleet, width, usize::MAX);
    let mut lines = health_rows(fleet, width, usize::MAX);
    if fleet.agents().is_empty() {
        return [lines, troubles, empty(fleet, width)].concat();
    }
    let table = Table::new(fleet, width);
    lines.push(status::counts(fleet, width));
    lines.extend(status::limits(fleet).map(|limits| limits.fit(width)));
    lines.extend((0..fleet.agents().len()).map(|index| table.row(index, false)));
    lines.extend(troubles);
    lines.extend(hint(fleet).into_iter().flat_map(|hint| hint.wrap(width)));
    lines
}

/// All that an agent asks for and has done, as `mow agents show` prints it. `fleet` names the other agents.
#[doc(hidden)]
pub fn details(details: &Details, fleet: &Fleet, width: usize) -> Vec<Line> {
    let width = width.min(MAX_WIDTH);
    detail::printed(details, fleet, width).into_iter().map(|line| line.fit(width)).collect()
}

/// Returns what an agent's row says of it, at its whole length: `Asks: Which colour?`.
#[doc(hidden)]
pub fn agent_line(agent: &Agent) -> Line {
    let flags = [
        (agent.is_stale(), "Stale · "),
        (agent.is_muted(), "Muted · "),
        (state::leaves_sandbox(agent), "No sandbox · "),
        (!agent.conflicts().is_empty(), "⚠ "),
    ];
    let start = flags.into_iter().filter(|(holds, _)| *holds).fold(Line::new(), |line, (_, flag)| line.text(flag));
    start.text(&state::explained(agent))
}

fn empty(fleet: &Fleet, width: usize) -> Vec<Line> {
    if fleet.machines().iter().any(|status| status.state() != LinkState::Connected) {
        return Line::new()
            .styled("No agents are running on the machines that have answered.", Style::BOLD)
            .wrap(width);
    }
    let others: Vec<_> =
        Host::HOOKABLE.iter().filter(|host| **host != Host::DEFAULT).map(|host| host.title()).collect();
    let lines = [
        Line::new().styled("No agents are running.", Style::BOLD),
        Line::new().text(&format!("Start {}, and it shows here.", Host::DEFAULT.title())),
        Line::new()
            .styled("mow setup --write --user", Style::BOLD)
            .text(&format!(" adds {}, and what each agent asks.", others.join(", "))),
    ];
    lines.into_iter().flat_map(|line| line.wrap(width)).collect()
}

/// What hooks would add, if some agent has none.
fn hint(fleet: &Fleet) -> Option<Line> {
    let text = "`mow setup --write --user` adds hooks, which tell what is asked, what failed, and the cost";
    fleet.agents().iter().any(|agent| !agent.is_hooked()).then(|| Line::new().styled(text, Style::DIM))
}
