//! Where the user's settings are, those of the hosts too, and what mow's own say.

use std::{io, path::PathBuf};

use mow_core::{
    Config,
    fleet::Host,
    json::Json,
    setup::{read_settings, write_settings},
};

use super::{
    last_good::LastGood,
    records::{LOCK_TIMEOUT, OpenFile},
};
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

    fn file(&self) -> LastGood {
        LastGood::new(self.config_file(), &self.state_folder())
    }

    fn parse(&self, text: &str) -> Result<Json, Error> {
        read_settings(text).map_err(io::Error::other).map_err(Error::to("read", &self.config_file()))
    }

    /// Returns the settings that are in force. What cannot be read is a warning.
    pub(super) fn config(&self, warnings: &mut Vec<Warning>) -> Config {
        let path = self.config_file();
        let text = or_warn(file::read_checked(&path, warnings), warnings);
        let read = match text {
            Some(text) => read_settings(&text).map_err(|problem| warnings.push(Warning::new(&path, problem))).ok(),
            None if !path.exists() => return Config::default(),
            None => None,
        };
        let Some(settings) = read.or_else(|| self.json().ok()) else { return Config::default() };
        let (config, problems) = Config::of_user(settings);
        warnings.extend(Warning::all(&path, problems));
        config
    }

    /// Changes a part of `config.json`, in turn with any other mow. The file is written only if it then differs.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Json) -> T) -> Result<T, Error> {
        // Earlier releases take this lock too, under the name of the only setting that they changed.
        let _turn = OpenFile::lock(&self.state_folder().join("machines.lock"), LOCK_TIMEOUT)?;
        let path = self.config_file();
        let text = file::read(&path)?.unwrap_or_default();
        let before = self.parse(&text)?;
        let mut settings = before.clone();
        let result = change(&mut settings);
        if settings != before {
            let changed =
                write_settings(&text, &settings).map_err(io::Error::other).map_err(Error::to("write", &path))?;
            file::replace(&path, &changed)?;
        }
        self.keep_copy();
        Ok(result)
    }

    /// Returns all the settings that are in force: those in `config.json`, or else the last ones that could be read.
    pub(crate) fn json(&self) -> Result<Json, Error> {
        self.file().in_force(|text| self.parse(text))
    }

    /// Returns the settings as `config.json` has them now.
    pub(super) fn json_as_it_is(&self) -> Result<Json, Error> {
        self.file().read(|text| self.parse(text))
    }

    pub(super) fn keep_copy(&self) {
        self.file().keep(|text| self.parse(text));
    }
}
