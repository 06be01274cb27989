//! The desktop's notification service, on the session bus.

use std::{collections::HashMap, path::PathBuf, sync::mpsc, thread, time::Duration};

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

/// A connection. Its receipts name the bus, the service's process and the notification,
/// since a service that has restarted gives the same numbers to other programs' notifications.
#[derive(Debug)]
pub(super) struct Bus(Connection);

fn receipt(connection: &Connection, message: &Message, id: u32) -> String {
    let header = message.header();
    format!("{} {} {id}", connection.server_guid(), header.sender().map_or("", |name| name.as_str()))
}

async fn subscribe(address: &str) -> zbus::Result<(Connection, MessageStream)> {
    let connection = Builder::address(address).method_timeout(TIMEOUT).build().await?;
    let rule = format!("type='signal',interface='{SERVICE}',member='ActionInvoked'");
    let clicks = MessageStream::for_match_rule(rule.as_str(), &connection, None).await?;
    Ok((connection, clicks))
}

impl Bus {
    /// Connects. `on_click` gets the receipt of each notification that the person clicks.
    pub(super) fn connect(address: String, on_click: impl Fn(String) + Send + 'static) -> Result<Self, String> {
        let (sender, connected) = mpsc::channel();
        let listen = async move {
            let (connection, mut clicks) = match subscribe(&address).await {
                Ok(subscribed) => subscribed,
                Err(error) => return drop(sender.send(Err(error.to_string()))),
            };
            if sender.send(Ok(Self(connection.clone()))).is_err() {
                return;
            }
            while let Some(Ok(click)) = clicks.next().await {
                if let Ok((id, _action)) = click.body().deserialize::<(u32, String)>() {
                    on_click(receipt(&connection, &click, id));
                }
            }
        };
        thread::Builder::new().spawn(move || zbus::block_on(listen)).map_err(|error| error.to_string())?;
        connected.recv_timeout(TIMEOUT).unwrap_or_else(|_| Err("the session bus does not answer".to_owned()))
    }

    pub(super) fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// The service's process and the notification's number in a receipt from this bus.
    fn read<'a>(&self, receipt: &'a str) -> Option<(&'a str, u32)> {
        match receipt.split(' ').collect::<Vec<_>>()[..] {
            [bus, service, id] if bus == self.0.server_guid().as_str() => Some((service, id.parse().ok()?)),
            _ => None,
        }
    }

    /// Shows a notification, and returns its receipt.
    pub(super) fn notify(
        &self,
        title: &str,
        body: &str,
        stays: bool,
        replaces: Option<&str>,
    ) -> Result<String, String> {
        let notify = async {
            let abilities = self.0.call_method(Some(SERVICE), PATH, Some(SERVICE), "GetCapabilities", &()).await?;
            let reads_markup = abilities.body().deserialize::<Vec<String>>()?.iter().any(|it| it == "body-markup");
            let body = if reads_markup { crate::notifier::without_markup(body) } else { body.to_owned() };
            let header = abilities.header();
            let is_its_own = |(service, _): &(&str, u32)| header.sender().is_some_and(|name| name.as_str() == *service);
            let replaced = replaces.and_then(|receipt| self.read(receipt)).filter(is_its_own).map_or(0, |(_, id)| id);

            let (icon, actions) = ("", vec!["default", "Go to the agent"]);
            let hints: HashMap<&str, zbus::wire::Variant<'_>> = HashMap::new();
            let timeout = if stays { NEVER_EXPIRES } else { SERVICES_OWN_TIMEOUT };
            let arguments = ("mow", replaced, icon, title, body, actions, hints, timeout);
            let reply = self.0.call_method(Some(SERVICE), PATH, Some(SERVICE), "Notify", &arguments).await?;
            Ok(receipt(&self.0, &reply, reply.body().deserialize()?))
        };
        zbus::block_on(notify).map_err(|error: zbus::Error| match error {
            zbus::Error::FDO(refusal) if matches!(*refusal, zbus::fdo::Error::ServiceUnknown(_)) => {
                "no notification service runs on this desktop".to_owned()
            }
            error => format!("the notification service: {error}"),
        })
    }

    /// Takes a notification away. The answer may be an error if the person has done so already, or the service has gone.
    pub(super) fn close(&self, receipt: &str) -> Result<(), String> {
        let Some((service, id)) = self.read(receipt) else { return Ok(()) };
        match zbus::block_on(self.0.call_method(Some(service), PATH, Some(SERVICE), "CloseNotification", &id)) {
            Ok(_) | Err(zbus::Error::MethodError(..) | zbus::Error::FDO(_)) => Ok(()),
            Err(error) => Err(format!("the notification service: {error}")),
        }
    }
}

impl Drop for Bus {
    /// Closing the connection ends the thread that listens for clicks.
    fn drop(&mut self) {
        let _ = zbus::block_on(self.0.clone().close());
    }
}
