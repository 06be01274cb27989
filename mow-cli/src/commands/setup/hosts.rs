//! Which hosts are installed here, and which of them must be restarted to take up a change.

use mow_core::{Fleet, Timestamp, fleet::Host};
use mow_store::{Machine, program::on_path};

fn is_installed(host: Host, machine: &Machine) -> bool {
    machine.settings_folder(host).is_some_and(|folder| folder.is_dir()) || on_path(host.name()).is_some()
}

/// Returns each host that is on `PATH` or has a folder of settings.
pub(crate) fn installed(machine: &Machine) -> Vec<Host> {
    Host::HOOKABLE.iter().copied().filter(|host| is_installed(*host, machine)).collect()
}

/// Returns whether `host` may have a running client. Where mow does not look for clients, any host may.
pub(crate) fn may_be_running(host: Host, machine: &Machine, fleet: &Fleet) -> bool {
    cfg!(windows) || !machine.is_discovering() || fleet.agents().iter().any(|agent| agent.host() == host)
}

/// Joins the hosts' titles as a sentence does: "Codex, pi and Cline".
pub(crate) fn titles(hosts: &[Host]) -> String {
    let titles: Vec<_> = hosts.iter().map(|host| host.title()).collect();
    match titles.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => titles.concat(),
    }
}

/// Asks for a restart of those hosts in `changed` that may be running, since a host reads its hooks as it starts.
pub(super) fn restart_note(changed: &[Host], machine: &Machine) -> Option<String> {
    // A list of the agents writes to the state folder, so it is made only if it can tell something.
    let fleet = if changed.is_empty() || !machine.is_discovering() {
        Fleet::new([], Timestamp::now())
    } else {
        machine.clone().local().fleet(Timestamp::now(), &mut Vec::new())
    };
    let running: Vec<_> = changed.iter().copied().filter(|host| may_be_running(*host, machine, &fleet)).collect();
    (!running.is_empty()).then(|| format!("Restart any {} that is running, to take up the change", titles(&running)))
}
