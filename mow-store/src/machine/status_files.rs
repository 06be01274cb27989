//! The files in which a host says what each of its processes does.

use std::{
    collections::HashSet,
    fs::File,
    path::{Path, PathBuf},
};

use mow_core::{
    fleet::Host,
    intake::{StatusFile, parse_status_file, settings_folder_of, status_folder_of},
    sessions::Session,
    system::System,
    text,
};

use super::settings::UserSettings;
use crate::machine::records::private;

/// One account's folder of status files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StatusFolder {
    host: Host,
    settings: PathBuf,
    pub(super) path: PathBuf,
}

impl StatusFolder {
    fn new(host: Host, settings: &Path) -> Option<Self> {
        Some(Self { host, settings: settings.to_owned(), path: settings.join(status_folder_of(host)?) })
    }

    /// Returns the folders of this user's own settings, and those of any other account that a session's hook has named.
    pub(super) fn all<'a>(user: &UserSettings, sessions: impl IntoIterator<Item = &'a Session>) -> Vec<Self> {
        let mut folders: Vec<_> =
            Host::HOOKABLE.iter().filter_map(|host| Self::new(*host, &user.host_folder(*host)?)).collect();
        for session in sessions {
            let Some(settings) = settings_folder_of(session) else { continue };
            if !folders.iter().any(|known| known.host == session.host() && known.settings == settings) {
                folders.extend(Self::new(session.host(), settings));
            }
        }
        // Two accounts may be one folder under two names.
        if folders.len() > 1 {
            let mut real_paths = HashSet::new();
            folders
                .retain(|folder| real_paths.insert(folder.path.canonicalize().unwrap_or_else(|_| folder.path.clone())));
        }
        folders
    }

    /// Returns the status file of one session's process.
    pub(super) fn file_of(session: &Session, user: &UserSettings, system: &'static dyn System) -> Option<StatusFile> {
        let settings = settings_folder_of(session).map(Path::to_owned).or_else(|| user.host_folder(session.host()))?;
        let folder = Self::new(session.host(), &settings)?;
        folder.read(system, &folder.path_for(session.process()?.pid()), &mut Vec::new())
    }

    pub(super) fn path_for(&self, pid: u32) -> PathBuf {
        self.path.join(format!("{pid}.json"))
    }

    pub(super) fn read_all(&self, system: &'static dyn System) -> Vec<(PathBuf, StatusFile)> {
        let mut buffer = Vec::new();
        private::files(&self.path, ".json")
            .filter_map(|path| self.read(system, &path, &mut buffer).map(|file| (path, file)))
            .collect()
    }

    pub(super) fn read(&self, system: &'static dyn System, path: &Path, buffer: &mut Vec<u8>) -> Option<StatusFile> {
        let mut read_once = || {
            let bytes = private::read(&File::open(path).ok()?, buffer).ok()?;
            parse_status_file(system, self.host, &self.settings, &text::decode(bytes))
        };
        // A read may meet a write.
        read_once().or_else(read_once)
    }
}
