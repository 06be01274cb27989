//! The desktop's notification service, on the session bus.

use std::{collections::HashMap, fmt, path::PathBuf, sync::mpsc, thread, time::Duration};

use futures_util::StreamExt;
use zbus::{Connection, Message, MessageStream, connection::Builder};

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
/// The bus may first have to start the service.
const TIMEOUT: Duration = Duration::from_secs(10);
const NEVER_EXPIRES: i32 = 0;
const SERVICES_OWN_TIMEOUT: i32 = -1;

/// Returns the address of the person's session bus. One is never started.
pub(super) fn address() -> Option<String> {
    let usual = || {
        let socket = PathBuf::from(std::env::var_os("XDG_RUNTIME_DIR")?).join("bus");
        socket.exists().then(|| format!("unix:path={}", socket.display()))
    };
    std::env::var("DBUS_SESSION_BUS_ADDRESS").ok().filter(|address| address.starts_with("unix:")).or_else(usual)
}

/// One notification. A service that has restarted gives the same numbers to other programs' notifications, so the number alone is not enough.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Receipt {
    bus: String,
    /// The unique name of the service's process on that bus.
    service: String,
    id: u32,
}

impl Receipt {
    fn of(connection: &Connection, message: &Message, id: u32) -> Self {
        let service = message.header().sender().map_or(String::new(), |name| name.to_string());
        Self { bus: connection.server_guid().to_string(), service, id }
    }

    /// Reads the first three words of what [`Display`](fmt::Display) writes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        Some(Self { bus: words.next()?.to_owned(), service: words.next()?.to_owned(), id: words.next()?.parse().ok()? })
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.bus, self.service, self.id)
    }
}

/// What the service tells of a notification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Signal {
    /// This activation token is for the click that follows.
    Token(String),
    Clicked,
    Expired,
    /// The person or a program has closed it.
    Closed,
}

/// The service that runs now.
#[derive(Debug)]
pub(super) struct Server {
    name: String,
    pub(super) is_gnome: bool,
    pub(super) is_dunst: bool,
    reads_markup: bool,
}

/// A notification to show.
#[derive(Clone, Copy)]
pub(super) struct Post<'a> {
    pub(super) application: &'a str,
    pub(super) title: &'a str,
    pub(super) body: &'a str,
    /// It stays until it is withdrawn, also after a click.
    pub(super) stays: bool,
    pub(super) replaces: Option<&'a Receipt>,
}

/// A connection to the session bus.
#[derive(Debug)]
pub(super) struct Bus(Connection);

async fn subscribe(address: &str) -> zbus::Result<(Connection, MessageStream)> {
    let connection = Builder::address(address).method_timeout(TIMEOUT).build().await?;
    let signals =
        MessageStream::for_match_rule(format!("type='signal',interface='{SERVICE}'").as_str(), &connection, None)
            .await?;
    Ok((connection, signals))
}

fn read_signal(message: &Message) -> Option<(u32, Signal)> {
    const EXPIRED: u32 = 1;
    match message.header().member()?.as_str() {
        "ActionInvoked" => message.body().deserialize::<(u32, String)>().ok().map(|(id, _)| (id, Signal::Clicked)),
        "ActivationToken" => message.body().deserialize().ok().map(|(id, token)| (id, Signal::Token(token))),
        "NotificationClosed" => {
            let (id, reason) = message.body().deserialize::<(u32, u32)>().ok()?;
            Some((id, if reason == EXPIRED { Signal::Expired } else { Signal::Closed }))
        }
        _ => None,
    }
}

fn in_words(error: zbus::Error) -> String {
    match error {
        zbus::Error::FDO(refusal) if matches!(*refusal, zbus::fdo::Error::ServiceUnknown(_)) => {
            "no notification service runs on this desktop".to_owned()
        }
        error => format!("the notification service: {error}"),
    }
}

impl Bus {
    /// Connects. `on_signal` hears of each click on a notification, and of each one's end.
    pub(super) fn connect(
        address: String,
        on_signal: impl Fn(Receipt, Signal) + Send + 'static,
    ) -> Result<Self, String> {
        let (sender, connected) = mpsc::channel();
        let listen = async move {
            let (connection, mut signals) = match subscribe(&address).await {
                Ok(subscribed) => subscribed,
                Err(error) => return drop(sender.send(Err(error.to_string()))),
            };
            if sender.send(Ok(Self(connection.clone()))).is_err() {
                return;
            }
            while let Some(Ok(message)) = signals.next().await {
                if let Some((id, signal)) = read_signal(&message) {
                    on_signal(Receipt::of(&connection, &message, id), signal);
                }
            }
        };
        thread::Builder::new().spawn(move || zbus::block_on(listen)).map_err(|error| error.to_string())?;
        connected.recv_timeout(TIMEOUT).unwrap_or_else(|_| Err("the session bus does not answer".to_owned()))
    }

    pub(super) fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// Returns whether the receipt is from this bus, and not from another desktop's.
    pub(super) fn has_issued(&self, receipt: &Receipt) -> bool {
        receipt.bus == self.0.server_guid().as_str()
    }

    /// Returns the unique name of the service's process, if one runs. It starts none.
    pub(super) fn owner(&self) -> Result<Option<String>, String> {
        let (name, path) = ("org.freedesktop.DBus", "/org/freedesktop/DBus");
        match zbus::block_on(self.0.call_method(Some(name), path, Some(name), "GetNameOwner", &SERVICE)) {
            Ok(reply) => reply.body().deserialize().map(Some).map_err(in_words),
            Err(zbus::Error::MethodError(..) | zbus::Error::FDO(_)) => Ok(None),
            Err(error) => Err(in_words(error)),
        }
    }

    /// Returns whether the process that showed a notification is the one with this unique name.
    pub(super) fn was_shown_by(&self, receipt: &Receipt, service: &str) -> bool {
        self.has_issued(receipt) && receipt.service == service
    }

    /// Asks the service what it is. The bus may first have to start it.
    pub(super) fn server(&self) -> Result<Server, String> {
        let ask = async {
            let abilities = self.0.call_method(Some(SERVICE), PATH, Some(SERVICE), "GetCapabilities", &()).await?;
            let about = self.0.call_method(Some(SERVICE), PATH, Some(SERVICE), "GetServerInformation", &()).await.ok();
            let about = about.and_then(|reply| reply.body().deserialize::<(String, String, String, String)>().ok());
            Ok(Server {
                name: abilities.header().sender().map_or(String::new(), |name| name.to_string()),
                is_gnome: about.as_ref().is_some_and(|(name, ..)| name == "gnome-shell"),
                is_dunst: about.is_some_and(|(name, ..)| name == "dunst"),
                reads_markup: abilities.body().deserialize::<Vec<String>>()?.iter().any(|it| it == "body-markup"),
            })
        };
        zbus::block_on(ask).map_err(in_words)
    }

    /// Shows a notification, and returns its receipt.
    pub(super) fn notify(&self, server: &Server, post: Post<'_>) -> Result<Receipt, String> {
        let body = if server.reads_markup { crate::notifier::without_markup(post.body) } else { post.body.to_owned() };
        let replaced =
            post.replaces.filter(|receipt| self.was_shown_by(receipt, &server.name)).map_or(0, |receipt| receipt.id);
        let (icon, actions) = ("", vec!["default", "Go to the agent"]);
        let hints = HashMap::from([("resident", zbus::wire::Variant::from(post.stays))]);
        let timeout = if post.stays { NEVER_EXPIRES } else { SERVICES_OWN_TIMEOUT };
        let arguments = (post.application, replaced, icon, post.title, body, actions, hints, timeout);
        let notify = async {
            let reply = self.0.call_method(Some(SERVICE), PATH, Some(SERVICE), "Notify", &arguments).await?;
            Ok(Receipt::of(&self.0, &reply, reply.body().deserialize()?))
        };
        zbus::block_on(notify).map_err(in_words)
    }

    /// Takes a notification away. GNOME lets only its sender do that, and its refusal is an error here, so that the sender still does.
    /// Any other refusal means that the person has closed it already, or that the service has gone.
    pub(super) fn close(&self, receipt: &Receipt) -> Result<(), String> {
        if !self.has_issued(receipt) {
            return Ok(());
        }
        match zbus::block_on(self.0.call_method(
            Some(&*receipt.service),
            PATH,
            Some(SERVICE),
            "CloseNotification",
            &receipt.id,
        )) {
            Err(error) if error.to_string().contains("Invalid notification ID") => Err(in_words(error)),
            Ok(_) | Err(zbus::Error::MethodError(..) | zbus::Error::FDO(_)) => Ok(()),
            Err(error) => Err(in_words(error)),
        }
    }
}

impl Drop for Bus {
    /// Closing the connection ends the thread that listens for signals.
    fn drop(&mut self) {
        let _ = zbus::block_on(self.0.clone().close());
    }
}
