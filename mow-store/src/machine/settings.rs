//! Where the user's settings are, those of the hosts too, and what mow's own say.

use std::{io, path::PathBuf};

use mow_core::{Config, Problem, fleet::Host, json::Json};

use super::records::{LOCK_TIMEOUT, OpenFile};
use crate::{Error, Warning, error::or_warn, file};

#[derive(Clone, Debug)]
pub(crate) struct UserSettings {
    pub(crate) home: PathBuf,
    /// Gives a variable such as `XDG_STATE_HOME`, which may move a folder out of the home folder.
    pub(crate) variable: fn(&str) -> Option<std::ffi::OsString>,
}

impl UserSettings {
    /// The folder that a variable names. A relative one would differ from hook to hook, so it is ignored.
    fn folder_in(&self, variable: &str) -> Option<PathBuf> {
        (self.variable)(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
    }

    pub(super) fn state_folder(&self) -> PathBuf {
        self.folder_in("XDG_STATE_HOME").unwrap_or_else(|| self.home.join(".local/state")).join("mow")
    }

    pub(super) fn host_folder(&self, host: Host) -> Option<PathBuf> {
        host.settings_folder(&self.home, |variable| self.folder_in(variable))
    }

    pub(super) fn config_file(&self) -> PathBuf {
        self.folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| self.home.join(".config")).join("mow").join("config.json")
    }

    pub(super) fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        let path = self.config_file();
        let Some(text) = or_warn(file::read_checked(&path, warnings), warnings) else { return Config::default() };
        let (config, problems) = Config::parse_user(&text);
        warnings.extend(Warning::all(&path, problems));
        config
    }

    /// Changes a part of `config.json`, in turn with any other mow. The file is written only if it then differs.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Json) -> T) -> Result<T, Error> {
        // Earlier releases take this lock too, under the name of the only setting that they changed.
        let _turn = OpenFile::lock(&self.state_folder().join("machines.lock"), LOCK_TIMEOUT)?;
        let before = self.json()?;
        let mut settings = before.clone();
        let result = change(&mut settings);
        if settings != before {
            file::replace(&self.config_file(), &(serde_json::to_string_pretty(&settings).unwrap_or_default() + "\n"))?;
        }
        Ok(result)
    }

    /// Returns all of `config.json`.
    pub(crate) fn json(&self) -> Result<Json, Error> {
        let path = self.config_file();
        let text = file::read(&path)?.filter(|text| !text.trim().is_empty());
        let settings = text.map_or(Ok(Json::object([])), |text| Json::parse(&text));
        let checked = settings
            .and_then(|it| if let Json::Object(_) = it { Ok(it) } else { Err(Problem::new("not a JSON object")) });
        checked.map_err(io::Error::other).map_err(Error::to("read", &path))
    }
}
