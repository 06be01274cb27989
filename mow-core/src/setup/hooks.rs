//! mow's entries in a host's settings, added and removed without touching anything else.

use jsonc_parser::cst::{CstInputValue, CstNode, CstObject};

use super::{
    command::{self, REVIEW_FLAG, STATUS_LINE},
    document::{command_of, entry, parse, remove_with_holders, status_line},
    script::{self, ScriptAge},
    tables, version,
};
use crate::{
    Problem,
    agents::{
        hosts::{
            obstacles::settings_value,
            setup::{Integration, Shell},
        },
        reports::Host,
    },
    json::Json,
};

/// The event whose payload holds a subagent's last words.
const REVIEW_EVENT: &str = "SubagentStop";
/// Earlier releases wrote the plain command that a person would write too, but always for at least this many events.
const RELEASE_EVENTS: usize = 7;

/// Who put a call of mow into a host's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Author {
    Setup,
    EarlierRelease,
    Person,
}

/// One call of `mow hook` in a host's settings.
struct Installed {
    event: String,
    entry: CstObject,
    author: Author,
    records_reviews: bool,
    /// Its group has no matcher, so it runs for every such event.
    is_unconditional: bool,
}

/// What makes a host report to mow: entries in its settings, or a script of mow's own. Both go by a file's text,
/// which is empty where there is no file. Comments, order and other people's hooks stay.
///
/// ```
/// use mow_core::{fleet::Host, setup::Hooks};
///
/// let (hooks, own) = (Hooks::new(Host::Claude).with_status_line(true), "{\n  \"model\": \"opus\"\n}\n");
/// let hooked = hooks.add_to(own)?;
/// assert!(hooks.are_in(&hooked) && hooked.contains("mow statusline"));
///
/// // Adding again changes nothing, and removing gives the person's own settings back.
/// assert_eq!(hooks.add_to(&hooked)?, hooked);
/// assert_eq!(hooks.remove_from(&hooked)?, own);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    host: Host,
    /// The place among the host's further files, or `None` for its first file.
    further_file: Option<usize>,
    is_for_a_later_version: bool,
    status_line: bool,
    wraps_status_line: bool,
    reviews: bool,
}

impl Hooks {
    /// Returns the hooks alone.
    pub fn new(host: Host) -> Self {
        Self {
            host,
            further_file: None,
            is_for_a_later_version: false,
            status_line: false,
            wraps_status_line: false,
            reviews: false,
        }
    }

    /// For Claude Code, also sets the status line if the file has none.
    #[must_use]
    #[doc(hidden)]
    pub fn with_status_line(self, wanted: bool) -> Self {
        Self { status_line: wanted && self.host.adapter().is_some_and(|it| it.setup().has_status_line), ..self }
    }

    /// For Claude Code, also gives mow a copy of the input of the person's own status line, which prints as before.
    #[must_use]
    #[doc(hidden)]
    pub fn wrapping_status_line(self, wanted: bool) -> Self {
        Self { wraps_status_line: wanted && self.host.adapter().is_some_and(|it| it.setup().has_status_line), ..self }
    }

    /// For Claude Code, also records its subagents' review verdicts.
    #[must_use]
    #[doc(hidden)]
    pub fn with_reviews(self, wanted: bool) -> Self {
        Self { reviews: wanted && self.host.adapter().is_some_and(|it| it.setup().tells_reviews), ..self }
    }

    /// Returns the file, from the host's [settings folder](Host::settings_folder).
    #[doc(hidden)]
    pub fn file(self) -> &'static str {
        self.file_and_integration().map_or("", |(file, _)| file)
    }

    /// Returns the hooks for the version that `printed` gives, as the host's `--version` prints it. It is asked only if that matters.
    #[must_use]
    #[doc(hidden)]
    pub fn for_version(self, printed: &dyn Fn() -> String) -> Self {
        let first = self.host.adapter().and_then(|adapter| adapter.setup().whole_script_from);
        Self { is_for_a_later_version: first.is_some_and(|first| version::is_at_least(&printed(), first)), ..self }
    }

    /// Returns the same hooks for each file that the host needs. Most need one.
    #[doc(hidden)]
    pub fn in_each_file(self) -> impl Iterator<Item = Self> {
        let count = self.host.adapter().map_or(0, |adapter| adapter.setup().further_files.len());
        std::iter::once(None).chain((0..count).map(Some)).map(move |further_file| Self { further_file, ..self })
    }

    fn file_and_integration(self) -> Option<(&'static str, &'static Integration)> {
        let setup = self.host.adapter()?.setup();
        match self.further_file {
            Some(place) => setup.further_files.get(place).map(|(file, integration)| (*file, integration)),
            None => Some((setup.file, &setup.integration)),
        }
    }

    /// Returns what else to try if the hooks are set up and stay silent.
    #[doc(hidden)]
    pub fn cure_for_silence(self) -> Option<&'static str> {
        self.host.adapter()?.setup().cure_for_silence
    }

    fn integration(self) -> Result<&'static Integration, Problem> {
        self.file_and_integration()
            .map(|(_, integration)| integration)
            .ok_or_else(|| Problem::new("a custom agent has no settings"))
    }

    /// Returns the shell command that set-up has the host run. A script of mow's finds the program in the same way.
    pub(crate) fn command(self) -> String {
        self.guarded(self.bare_command(false))
    }

    /// The hook with nothing that hides its failure.
    fn bare_command(self, records_reviews: bool) -> String {
        command::with_folders(&command::plain_hook(self.host)) + if records_reviews { REVIEW_FLAG } else { "" }
    }

    fn is_own_command(self, written: &str) -> bool {
        command::unguarded(written) == self.bare_command(false)
    }

    fn guarded(self, command: String) -> String {
        let on_windows = self.host.adapter().filter(|_| cfg!(windows)).map(|adapter| adapter.setup().windows_shell);
        on_windows.unwrap_or(Shell::Posix).guarded(&command)
    }

    /// `text` with what is missing, and with an earlier release's entries renewed. It is the same text if nothing is to do.
    ///
    /// # Errors
    ///
    /// When the text cannot be parsed, has another shape, or is someone else's script.
    pub fn add_to(self, text: &str) -> Result<String, Problem> {
        let (events, timeout, has_comments) = match *self.integration()? {
            Integration::Script(_) if self.script_age(text) == Some(ScriptAge::Newer) => return Ok(text.to_owned()),
            Integration::Script(script) => {
                return script::check_own(text)
                    .map(|()| script::bundle(script, self.host, self.is_for_a_later_version));
            }
            Integration::ShellScript => {
                return script::check_own(text)
                    .map(|()| script::of_shell(&Shell::Posix.guarded(&self.bare_command(false))));
            }
            Integration::Tables { events, timeout } => {
                return tables::add(text, events, &self.command(), timeout, |it| self.is_own_command(it));
            }
            Integration::File(content) => {
                self.check_own_file(text)?;
                let bash = Shell::Posix.guarded(&self.bare_command(false));
                let powershell = Shell::PowerShell.guarded(&command::plain_hook(self.host));
                return Ok(format!("{:#}\n", content(&bash, &powershell)));
            }
            Integration::Hooks { events, timeout, has_comments } => (events, timeout, has_comments),
        };
        let (root, settings) = parse(text, has_comments)?;
        let installed = self.installed(&settings);
        let hooks =
            settings.object_value_or_create("hooks").ok_or_else(|| Problem::new("\"hooks\" is not an object"))?;
        for event in events {
            let present: Vec<_> = installed.iter().filter(|hook| hook.event == *event).collect();
            let wants_reviews = self.reviews && *event == REVIEW_EVENT;
            let command = |reviews: bool| self.guarded(self.bare_command(reviews));
            let persons_own_serves =
                |hook: &&Installed| hook.is_unconditional && (hook.records_reviews || !wants_reviews);
            let own: Vec<_> = present.iter().filter(|hook| hook.author != Author::Person).collect();
            if let Some((first, others)) = own.split_first() {
                let records_reviews = wants_reviews || own.iter().any(|hook| hook.records_reviews);
                set_command(&first.entry, &command(records_reviews));
                // An earlier release does not know today's command, and adds its own beside it.
                others.iter().for_each(|hook| remove_with_holders(hook.entry.clone().into()));
            } else if !present.iter().any(persons_own_serves) {
                let groups = hooks
                    .array_value_or_create(event)
                    .ok_or_else(|| Problem::new(format!("\"hooks.{event}\" is not a list")))?;
                let entries = CstInputValue::Array(vec![entry(&command(wants_reviews), "timeout", timeout)]);
                groups.append(CstInputValue::Object(vec![("hooks".to_owned(), entries)]));
            }
        }
        if self.host.adapter().is_some_and(|adapter| adapter.setup().names_hooks) {
            let own = self.installed(&settings).into_iter().filter(|hook| hook.author == Author::Setup);
            own.filter(|hook| hook.entry.get("name").is_none())
                .for_each(|hook| drop(hook.entry.append("name", "mow".into())));
        }
        self.add_status_line(&settings, &installed);
        Ok(root.to_string())
    }

    /// A file of mow's own is replaced or removed whole, so each of its hooks must call mow.
    fn check_own_file(self, text: &str) -> Result<(), Problem> {
        if text.trim().is_empty() {
            return Ok(());
        }
        let calls_mow = |hook: &Json| hook.to_string().contains(&command::plain_hook(self.host));
        match Json::parse(text)?.get("hooks") {
            Some(Json::Object(events)) if events.values().flat_map(Json::items).all(calls_mow) => Ok(()),
            _ => Err(Problem::new("mow did not write this file")),
        }
    }

    fn add_status_line(self, settings: &CstObject, installed: &[Installed]) {
        let own_command = command::with_folders(STATUS_LINE);
        let Some(line) = status_line(settings) else {
            if self.status_line {
                let line = entry(&own_command, "refreshInterval", 5);
                match settings.get("statusLine") {
                    Some(null) => null.set_value(line),
                    None => drop(settings.append("statusLine", line)),
                }
            }
            return;
        };
        let (Some(object), Some(present)) = (line.as_object(), command_of(&line)) else { return };
        if is_own_status_line(&line, installed) {
            set_command(&object, &own_command);
        } else if self.wraps_status_line && !present.contains(STATUS_LINE) && !present.trim().is_empty() {
            set_command(&object, &command::wrapped(&present));
        }
    }

    /// `text` without what set-up added, and without each list or object that held nothing else. It is empty if nothing is left.
    /// A call of mow that the person wrote stays.
    ///
    /// # Errors
    ///
    /// When the text cannot be parsed, or is someone else's script.
    pub fn remove_from(self, text: &str) -> Result<String, Problem> {
        if let Integration::Tables { .. } = self.integration()? {
            return tables::remove(text, |it| self.is_own_command(it));
        }
        let Integration::Hooks { has_comments, .. } = *self.integration()? else {
            let is_own = if self.is_a_script() { script::check_own(text) } else { self.check_own_file(text) };
            return is_own.map(|()| String::new());
        };
        let (root, settings) = parse(text, has_comments)?;
        let before = root.to_string();
        let installed = self.installed(&settings);
        if let Some(line) = status_line(&settings) {
            let present = command_of(&line).unwrap_or_default();
            if let Some((object, own)) = line.as_object().zip(command::unwrapped(&present)) {
                set_command(&object, own);
            } else if let Some(property) = settings.get("statusLine").filter(|_| is_own_status_line(&line, &installed))
            {
                property.remove();
            }
        }
        for hook in installed.into_iter().filter(|hook| hook.author != Author::Person) {
            remove_with_holders(hook.entry.into());
        }
        Ok(match root.to_string() {
            same if same == before => text.to_owned(),
            rest if rest.split_whitespace().collect::<String>() == "{}" => String::new(),
            rest => rest,
        })
    }

    /// Returns whether `text` has any call of mow's hook, though perhaps not all that [`add_to`](Self::add_to) would add.
    #[doc(hidden)]
    pub fn are_in(self, text: &str) -> bool {
        !self.commands_in(text).is_empty()
    }

    /// Each different shell command by which `text` has the host call mow's hook, without what hides its failure.
    #[doc(hidden)]
    pub fn commands_in(self, text: &str) -> Vec<String> {
        let mut commands = match self.integration() {
            Ok(Integration::Hooks { has_comments, .. }) => {
                let Ok((_root, settings)) = parse(text, *has_comments) else { return Vec::new() };
                let commands = self.installed(&settings).into_iter().filter_map(|hook| command_of(&hook.entry.into()));
                commands.map(|whole| command::unguarded(&whole).to_owned()).collect()
            }
            Ok(Integration::Tables { .. }) => {
                let commands = tables::values(text, "command").into_iter();
                let bare = commands.map(|whole| command::unguarded(&whole).to_owned());
                bare.filter(|bare| bare.ends_with(&command::plain_hook(self.host))).collect()
            }
            Ok(Integration::File(_) | Integration::ShellScript) => {
                Vec::from_iter(text.contains(&command::plain_hook(self.host)).then(|| self.bare_command(false)))
            }
            _ => match self.script_age(text) {
                Some(ScriptAge::Older) => vec![command::plain_hook(self.host)],
                Some(_) => vec![self.bare_command(false)],
                None => Vec::new(),
            },
        };
        commands.sort();
        commands.dedup();
        commands
    }

    /// Returns how `text` compares with the script that this release writes, if it is one of mow's.
    #[doc(hidden)]
    pub fn script_age(self, text: &str) -> Option<ScriptAge> {
        (matches!(self.integration(), Ok(Integration::Script(_))) && script::is_own(text)).then(|| script::age(text))
    }

    /// Returns whether the whole file is mow's own.
    #[doc(hidden)]
    pub fn is_a_script(self) -> bool {
        matches!(self.integration(), Ok(Integration::Script(_) | Integration::ShellScript))
    }

    /// Returns whether Claude Code's settings have a status line that is not mow's.
    ///
    /// # Errors
    ///
    /// When the text cannot be parsed.
    #[doc(hidden)]
    pub fn has_other_status_line(text: &str) -> Result<bool, Problem> {
        let (_root, settings) = parse(text, false)?;
        let is_mows = |command: String| command == STATUS_LINE || command == command::with_folders(STATUS_LINE);
        Ok(status_line(&settings).is_some_and(|line| !command_of(&line).is_some_and(is_mows)))
    }

    /// Every call of this host's hook in the settings.
    fn installed(self, settings: &CstObject) -> Vec<Installed> {
        let mut all = Vec::new();
        for property in settings.object_value("hooks").map(|hooks| hooks.properties()).unwrap_or_default() {
            let event = property.name().and_then(|name| name.decoded_value().ok()).unwrap_or_default();
            let groups = property.array_value().map(|groups| groups.elements()).unwrap_or_default();
            for group in groups.iter().filter_map(CstNode::as_object) {
                let entries = group.array_value("hooks").map(|entries| entries.elements()).unwrap_or_default();
                all.extend(entries.iter().filter_map(|entry| self.recognize(&event, &group, entry)));
            }
        }
        if all.iter().filter(|hook| hook.author == Author::EarlierRelease).count() < RELEASE_EVENTS {
            for hook in all.iter_mut().filter(|hook| hook.author == Author::EarlierRelease) {
                hook.author = Author::Person;
            }
        }
        all
    }

    fn recognize(self, event: &str, group: &CstObject, entry: &CstNode) -> Option<Installed> {
        let written = command_of(entry)?;
        let whole = command::unguarded(&written);
        let command = whole.strip_suffix(REVIEW_FLAG).unwrap_or(whole);
        let plain = command::plain_hook(self.host);
        let matcher = group.get("matcher").and_then(|it| it.value()?.as_string_lit()?.decoded_value().ok());
        let has_release_form =
            || matcher.is_none() && entry.as_object().is_some_and(|entry| entry.get("timeout").is_some());
        let author = if command == self.bare_command(false) {
            Author::Setup
        } else if command == plain && has_release_form() {
            Author::EarlierRelease
        } else if command.ends_with(&plain) {
            Author::Person
        } else {
            return None;
        };
        Some(Installed {
            event: event.to_owned(),
            entry: entry.as_object()?,
            author,
            records_reviews: whole.ends_with(REVIEW_FLAG),
            is_unconditional: matches!(matcher.as_deref(), None | Some("" | "*")),
        })
    }
}

/// An earlier release wrote the plain command, in one exact form, and only beside its hooks.
fn is_own_status_line(line: &CstNode, installed: &[Installed]) -> bool {
    let release_form =
        Json::object([("type", "command".into()), ("command", STATUS_LINE.into()), ("refreshInterval", 5_u32.into())]);
    let is_beside_release = installed.iter().any(|hook| hook.author == Author::EarlierRelease);
    command_of(line) == Some(command::with_folders(STATUS_LINE))
        || (is_beside_release && settings_value(&line.to_string()) == release_form)
}

/// A command that is right already keeps its spelling.
fn set_command(entry: &CstObject, command: &str) {
    let is_right = command_of(&entry.clone().into()).as_deref() == Some(command);
    if let Some(property) = entry.get("command").filter(|_| !is_right) {
        property.set_value(command.into());
    }
}
