#[cfg(unix)]
mod daemon;

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, TcpListener},
};

use clap::Args;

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
  mow serve             In the foreground; the first line holds the URL
  mow serve --daemon    In the background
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
    /// Start in the background, and return once the page answers
    #[arg(long, group = "action")]
    daemon: bool,
    /// Print the background server's URL; exit 1 if it is not running
    #[arg(long, group = "action")]
    status: bool,
    /// End the background server
    #[arg(long, group = "action")]
    stop: bool,
    /// Be the background server
    #[arg(long, group = "action", hide = true)]
    detached: bool,
}

impl Serve {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        if !(self.daemon || self.status || self.stop || self.detached) {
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
        (self.port, self.chat_port) != (PORT, CHAT_PORT) || !root.is_empty() || !member.is_empty() || agents.is_some()
    }

    /// Its options as arguments that mean the same in any folder.
    #[cfg(unix)]
    fn options(&self) -> Outcome<Vec<std::ffi::OsString>> {
        let Sources { root, member, agents } = &self.sources;
        let mut options =
            vec![format!("--port={}", self.port).into(), format!("--chat-port={}", self.chat_port).into()];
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
        let own_root = self.sources.root.first().or(self.sources.member.first().map(|(_, root)| root));
        let served = own_root.and_then(|root| Served::note(listener.local_addr().ok()?.port(), root).ok());
        let record_option = match (own_root, &served) {
            (None, _) => String::new(),
            (_, Some(_)) => format!(" --served-on {}", listener.local_addr()?.port()),
            (_, None) => " --root DIR".to_owned(),
        };
        bound(&url)?;
        context.print(&format!("Serving review trends at {url}\n"))?;
        Ok(mow_web::serve_with(listener, reviews, self.chat_port, &record_option)?)
    }
}
