//! A board's routes. The library's dispatcher feeds them, and they hand back what the board must print.

use std::{io, sync::mpsc};

use mow_core::{
    Config,
    alerts::{Alert, OpenAlerts},
    fleet::State,
};
use mow_render::alert::BELL;
use mow_store::{
    Deliver, Delivery, Desktop, Dispatcher, Machine, Notice, RouteOptions, Standing, Update,
    routes::{Exec, NO_DESKTOP, Sharing, Sound},
};

use super::Ways;
use crate::live::{Waker, has_screen};

/// What a route has for the board.
enum Output {
    Sequence(String),
    Line(Box<Alert>),
    Failure(String),
}

/// All that the routes have had for the board since it last asked.
#[derive(Default)]
pub(crate) struct Outputs {
    /// For a terminal.
    pub(crate) sequences: String,
    /// The alerts to print, where there is no screen.
    pub(crate) lines: Vec<Alert>,
    pub(crate) failures: Vec<String>,
}

#[derive(Clone)]
struct Outbox {
    sender: mpsc::Sender<Output>,
    waker: Waker,
}

impl Outbox {
    fn put(&self, output: Output) -> Delivery {
        let sent = self.sender.send(output);
        self.waker.refresh();
        sent.map_or_else(|_| Delivery::Retry("the board has closed".to_owned()), |()| Delivery::Delivered)
    }
}

/// The desktop, by the system's notifier or by this terminal's sequence.
struct BoardDesktop {
    desktop: Desktop,
    outbox: Outbox,
}

impl Deliver for BoardDesktop {
    fn deliver(&self, notice: &Notice) -> Delivery {
        let print = |sequence| drop(self.outbox.put(Output::Sequence(sequence)));
        let notified = Ways::new(notice.config(), has_screen()).notify(&self.desktop, notice, print);
        notified.map_or_else(Delivery::Retry, |(_, delivery)| delivery)
    }

    fn withdraw(&self, receipt: &str) -> Result<(), String> {
        self.desktop.withdraw(receipt)
    }

    fn standing(&self, receipt: &str) -> Standing {
        self.desktop.standing(receipt)
    }

    /// A board with no way to the desktop leaves each alert to one that has a way.
    fn wants(&self, _: &Alert, config: &Config) -> bool {
        !Ways::new(config, has_screen()).all().is_empty()
    }
}

struct Bell(Outbox);

impl Deliver for Bell {
    fn deliver(&self, _: &Notice) -> Delivery {
        self.0.put(Output::Sequence(BELL.to_owned()))
    }

    fn wants(&self, _: &Alert, config: &Config) -> bool {
        config.terminal_bell()
    }
}

struct Lines(Outbox);

impl Deliver for Lines {
    fn deliver(&self, notice: &Notice) -> Delivery {
        self.0.put(Output::Line(Box::new(notice.alert().clone())))
    }

    /// A pin in a project's log is printed as its event.
    fn wants(&self, alert: &Alert, _: &Config) -> bool {
        alert.agent().is_some() || alert.pin().is_none()
    }
}

pub(crate) struct Routes {
    dispatcher: Dispatcher,
    outputs: mpsc::Receiver<Output>,
    title: String,
}

impl Routes {
    /// `exec` is the person's command, with the options for it.
    pub(crate) fn new(machine: &Machine, exec: Option<(RouteOptions, Exec)>, waker: Waker) -> io::Result<Self> {
        let (sender, outputs) = mpsc::channel();
        let outbox = Outbox { sender, waker };
        let for_failures = outbox.clone();
        let mut dispatcher = Dispatcher::new(machine).on_failure(move |route| {
            // A board on a server has no desktop, which its person knows.
            if let Some(cause) = route.failure().filter(|cause| *cause != NO_DESKTOP) {
                for_failures.put(Output::Failure(format!("{} failed: {cause}", route.name())));
            }
        });
        // The board's watcher has chosen the kinds already.
        let for_all = |options: RouteOptions| options.on([State::Waiting, State::Failed, State::Idle, State::Stalled]);
        let own = |name| for_all(RouteOptions::new(name).shared_as(name, Sharing::EachWatcher));

        let record = Ways::new(&machine.config(&mut Vec::new()), has_screen()).record_name();
        let desktop = BoardDesktop { desktop: Desktop::new(machine), outbox: outbox.clone() };
        dispatcher.add(for_all(Desktop::options().shared_as(record, Sharing::Once).expecting(NO_DESKTOP)), desktop)?;
        dispatcher.add(for_all(Sound::options()), Sound)?;
        if has_screen() {
            dispatcher.add(own("bell").one_by_one(), Bell(outbox))?;
        } else {
            dispatcher.add(own("lines"), Lines(outbox))?;
        }
        if let Some((options, exec)) = exec {
            dispatcher.add(for_all(options), exec)?;
        }
        Ok(Self { dispatcher, outputs, title: String::new() })
    }

    /// The sequence that sets the window's title, if that has changed.
    pub(crate) fn set_title(&mut self, title: String, config: &Config) -> String {
        if !config.terminal_title() || title == self.title {
            return String::new();
        }
        self.title.clone_from(&title);
        title
    }

    /// Hands these alerts to the routes. `open` has the board's own causes, beside those of `latest`.
    pub(crate) fn send(&self, latest: &Update, alerts: Vec<Alert>, open: &OpenAlerts, config: &Config) {
        // The sound is the person's own choice, which holds in every project.
        let config = config.clone().with_sound(latest.config().sound());
        self.dispatcher.take_with(latest, alerts, open, config);
    }

    pub(crate) fn take_outputs(&self) -> Outputs {
        let mut outputs = Outputs::default();
        for output in self.outputs.try_iter() {
            match output {
                Output::Sequence(sequence) => outputs.sequences.push_str(&sequence),
                Output::Line(alert) => outputs.lines.push(*alert),
                Output::Failure(failure) => outputs.failures.push(failure),
            }
        }
        outputs
    }
}
