//! Finds the obstacles to a host's hooks: in its settings, and in its version.

use std::path::Path;

use super::{
    command, document, tables,
    version::{numbers, version_in},
};
use crate::{
    Problem,
    agents::{
        hosts::{
            obstacles::{Obstacle, Settings},
            setup::Integration,
        },
        reports::Host,
    },
};

impl Settings<'_> {
    /// All that keeps `host` from running the hooks in the file at `hooked`.
    pub fn obstacles(&self, host: Host, hooked: &Path) -> Vec<Obstacle> {
        let Some(setup) = host.adapter().map(|adapter| adapter.setup()) else { return Vec::new() };
        let mut obstacles = (setup.obstacles)(self);
        if matches!(setup.integration, Integration::Hooks { .. }) && has_two_hooks_keys(&self.text(hooked)) {
            let problem = format!("{} has a second \"hooks\" key, and the host reads only one", hooked.display());
            obstacles.insert(0, Obstacle::new(problem, "merge the two into one"));
        }
        obstacles
    }
}

fn has_two_hooks_keys(text: &str) -> bool {
    let Ok((_root, settings)) = document::parse(text, true) else { return false };
    let names = settings.properties().into_iter().filter_map(|property| property.name()?.decoded_value().ok());
    names.filter(|name| name == "hooks").count() > 1
}

impl Host {
    /// Returns the obstacle of a host that is too old, from what its `--version` printed.
    #[doc(hidden)]
    pub fn version_obstacle(self, printed: &str) -> Option<Obstacle> {
        let (version, oldest) = (version_in(printed)?, self.adapter()?.setup().oldest_version);
        let major = |version: &str| numbers(version)?.first().copied();
        let newest = self.adapter()?.setup().newest_major.or(major(oldest))?;
        if major(version)? > newest {
            let problem =
                format!("mow has not met version {version}, only versions {newest}.x, so its hooks may not work");
            return Some(Obstacle::new(problem, "update mow, and see that a turn shows on the board"));
        }
        // A build from source calls itself 0.0.0.
        let is_too_old = version != "0.0.0" && numbers(version) < numbers(oldest);
        let problem = || format!("version {version} is too old for mow's hooks, which need {oldest} or later");
        is_too_old.then(|| Obstacle::new(problem(), &format!("update {}", self.title())))
    }

    /// Returns why set-up must not change `text`, if mow's hooks might turn the person's own off. `printed` asks the host for its version.
    #[doc(hidden)]
    pub fn risk_to_other_hooks(self, text: &str, printed: &dyn Fn() -> String) -> Option<Problem> {
        let setup = self.adapter().map(|adapter| adapter.setup()).filter(|setup| setup.refuses_unknown_events)?;
        let (printed, oldest) = (printed(), setup.oldest_version);
        let has_others = || tables::values(text, "command").iter().any(|it| !it.contains(&command::plain_hook(self)));
        let doubt = match version_in(&printed) {
            Some(version) if numbers(version) < numbers(oldest) => format!("version {version} is older than {oldest}"),
            None if has_others() => format!("`{self} --version` does not show that it is {oldest} or later"),
            _ => return None,
        };
        Some(Problem::new(format!("{doubt}, and one event that it lacks would turn off every hook")))
    }
}
