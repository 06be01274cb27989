//! The files in which a host says what each of its processes does.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use mow_core::{
    Timestamp,
    fleet::{
        Host, Place, Process, Report, Session,
        internal::{Origin, Surroundings},
    },
    hosts::{StatusFile, internal::StatusFiles},
    text,
};

use super::{Machine, ended::Ended, origin, private, process};
use crate::Project;

fn status_files_of(host: Host) -> Option<&'static StatusFiles> {
    host.adapter()?.witnesses.status_files.as_ref()
}

/// One account's folder of status files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StatusFolder {
    host: Host,
    settings: PathBuf,
    pub(super) path: PathBuf,
}

impl StatusFolder {
    fn new(host: Host, settings: &Path) -> Option<Self> {
        Some(Self { host, settings: settings.to_owned(), path: settings.join(status_files_of(host)?.folder) })
    }

    pub(super) fn read_all(&self) -> Vec<(PathBuf, StatusFile)> {
        let mut buffer = Vec::new();
        private::files(&self.path, ".json")
            .filter_map(|path| self.read(&path, &mut buffer).map(|file| (path, file)))
            .collect()
    }

    pub(super) fn read(&self, path: &Path, buffer: &mut Vec<u8>) -> Option<StatusFile> {
        let kind = status_files_of(self.host)?;
        let mut read_once = || (kind.parse)(&text::decode(private::read(&File::open(path).ok()?, buffer).ok()?));
        // A read may meet a write.
        let file = read_once().or_else(read_once)?;
        let look = |pid| process::look(pid).and_then(|entry| Some((entry.process(), process::started_at(entry)?)));
        let file = file.with_start_checked(look, crate::system_zone);
        let report = file.report();
        let transcript = report.cwd().map(|cwd| self.settings.join((kind.transcript)(report.host_id(), cwd)));
        Some(file.with_transcript(transcript.as_deref().and_then(Path::to_str)))
    }
}

impl Machine {
    /// The folders of this user's own settings, and those of any other account that a session's hook has named.
    pub(super) fn status_folders(&self, sessions: &[Session]) -> Vec<StatusFolder> {
        let mut folders: Vec<_> =
            Host::HOOKABLE.iter().filter_map(|host| StatusFolder::new(*host, &self.settings_folder(*host)?)).collect();
        for session in sessions {
            let Some(settings) = session.origin().and_then(|origin| origin.settings_folder.as_ref()) else { continue };
            if !folders.iter().any(|known| known.host == session.host() && known.settings == *settings) {
                folders.extend(StatusFolder::new(session.host(), settings));
            }
        }
        // Two accounts may be one folder under two names.
        if folders.len() > 1 {
            let mut real_paths = std::collections::HashSet::new();
            folders
                .retain(|folder| real_paths.insert(folder.path.canonicalize().unwrap_or_else(|_| folder.path.clone())));
        }
        folders
    }

    /// The status file of one session's process.
    pub(super) fn status_file_of(&self, session: &Session) -> Option<StatusFile> {
        let named = session.origin().and_then(|origin| origin.settings_folder.clone());
        let folder = StatusFolder::new(session.host(), &named.or_else(|| self.settings_folder(session.host()))?)?;
        folder.read(&folder.path.join(format!("{}.json", session.process()?.pid())), &mut Vec::new())
    }
}

/// Answers the questions that merging asks of the machine, and reads each file once at most.
pub(super) struct Lookups<'a> {
    machine: &'a Machine,
    ended: OnceCell<Ended>,
    places: RefCell<HashMap<String, Place>>,
}

impl<'a> Lookups<'a> {
    pub(super) fn new(machine: &'a Machine) -> Self {
        Self { machine, ended: OnceCell::new(), places: RefCell::default() }
    }
}

impl Surroundings for Lookups<'_> {
    fn is_dead(&self, process: Process) -> bool {
        process::is_dead(process)
    }

    fn ended(&self, id: &str) -> Option<Timestamp> {
        self.ended.get_or_init(|| self.machine.ended()).at(id)
    }

    fn complete(&self, file: &StatusFile) -> Report {
        let mut report = file.report().clone();
        if let Some(cwd) = file.report().cwd() {
            let mut places = self.places.borrow_mut();
            let place = places.entry(cwd.to_owned()).or_insert_with(|| Project::find(Path::new(cwd)).place());
            report = report.with_place(place.clone());
        }
        if file.may_be_headless() {
            let entry = report.process().and_then(process::find);
            let role = origin::role_of(report.host(), entry, &|_| None);
            let origin: Origin = origin::origin_of(report.host(), entry, role);
            report = report.with_origin(origin);
        }
        report
    }
}

#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests {
    use std::{fs, time::Duration};

    use serde_json::{Value, json};

    use super::{super::process::testing::Tree, *};

    struct Home {
        folder: tempfile::TempDir,
        machine: Machine,
    }

    impl Home {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            Self { machine: Machine::in_home(folder.path()), folder }
        }

        fn hook(&self, event: &str, session: &str, process: Process) {
            let payload = json!({"hook_event_name": event, "session_id": session, "tool_name": "Read", "cwd": "/shop"});
            let report = Host::Claude.report(&payload.to_string()).unwrap().unwrap();
            self.machine.report(report.with_process(Some(process))).unwrap();
        }

        /// Writes a status file whose status changed a moment from now.
        fn status(&self, session: &str, process: Process, status: &str, more: Value) {
            let at = Timestamp::now() + Duration::from_millis(5);
            let mut file = json!({
                "pid": process.pid(), "procStart": process.started().unwrap().to_string(), "sessionId": session,
                "cwd": "/shop/web", "status": status, "statusUpdatedAt": at.as_millisecond(),
            });
            file.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
            let folder = self.folder.path().join(".claude/sessions");
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(format!("{}.json", process.pid())), file.to_string()).unwrap();
        }

        fn rows(&self, minutes_later: u64) -> Vec<String> {
            let now = Timestamp::now() + Duration::from_secs(60 * minutes_later + 1);
            let fleet = self.machine.fleet(now, &mut Vec::new());
            let spell = |id: &str| id.split_once('~').map_or(id.to_owned(), |(id, _)| format!("{id}~"));
            fleet.agents().iter().map(|agent| format!("{} {}", spell(agent.host_id()), agent.state())).collect()
        }
    }

    fn dead() -> Process {
        Tree::start(&["claude"]).entries[0].process()
    }

    #[test]
    fn a_file_belongs_to_the_session_of_its_own_process() {
        let (home, tree) = (Home::new(), Tree::start(&["sh", "sh"]));
        let [first, second] = [0, 1].map(|index| tree.entries[index].process());
        home.hook("PermissionRequest", "s", first);
        home.status("s", second, "idle", Value::Null);
        assert_eq!(home.rows(0), ["s waiting", "s~ idle"]);
        home.status("s", first, "busy", Value::Null);
        assert_eq!(home.rows(0), ["s~ idle", "s working"]);
    }

    #[test]
    fn a_killed_processs_file_shows_its_death_until_the_session_is_resumed() {
        let (home, tree) = (Home::new(), Tree::start(&["sh"]));
        home.status("s", dead(), "waiting", Value::Null);
        assert_eq!(home.rows(0), ["s failed"]);
        home.hook("SessionStart", "s", tree.entries[0].process());
        assert_eq!(home.rows(0), ["s idle"]);
    }

    #[test]
    fn a_file_with_another_session_replaces_the_one_that_its_process_had() {
        let (home, tree) = (Home::new(), Tree::start(&["sh"]));
        home.hook("PermissionRequest", "old", tree.entries[0].process());
        home.status("new", tree.entries[0].process(), "idle", Value::Null);
        assert_eq!(home.rows(0), ["new idle"]);
    }

    #[test]
    fn a_file_does_not_bring_back_a_session_that_has_ended() {
        let (home, tree) = (Home::new(), Tree::start(&["sh"]));
        home.hook("SessionEnd", "s", tree.entries[0].process());
        home.status("s", tree.entries[0].process(), "idle", Value::Null);
        assert!(home.rows(0).is_empty());
    }

    #[test]
    fn a_process_in_another_namespace_or_on_another_machine_is_never_dead() {
        let own_namespace = fs::read_link("/proc/self/ns/pid").unwrap().display().to_string();
        let mut domains = vec!["linux::pid:[1]".to_owned(), "darwin".to_owned()];
        if fs::metadata("/etc/machine-id").is_ok_and(|file| file.len() > 0) {
            domains.push(format!("linux:another:{own_namespace}"));
        }
        for domain in domains {
            let home = Home::new();
            home.status("s", dead(), "waiting", json!({"pidDomain": domain}));
            assert_eq!(home.rows(0), ["s waiting"], "{domain}");
        }
    }

    #[test]
    fn an_unhooked_session_in_a_subfolder_works_while_its_transcript_grows() {
        let (home, tree) = (Home::new(), Tree::start(&["sh"]));
        home.status("s", tree.entries[0].process(), "busy", Value::Null);
        assert_eq!(home.rows(20), ["s stalled"]);
        let folder = home.folder.path().join(".claude/projects/-shop-web");
        fs::create_dir_all(&folder).unwrap();
        let written = std::time::SystemTime::now() + Duration::from_secs(19 * 60);
        File::create(folder.join("s.jsonl")).unwrap().set_modified(written).unwrap();
        assert_eq!(home.rows(20), ["s working"]);
    }

    #[test]
    fn an_unhooked_headless_run_never_waits_and_counts_for_the_agent_above() {
        let (home, tree) = (Home::new(), Tree::start(&["claude", "claude -p hello"]));
        home.status("outer", tree.entries[0].process(), "idle", Value::Null);
        home.status("inner", tree.entries[1].process(), "busy", json!({"entrypoint": "sdk-cli"}));
        assert_eq!(home.rows(0), ["outer working"]);
        home.status("inner", tree.entries[1].process(), "waiting", json!({"entrypoint": "sdk-cli"}));
        assert_eq!(home.rows(0), ["outer idle"]);
    }
}
