//! Lists the agents on this machine, the most urgent first.

use mow_core::Timestamp;
use mow_store::Machine;

fn main() {
    let mut warnings = Vec::new();
    let fleet = Machine::from_env().fleet(Timestamp::now(), &mut warnings);
    for agent in fleet.agents() {
        // An agent's words are foreign text, which `clean` makes safe for a terminal.
        println!("{}", mow_render::clean(&format!("{} is {}: {}", agent.name(), agent.state(), agent.detail())));
    }
    warnings.iter().for_each(|warning| eprintln!("Warning: {warning}"));
}
