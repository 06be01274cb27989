//! Says why a client works while its hooks are silent.

use std::path::PathBuf;

use mow_core::{
    Timestamp,
    fleet::{Host, Trouble},
    intake::Observed,
    setup::Hooks,
};

use crate::{file, machine::state::StateFolder};

/// Each reader works a process's start out a little differently, and all must give the problem one time.
const START_ROUNDED_TO_SECONDS: i64 = 600;

fn hooks_file(state: &StateFolder, host: Host) -> Option<PathBuf> {
    Some(state.settings.host_folder(host)?.join(Hooks::new(host).file()))
}

/// Returns when the person's settings for `host` last changed, if they have mow's hooks.
pub(super) fn hooked_since(state: &StateFolder, host: Host) -> Option<Timestamp> {
    let path = hooks_file(state, host)?;
    file::read(&path).ok()?.filter(|text| text.contains("mow")).and_then(|_| file::modified(&path))
}

fn problem(state: &StateFolder, host: Host, started: Timestamp, has_lost_hooks: bool) -> Trouble {
    let set_up = format!("Run `mow setup --write --user --host {host}`");
    let (cause, fix) = match hooked_since(state, host) {
        _ if has_lost_hooks => ("something has rewritten its settings without them", set_up),
        None => ("they are not set up, so mow may miss what it asks", format!("{set_up}, and restart it")),
        Some(hooked) if hooked > started => ("it was started before they were set up", "Restart it".to_owned()),
        Some(_) => {
            let mut fix = "Trust them or the folder if it asks, and run `mow doctor`".to_owned();
            if let Some(cure) = Hooks::new(host).cure_for_silence() {
                fix += &format!(". Or, {}", cure.replace("mow's state folder", &state.path.display().to_string()));
            }
            ("they are set up, but do not run", fix)
        }
    };
    let since = Timestamp::from_second(started.as_second() / START_ROUNDED_TO_SECONDS * START_ROUNDED_TO_SECONDS)
        .unwrap_or(started);
    Trouble::new(&format!("hooks:{host}"), &format!("{} works without mow's hooks", host.title()), cause, &fix, since)
}

/// Returns a problem for each host that has a client which worked before `until`, while its hooks were silent.
pub(in crate::machine) fn silent_hooks(state: &StateFolder, sessions: &[Observed], until: Timestamp) -> Vec<Trouble> {
    let watched = sessions.iter().filter(|observed| state.discovers || observed.has_lost_hooks());
    let silent: Vec<_> =
        watched.filter_map(|it| Some((it, it.start_if_hooks_are_silent(state.system, until)?))).collect();
    let of_host = |host: &Host| {
        let (observed, started) =
            silent.iter().filter(|(it, _)| it.session().host() == *host).min_by_key(|(_, started)| *started)?;
        Some(problem(state, *host, *started, observed.has_lost_hooks()))
    };
    Host::HOOKABLE.iter().filter_map(of_host).collect()
}
