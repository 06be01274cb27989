#[cfg(unix)]
mod daemon;

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, TcpListener},
};

use clap::Args;
use mow_store::Reviews;

use super::reviews::Roots;
use crate::{
    Context,
    failure::{Failure, Outcome},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow serve             In the foreground; the first line holds the URL
  mow serve --daemon    In the background
  mow serve --stop")]
pub(crate) struct Serve {
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = 4003, allow_hyphen_values = true)]
    port: u16,
    /// The port of the squad's own chat server, to which the page connects
    #[arg(long, default_value_t = 4001, allow_hyphen_values = true)]
    chat_port: u16,
    #[command(flatten)]
    roots: Roots,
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

    /// Serves until the process ends. `bound` gets the URL before anyone else does.
    fn serve(self, context: &mut Context, bound: impl FnOnce(&str) -> Outcome) -> Outcome {
        let port = self.port;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => Failure::new(format!(
                "port {port} is taken; see by what with `lsof -i :{port}`, or choose another with --port"
            )),
            _ => Failure::new(format!("cannot listen on port {port}: {error}")),
        })?;
        let url = format!("http://{}/", listener.local_addr()?);
        bound(&url)?;
        context.print(&format!("Serving review trends at {url}\n"))?;
        Ok(mow_web::serve(listener, Reviews::new(self.roots.root), self.chat_port)?)
    }
}
