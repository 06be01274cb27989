//! Plays scripted agents on the agents board, then three workers on the phase dashboard.
//! It needs no host, and works in a temporary folder.

mod agents;
mod phases;
mod stage;

use stage::Stage;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let home = tempfile::tempdir()?;
    agents::play(&mut Stage::new("Every agent on the machine, as in `mow watch --all`")?)?;
    phases::play(&mut Stage::new("One project's phases, as in `mow watch`")?, home.path())
}
