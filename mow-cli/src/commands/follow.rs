//! `mow agents --follow --json`: the list as a stream of lines.

use std::time::Duration;

use mow_core::Timestamp;
use mow_store::{Machine, WatchOptions};

use crate::{Context, failure::Outcome};

/// With no change, the list is printed again this often. So a reader knows that the stream lives, and the stream that its reader does.
const HEARTBEAT: Duration = Duration::from_secs(3);

/// Prints the list at once and on each change, until the reader has gone.
pub(crate) fn follow(machine: &Machine, options: WatchOptions, context: &mut Context) -> Outcome {
    let mut watcher = machine.watch_with(options)?;
    let (mut latest, mut warned) = (watcher.next(), Vec::new());
    while let Some(update) = latest {
        context.warnings.extend(update.warnings().iter().filter(|warning| !warned.contains(*warning)).cloned());
        warned = update.warnings().to_vec();
        context.print_json_line(serde_json::to_string(&update.fleet().clone().at(Timestamp::now()))?)?;
        latest = watcher.next_timeout(HEARTBEAT).or(Some(update));
    }
    Ok(())
}
