#[cfg(unix)]
pub(super) mod daemon;
mod notes;

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, TcpListener},
};

use clap::Args;
use mow_store::Machine;
use mow_web::KeyFile;

use super::reviews::{Served, Sources};
use crate::{
    Context,
    failure::{Failure, Outcome},
};

const PORT: u16 = 4003;
const CHAT_PORT: u16 = 4001;

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow serve             In the foreground; it prints a link to the review trends, and one to the agents
  mow serve --daemon    In the background
  mow serve --link      The agents page of the server that runs
  mow serve --stop")]
pub(crate) struct Serve {
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = PORT, allow_hyphen_values = true)]
    port: u16,
    /// The port of the squad's own chat server, to which the page connects
    #[arg(long, default_value_t = CHAT_PORT, allow_hyphen_values = true)]
    chat_port: u16,
    #[command(flatten)]
    sources: Sources,
    /// Let your own tunnel reach the agents page under this host name
    #[arg(long, value_name = "NAME", value_parser = host_name, allow_hyphen_values = true)]
    allow_host: Vec<String>,
    /// Print the link to the agents page of each server that runs, with its key
    #[arg(long, group = "action")]
    link: bool,
    /// Replace the pages' key, which shuts out every link with the old one
    #[arg(long, group = "action")]
    new_key: bool,
    /// Start in the background, and return once the page answers
    #[arg(long, group = "action")]
    daemon: bool,
    /// Print the background server's link; exit 1 if it is not running
    #[arg(long, group = "action")]
    status: bool,
    /// End the background server
    #[arg(long, group = "action")]
    stop: bool,
    /// Be the background server
    #[arg(long, group = "action", hide = true)]
    detached: bool,
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-._:".contains(c));
    if is_plain { Ok(text.to_owned()) } else { Err("it must be a host name, with no scheme or path") }
}

/// The link to the page at `url`, with the key that its data needs.
fn with_key(url: &str) -> Outcome<String> {
    Ok(format!("{url}#key={}", KeyFile::of(&Machine::from_env()).get()?))
}

/// The link to the agents page of the server at `url`.
fn agents_link(url: &str) -> Outcome<String> {
    with_key(&format!("{url}agents"))
}

impl Serve {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        if self.new_key {
            KeyFile::of(&Machine::from_env()).renew()?;
            return context.print("Replaced the key; `mow serve` or `mow serve --link` prints the new link\n");
        }
        if self.link {
            let links: Outcome<Vec<_>> = notes::urls()?.iter().map(|url| agents_link(url)).collect();
            // A background server of an earlier release leaves no note.
            if let Some(links) = Some(links?).filter(|links| !links.is_empty()) {
                return context.print_notes(&links);
            }
        }
        if !(self.link || self.daemon || self.status || self.stop || self.detached) {
            return self.serve(context, |_| Ok(()));
        }
        #[cfg(unix)]
        return daemon::run(self, context);
        #[cfg(not(unix))]
        Err(Failure::new("the background server needs Linux or macOS; run `mow serve` in a terminal of its own"))
    }

    #[cfg(unix)]
    fn has_options(&self) -> bool {
        let Sources { root, member, agents } = &self.sources;
        (self.port, self.chat_port) != (PORT, CHAT_PORT)
            || !root.is_empty()
            || !member.is_empty()
            || agents.is_some()
            || !self.allow_host.is_empty()
    }

    /// Its options as arguments that mean the same in any folder.
    #[cfg(unix)]
    fn options(&self) -> Outcome<Vec<std::ffi::OsString>> {
        let Sources { root, member, agents } = &self.sources;
        let mut options =
            vec![format!("--port={}", self.port).into(), format!("--chat-port={}", self.chat_port).into()];
        options.extend(self.allow_host.iter().map(|host| format!("--allow-host={host}").into()));
        let members = member.iter().map(|(name, folder)| (format!("--member={name}="), folder));
        let folders = root
            .iter()
            .map(|folder| ("--root=".to_owned(), folder))
            .chain(members)
            .chain(agents.iter().map(|folder| ("--agents=".to_owned(), folder)));
        for (start, folder) in folders {
            options.push([start.into(), std::path::absolute(folder)?.into_os_string()].into_iter().collect());
        }
        Ok(options)
    }

    /// Serves until the process ends. `bound` gets the URL before anyone else does.
    fn serve(self, context: &mut Context, bound: impl FnOnce(&str) -> Outcome) -> Outcome {
        let (port, reviews) = (self.port, self.sources.reviews(&context.cwd)?);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Failure::new(format!(
                "port {port} is taken; see by what with `lsof -i :{port}`, or choose another with --port"
            )),
            _ => Failure::new(format!("cannot listen on port {port}: {error}")),
        })?;
        let url = format!("http://{}/", listener.local_addr()?);
        let reviews_link = with_key(&url)?;
        let own_root = self.sources.root.first().or(self.sources.member.first().map(|(_, root)| root));
        let members: std::collections::BTreeMap<_, _> =
            self.sources.member.iter().rev().map(|(name, root)| (name, root)).collect();
        let roots: Vec<_> =
            own_root.into_iter().chain(members.into_values()).chain(self.sources.root.iter().skip(1)).collect();
        let served = own_root.and_then(|_| Served::note(listener.local_addr().ok()?.port(), &roots).ok());
        let record_option = match (own_root, &served) {
            (None, _) => String::new(),
            (_, Some(_)) => format!(" --served-on {}", listener.local_addr()?.port()),
            (_, None) => " --root DIR".to_owned(),
        };
        // Without its note the server still works, and its own output has the link.
        let _note = notes::note(listener.local_addr()?.port());
        bound(&url)?;
        // One write, since a reader may take the first line and go.
        context
            .print(&format!("Serving review trends at {reviews_link}\nYour agents are at {}\n", agents_link(&url)?))?;
        Ok(mow_web::serve_through(listener, reviews, self.chat_port, &record_option, &self.allow_host)?)
    }
}
