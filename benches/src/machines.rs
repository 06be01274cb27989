//! Twenty machines of fifty agents each. Each is a home of its own on this machine, reached through `env`.

use std::{
    path::Path,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use mow_core::fleet::{Report, State};
use mow_store::{Connection, Machine};

use crate::{
    Result,
    fleet::{Sleepers, agents},
    measure::{Started, costs, in_turns, mow, on_path, percentile, under},
    screen::Screen,
};

const MACHINES: usize = 20;

/// A link that takes this long to open, as SSH does. Without that, the figure would only count this machine's cores.
const HANDSHAKE: &str = "sleep 0.3; exec \"$@\"";

fn add(near: &Path, name: &str, far: &Path) -> Result {
    let (sh, env, home) = (on_path("sh")?, on_path("env")?, format!("HOME={}", far.display()));
    let words = [&*env.to_string_lossy(), "PATH=/usr/bin:/bin", &home, &sh.to_string_lossy(), "-c", HANDSHAKE, "sh"]
        .map(str::to_owned);
    Ok(Machine::in_home(near).add_connection(&Connection::new(name)?.with_command(words).with_mow(mow().to_str()))?)
}

/// The milliseconds from a report on `home` to its alert, at the 95th percentile.
fn until_alert(home: &Path, alerts: &mpsc::Receiver<()>) -> Result<f64> {
    let mut samples = Vec::new();
    for sample in 0..60 {
        thread::sleep(Duration::from_millis(50));
        let started = Instant::now();
        Machine::in_home(home).report(Report::custom("asker", State::Waiting).with_detail(&sample.to_string()))?;
        alerts.recv_timeout(Duration::from_secs(10))?;
        samples.push(started.elapsed().as_secs_f64() * 1e3);
    }
    Ok(percentile(samples, 95))
}

pub fn run(folder: &Path) -> Result {
    let ([near, single], mut sleepers) = (["near", "single"].map(|name| folder.join(name)), Sleepers::default());
    for name in (0..MACHINES).map(|index| format!("far-{index}")) {
        agents(&folder.join(&name), 50, &mut sleepers)?;
        add(&near, &name, &folder.join(&name))?;
    }
    add(&single, "far-0", &folder.join("far-0"))?;
    let took = in_turns(20, &[Started::new(&[mow()], "agents", &single), Started::new(&[mow()], "agents", &near)])?;
    costs("`agents`, 20 machines of 50 agents", took[1], ("one such link, of 0.3 s", took[0]), 1.5);

    let mut screen = Screen::start(&near, &["watch", "--all"])?;
    screen.shows("200 waiting")?;
    under("`watch --all`, 20 machines of 50 agents, idle", screen.idle_percent()?, "% of a core", 1.0);
    under("`watch --all`, 20 machines of 50 agents, private memory", screen.megabytes()?, "MB", 15.0);
    drop(screen);

    let (mut watcher, (sender, alerts)) = (Machine::in_home(&near).watch()?, mpsc::channel());
    watcher.find(|update| update.fleet().agents().len() == 50 * MACHINES);
    let stopper = watcher.stopper();
    thread::spawn(move || watcher.filter(|update| !update.alerts().is_empty()).try_for_each(|_| sender.send(())));
    let later = until_alert(&folder.join("far-0"), &alerts)? - until_alert(&near, &alerts)?;
    stopper.stop();
    under("a far alert after a local one, 20 machines, 95th percentile", later, "ms", 100.0);
    Ok(())
}
