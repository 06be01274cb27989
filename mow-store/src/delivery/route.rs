//! What a route is given, and what it answers.

use std::{fs::File, time::Duration};

use mow_core::{
    Config,
    alerts::{Alert, summary},
};

/// A way of telling the person, for a [`Dispatcher`](crate::Dispatcher). A closure that takes a [`Notice`] is one.
///
/// Each call has a thread of its own, so a route may block. That holds up its own later alerts, and nothing else.
///
/// ```
/// use mow_store::{Deliver, Delivery, Notice};
///
/// struct Lamp;
///
/// impl Deliver for Lamp {
///     fn deliver(&self, notice: &Notice) -> Delivery {
///         println!("The lamp is on: {}", notice.headline());
///         Delivery::Withdrawable(notice.alert().id().to_string())
///     }
///
///     fn withdraw(&self, _receipt: &str) -> Result<(), String> {
///         println!("The lamp is off");
///         Ok(())
///     }
/// }
///
/// assert!(Lamp.withdraw("any").is_ok());
/// ```
pub trait Deliver: Send + Sync + 'static {
    /// Tells the person, and returns once that has arrived or failed.
    fn deliver(&self, notice: &Notice) -> Delivery;

    /// Takes back what was delivered with this [receipt](Delivery::Withdrawable), since its cause has ended.
    /// The receipt may be from an earlier run of the program.
    ///
    /// # Errors
    ///
    /// When it should be tried again. The text says why.
    fn withdraw(&self, receipt: &str) -> Result<(), String> {
        let _ = receipt;
        Ok(())
    }

    /// Returns what has become of the notice with this receipt.
    #[doc(hidden)]
    fn standing(&self, receipt: &str) -> Standing {
        let _ = receipt;
        Standing::Shown
    }

    /// Whether the route takes this alert under these settings. By default it takes all but the warning of a usage limit.
    fn wants(&self, alert: &Alert, config: &Config) -> bool {
        let _ = config;
        alert.limit().is_none()
    }
}

impl<F: Fn(&Notice) -> Delivery + Send + Sync + 'static> Deliver for F {
    fn deliver(&self, notice: &Notice) -> Delivery {
        self(notice)
    }
}

/// How one try of a route has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// It has arrived.
    Delivered,
    /// It has arrived. When its cause ends, [`Deliver::withdraw`] gets this receipt.
    Withdrawable(String),
    /// It has failed for this reason, and is tried again while its cause is open.
    Retry(String),
    /// It has failed for this reason, and is not tried again.
    GiveUp(String),
    /// The service has refused it for this reason, and will until the person mends something. That is a problem at once.
    Refused(String),
    /// The service is busy. The whole route rests for the time that it names, or else for a growing time.
    Busy(String, Option<Duration>),
    /// It was handed to something that may have shown nothing. The text says what the person can do.
    #[doc(hidden)]
    Unconfirmed(String),
}

/// What has become of a notice that a route has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Standing {
    /// It still shows, or nothing tells otherwise.
    Shown,
    /// The person has closed it, so it stays closed.
    Closed,
    /// It went with the service that showed it, and is shown again.
    Lost,
    /// It has expired, or is on another desktop. It is shown again only once, since that may happen each time.
    Displaced,
}

/// One message to the person. It has one alert, unless the route [sums up bursts](crate::RouteOptions::at_the_desk).
///
/// ```
/// use mow_core::{Timestamp, alerts::Alert};
///
/// let notice = mow_store::Notice::new(Alert::trial(Timestamp::now()));
/// assert_eq!(notice.headline(), "a trial alert");
/// ```
#[derive(Debug)]
pub struct Notice {
    /// It is never empty.
    alerts: Vec<Alert>,
    pub(super) replaces: Option<String>,
    pub(super) config: Config,
    /// The file that marks the try as under way. A command that inherits it keeps the mark if this process ends.
    pub(crate) claim: Option<File>,
}

impl Notice {
    /// Returns a notice of one alert, to try a route by hand.
    #[doc(hidden)]
    pub fn new(alert: Alert) -> Self {
        Self { alerts: vec![alert], replaces: None, config: Config::default(), claim: None }
    }

    /// Returns a notice of these alerts, if there are any.
    pub(super) fn of(mut alerts: Vec<Alert>) -> Option<Self> {
        alerts.sort_by_key(Alert::state);
        (!alerts.is_empty()).then(|| Self { alerts, replaces: None, config: Config::default(), claim: None })
    }

    /// Returns the notice's most urgent alert.
    pub fn alert(&self) -> &Alert {
        &self.alerts[0]
    }

    /// Returns all its alerts, the most urgent first.
    #[doc(hidden)]
    pub fn alerts(&self) -> &[Alert] {
        &self.alerts
    }

    /// Who, and why: `fix-login needs input`, or `5 more alerts`.
    pub fn headline(&self) -> String {
        self.words().0
    }

    /// Returns what is asked, what went wrong, or what was said.
    pub fn detail(&self) -> String {
        self.words().1
    }

    /// Returns the [headline](Self::headline), and for one alert also [which work it is](Alert::title).
    pub fn title(&self) -> String {
        if let [only] = &self.alerts[..] { only.title() } else { self.headline() }
    }

    /// Returns the [detail](Self::detail), and for one request also [why it is asked](Alert::body).
    pub fn body(&self) -> String {
        if let [only] = &self.alerts[..] { only.body() } else { self.detail() }
    }

    fn words(&self) -> (String, String) {
        summary(&self.alerts.iter().collect::<Vec<_>>())
    }

    /// Returns the receipt of the same agent's earlier notice, if that has not been withdrawn.
    /// A route that shows this one in its place answers with the same receipt.
    #[doc(hidden)]
    pub fn replaces(&self) -> Option<&str> {
        self.replaces.as_deref()
    }

    /// Returns the settings as they stand.
    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.config
    }
}
