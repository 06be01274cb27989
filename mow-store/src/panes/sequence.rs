//! A notification as an escape sequence, written straight to a terminal's device. tmux would drop it on any other way.

use std::{fs::File, io::Write};

use mow_core::{DesktopNotification, Timestamp};
use mow_render::alert::Notifier;

use super::tmux::ClientTerminal;

/// Raises a notification in the first of `terminals` that has a sequence for one, and returns whether any had.
/// `variable` gives the variables of a process in those terminals, which may tell more of them than their names do.
pub fn notify_in(
    terminals: &[ClientTerminal],
    setting: DesktopNotification,
    variable: &dyn Fn(&str) -> Option<String>,
    headline: &str,
    detail: &str,
) -> bool {
    terminals.iter().any(|terminal| {
        let by_name = Notifier::new(setting, |name| (name == "TERM").then(|| terminal.names.clone()));
        let notifier = if by_name.has_sequence() { by_name } else { Notifier::new(setting, variable) };
        // kitty replaces a notification that has the id of an earlier one, from any run.
        let sequence = notifier.say(headline, detail, Timestamp::now().as_microsecond().unsigned_abs());
        notifier.has_sequence() && open(terminal).and_then(|mut device| device.write_all(sequence.as_bytes())).is_ok()
    })
}

/// The device must not become this process's controlling terminal, and one that is frozen must not hold the route up.
fn open(terminal: &ClientTerminal) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            (OFlags::NOCTTY | OFlags::NONBLOCK).bits() as i32,
        );
    }
    options.write(true).open(&terminal.device)
}
