//! Starts the background process so that it holds nothing of its starter's: no pipe, terminal, folder or secret.

use std::{
    io,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use clap::ValueEnum;
use mow_core::fleet::Host;
use mow_store::{Machine, background::Background};

use crate::failure::{Failure, Outcome};

const START_TIMEOUT: Duration = Duration::from_secs(10);

/// The variables that it needs to find the person's files, desktop, proxy and other machines. A host's API key is none.
const KEPT: &str = "HOME PATH USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR TMUX_TMPDIR MOW_DISCOVER MOW_LOG MOW_LOG_FILE \
    XDG_CONFIG_HOME XDG_STATE_HOME XDG_RUNTIME_DIR XDG_DATA_HOME XDG_DATA_DIRS \
    DISPLAY WAYLAND_DISPLAY SWAYSOCK HYPRLAND_INSTANCE_SIGNATURE XAUTHORITY DBUS_SESSION_BUS_ADDRESS PULSE_SERVER \
    WSL_DISTRO_NAME WSL_INTEROP \
    http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY \
    SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE NIX_SSL_CERT_FILE \
    SSH_AUTH_SOCK KRB5CCNAME DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG KUBECONFIG \
    SystemRoot USERPROFILE APPDATA LOCALAPPDATA PATHEXT TEMP";

/// A host may kill its hook's process group at once, so the first process leads a group of its own from its start.
/// Such a process cannot leave its session, and so it starts a second.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Stage {
    Leaving,
    Detached,
}

fn command(stage: &str) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["alerts", "run", "--stage", stage]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

fn start() -> io::Result<()> {
    let mut first = command("leaving")?;
    let names = KEPT.split(' ').chain(Host::HOOKABLE.iter().filter_map(|host| host.folder_variable()));
    first.env_clear().envs(names.filter_map(|name| Some((name, std::env::var_os(name)?)))).current_dir("/");
    #[cfg(unix)]
    {
        // A host waits until every pipe that it gave its hook is closed.
        close_fds::set_fds_cloexec(3, &[]);
        std::os::unix::process::CommandExt::process_group(&mut first, 0);
    }
    first.spawn().map(drop)
}

pub(super) fn leave_the_session() -> Outcome {
    Ok(command("detached")?.spawn().map(drop)?)
}

/// Starts the process if alerts are on and none runs, and brings it the desktop of this one. It does not wait, and it cannot fail its caller.
pub(crate) fn start_if_missing(machine: &Machine) {
    let background = Background::of(machine);
    let is_running = background.is_running();
    if is_running || background.is_on() {
        background.offer_desktop();
        if !is_running {
            // The next hook tries again, and the list has a problem until then.
            let _ = start();
        }
    }
}

/// Starts the process unless one runs, and returns its id once it watches the agents.
pub(super) fn start_and_wait(background: &Background) -> Outcome<u32> {
    background.offer_desktop();
    background.replace_if_suspended()?;
    if !background.is_running() {
        start()?;
    }
    let began = Instant::now();
    while began.elapsed() < START_TIMEOUT {
        if let Some(pid) = background.pid() {
            return Ok(pid);
        }
        thread::sleep(Duration::from_millis(10));
    }
    Err(Failure::new("the background process did not start; `mow alerts run` shows why"))
}
