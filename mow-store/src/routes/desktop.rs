//! The desktop's notifications, by the best way that this system has.

use mow_core::{Config, DesktopNotification, alerts::Alert};

use super::{notifiers::Notifier, service};
use crate::{
    delivery::{Deliver, Delivery, Notice, RouteOptions, Standing},
    machine::Machine,
    notifier::{NO_DESKTOP, OSASCRIPT},
    panes::notify_in,
};

/// The route to the desktop's notifications. A click on one goes to its agent, and it is withdrawn when its cause ends.
///
/// On Linux that needs the crate's `dbus` feature. Without it, or with no session bus, the route uses `notify-send`.
///
/// ```no_run
/// use mow_store::{Desktop, Dispatcher, Machine};
///
/// let machine = Machine::from_env();
/// let mut dispatcher = Dispatcher::new(&machine);
/// dispatcher.add(Desktop::options(), Desktop::new(&machine))?;
/// for update in dispatcher.watch()? {
///     dispatcher.take(&update);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Desktop {
    machine: Machine,
    service: service::Service,
}

impl Desktop {
    /// Returns the route. It connects to nothing before its first alert.
    pub fn new(machine: &Machine) -> Self {
        Self { machine: machine.clone(), service: service::Service::new(machine) }
    }

    /// Returns the options under which it shares the desktop with mow's own boards, so that each alert shows once.
    pub fn options() -> RouteOptions {
        RouteOptions::new("desktop").at_the_desk()
    }

    /// Has the terminal in which the person sees the agent raise the notification, and returns whether that terminal can.
    fn notify_in_agents_terminal(&self, notice: &Notice) -> bool {
        let screens =
            notice.alert().agent().map(|agent| self.machine.terminals().screens_of(agent)).unwrap_or_default();
        notify_in(&screens, notice.config().desktop_notification(), &|_| None, &notice.title(), &notice.body())
    }
}

/// Returns what the desktop is reached through, if anything.
pub fn notifier_name() -> Option<&'static str> {
    match Notifier::find() {
        Notifier::Plain if service::is_there() => Some("the session bus"),
        notifier => notifier.program(),
    }
}

/// Returns what the person must know to get from a notification to its agent, if a plain click does not do that.
#[doc(hidden)]
pub fn advice_on_clicks() -> Option<&'static str> {
    service::is_dunst().then_some(
        "in dunst a left click only closes one, and a middle click goes to its agent; `mouse_left_click = do_action, close_current` in dunstrc changes that",
    )
}

impl Deliver for Desktop {
    fn deliver(&self, notice: &Notice) -> Delivery {
        let notifier = Notifier::find();
        if notifier == Notifier::Plain
            && let Some(delivery) = self.service.show(notice)
        {
            return delivery;
        }
        if notifier.program().is_none() {
            return Delivery::Retry(NO_DESKTOP.to_owned());
        }
        if notifier.program() == Some(OSASCRIPT) && self.notify_in_agents_terminal(notice) {
            return Delivery::Delivered;
        }
        notifier.show(notice)
    }

    fn standing(&self, receipt: &str) -> Standing {
        self.service.standing(receipt)
    }

    fn withdraw(&self, receipt: &str) -> Result<(), String> {
        match Notifier::find() {
            Notifier::Plain => self.service.close(receipt),
            notifier => notifier.remove(receipt),
        }
    }

    fn wants(&self, _: &Alert, config: &Config) -> bool {
        config.desktop_notification() != DesktopNotification::Off
    }
}
