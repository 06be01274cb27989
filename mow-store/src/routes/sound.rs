//! One system sound for "needs you", and another for "done".

use std::{process::Command, time::Duration};

use mow_core::{
    Config,
    alerts::{Alert, AlertKind},
};

use crate::{
    delivery::{Deliver, Delivery, Notice, RouteOptions},
    program::{on_path, output_for},
};

const TIMEOUT: Duration = Duration::from_secs(10);

/// A program that plays a sound, and its last argument for each of the two.
struct Player {
    program: &'static str,
    options: &'static [&'static str],
    needs_you: &'static str,
    done: &'static str,
}

const WARNING_FILE: &str = "/usr/share/sounds/freedesktop/stereo/dialog-warning.oga";
const COMPLETE_FILE: &str = "/usr/share/sounds/freedesktop/stereo/complete.oga";
const PLAYERS: [Player; 4] = [
    Player {
        program: "afplay",
        options: &[],
        needs_you: "/System/Library/Sounds/Ping.aiff",
        done: "/System/Library/Sounds/Glass.aiff",
    },
    Player { program: "canberra-gtk-play", options: &["--id"], needs_you: "dialog-warning", done: "complete" },
    Player { program: "pw-play", options: &[], needs_you: WARNING_FILE, done: COMPLETE_FILE },
    Player { program: "paplay", options: &[], needs_you: WARNING_FILE, done: COMPLETE_FILE },
];

/// Plays a sound for each notification, while the setting `sound` is on.
#[derive(Debug)]
pub struct Sound;

impl Sound {
    /// Returns the options that all of mow's programs give it.
    pub fn options() -> RouteOptions {
        RouteOptions::new("sound").at_the_desk()
    }
}

impl Deliver for Sound {
    /// A sound that comes late would mislead, so none is tried again.
    fn deliver(&self, notice: &Notice) -> Delivery {
        let mut failure = "none of afplay, canberra-gtk-play, pw-play and paplay is installed".to_owned();
        for player in PLAYERS.iter().filter(|player| on_path(player.program).is_some()) {
            let sound = if notice.alert().kind() == AlertKind::Idle { player.done } else { player.needs_you };
            match output_for(Command::new(player.program).args(player.options).arg(sound), "", TIMEOUT) {
                Ok(_) => return Delivery::Delivered,
                Err(cause) => failure = cause,
            }
        }
        Delivery::GiveUp(failure)
    }

    fn wants(&self, alert: &Alert, config: &Config) -> bool {
        config.sound() && alert.limit().is_none()
    }
}
