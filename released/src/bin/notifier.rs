//! Tells of each agent that needs you, on standard output and on the desktop.

fn main() -> Result<(), mow_store::Error> {
    for (index, update) in mow_store::Machine::from_env().watch()?.enumerate() {
        if index == 0 {
            println!("Watching {} agents", update.fleet().agents().len());
        }
        for alert in update.alerts() {
            println!("{}: {}", alert.headline().escape_debug(), alert.detail().escape_debug());
            if let Err(cause) = mow_store::notify(alert.headline(), alert.detail()) {
                eprintln!("The desktop was not told: {cause}");
            }
        }
    }
    Ok(())
}
