//! mow's entries in a host's settings, added and removed without touching anything else.

use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode},
};

use super::adapter::Hookup;
use crate::{Problem, fleet::Host, json::Json, limits};

const STATUS_LINE: &str = "mow statusline";
/// The event whose payload holds a subagent's last words.
const REVIEW_EVENT: &str = "SubagentStop";
const REVIEW_FLAG: &str = " --reviews";
/// The start of each script that mow writes.
const SCRIPT_MARK: &str = "// Written by `mow setup`";

/// What makes a host report to mow: entries in its settings, or a script of mow's own. Both go by a file's text,
/// which is empty where there is no file. Comments, order and other people's hooks stay.
#[derive(Clone, Copy, Debug)]
pub struct Hooks {
    host: Host,
    status_line: bool,
    reviews: bool,
}

impl Hooks {
    /// The hooks alone.
    pub fn new(host: Host) -> Self {
        Self { host, status_line: false, reviews: false }
    }

    /// For Claude Code, also sets the status line if the file has none.
    #[must_use]
    pub fn with_status_line(self, wanted: bool) -> Self {
        Self { status_line: wanted && self.host.adapter().is_some_and(|it| it.setup.has_status_line), ..self }
    }

    /// For Claude Code, also records its subagents' review verdicts.
    #[must_use]
    pub fn with_reviews(self, wanted: bool) -> Self {
        Self { reviews: wanted && self.host.adapter().is_some_and(|it| it.setup.tells_reviews), ..self }
    }

    /// The file, from the host's [settings folder](Host::settings_folder).
    pub fn file(self) -> &'static str {
        self.host.adapter().map_or("", |adapter| adapter.setup.file)
    }

    /// What the person must do for the host to take the change.
    pub fn next_step(self) -> &'static str {
        self.host.adapter().map_or("", |adapter| adapter.setup.next_step)
    }

    fn hookup(self) -> Result<&'static Hookup, Problem> {
        self.host
            .adapter()
            .map(|adapter| &adapter.setup.hookup)
            .ok_or_else(|| Problem::new("a custom agent has no settings"))
    }

    fn command(self) -> String {
        if self.host == Host::DEFAULT { "mow hook".to_owned() } else { format!("mow hook --host {}", self.host) }
    }

    /// `text` with what is missing. It is the same text if nothing is.
    ///
    /// # Errors
    ///
    /// When the text cannot be parsed, has another shape, or is someone else's script.
    pub fn add_to(self, text: &str) -> Result<String, Problem> {
        let (events, timeout, has_comments) = match *self.hookup()? {
            Hookup::Script(script) => return own_script(text).map(|()| bundle(script)),
            Hookup::Hooks { events, timeout, has_comments } => (events, timeout, has_comments),
        };
        let (root, settings) = parse(text, has_comments)?;
        let hooks =
            settings.object_value_or_create("hooks").ok_or_else(|| Problem::new("\"hooks\" is not an object"))?;
        for event in events {
            let groups = hooks
                .array_value_or_create(event)
                .ok_or_else(|| Problem::new(format!("\"hooks.{event}\" is not a list")))?;
            let reviews = self.reviews && *event == REVIEW_EVENT;
            let command = self.command() + if reviews { REVIEW_FLAG } else { "" };
            match self.own_entries(&groups).first().and_then(|own| own.get("command")) {
                None => {
                    let entries = CstInputValue::Array(vec![entry(&command, "timeout", timeout)]);
                    groups.append(CstInputValue::Object(vec![("hooks".to_owned(), entries)]));
                }
                Some(own) if reviews => own.set_value(command.into()),
                Some(_) => {}
            }
        }
        if self.status_line && status_line(&settings).is_none() {
            let line = entry(STATUS_LINE, "refreshInterval", 5);
            match settings.get("statusLine") {
                Some(null) => null.set_value(line),
                None => drop(settings.append("statusLine", line)),
            }
        }
        Ok(root.to_string())
    }

    /// `text` without mow's entries, and without each list or object that held nothing else. It is empty if nothing is left.
    ///
    /// # Errors
    ///
    /// When the text cannot be parsed, or is someone else's script.
    pub fn remove_from(self, text: &str) -> Result<String, Problem> {
        let Hookup::Hooks { has_comments, .. } = *self.hookup()? else {
            return own_script(text).map(|()| String::new());
        };
        let (root, settings) = parse(text, has_comments)?;
        let before = root.to_string();
        let events = settings.object_value("hooks").map(|hooks| hooks.properties()).unwrap_or_default();
        let lists = events.iter().filter_map(|event| event.array_value());
        lists.flat_map(|groups| self.own_entries(&groups)).for_each(|own| remove_with_holders(own.into()));
        if status_line(&settings).is_some_and(|line| command_of(&line).as_deref() == Some(STATUS_LINE)) {
            settings.get("statusLine").into_iter().for_each(|line| line.remove());
        }
        Ok(match root.to_string() {
            same if same == before => text.to_owned(),
            rest if rest.split_whitespace().collect::<String>() == "{}" => String::new(),
            rest => rest,
        })
    }

    /// Whether `text` has any of mow's entries, though perhaps not all that [`add_to`](Self::add_to) would add.
    pub fn are_in(self, text: &str) -> bool {
        self.remove_from(text).is_ok_and(|rest| rest != text)
            && (text.starts_with(SCRIPT_MARK) || text.contains(&self.command()))
    }

    /// Whether Claude Code's settings have a status line that is not mow's.
    ///
    /// # Errors
    ///
    /// When the text cannot be parsed.
    pub fn has_other_status_line(text: &str) -> Result<bool, Problem> {
        let (_root, settings) = parse(text, false)?;
        Ok(status_line(&settings).is_some_and(|line| command_of(&line).as_deref() != Some(STATUS_LINE)))
    }

    fn own_entries(self, groups: &CstArray) -> Vec<CstObject> {
        let lists = groups.elements().into_iter().filter_map(|group| group.as_object()?.array_value("hooks"));
        let is_own = |entry: &CstNode| {
            command_of(entry)
                .is_some_and(|command| command.strip_suffix(REVIEW_FLAG).unwrap_or(&command) == self.command())
        };
        lists.flat_map(|list| list.elements()).filter(is_own).filter_map(|entry| entry.as_object()).collect()
    }
}

/// A script with the module that it imports, as one file. A host would take a second export for a second plugin.
fn bundle(script: &str) -> String {
    let module = include_str!("../../integrations/send.js").replace("export function", "function");
    module + &script.replace("import { sender } from './send.js';\n", "")
}

fn own_script(text: &str) -> Result<(), Problem> {
    let is_own = text.trim().is_empty() || text.starts_with(SCRIPT_MARK);
    is_own.then_some(()).ok_or_else(|| Problem::new("mow did not write this file"))
}

/// The document, which must outlive its parts, and its top object.
fn parse(text: &str, has_comments: bool) -> Result<(CstRootNode, CstObject), Problem> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    if text.len() > 4 * limits::MESSAGE_BYTES {
        return Err(Problem::new(format!("it is over the limit of {} bytes", 4 * limits::MESSAGE_BYTES)));
    }
    if has_comments { crate::json::check_size(text) } else { Json::parse(text).map(drop) }?;
    let strict = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let root = CstRootNode::parse(text, &strict).map_err(|error| Problem::new(format!("Invalid JSON: {error}")))?;
    let settings = root.object_value().ok_or_else(|| Problem::new("not a JSON object"))?;
    Ok((root, settings))
}

fn entry(command: &str, number_key: &str, number: u32) -> CstInputValue {
    let members = [
        ("type", "command".into()),
        ("command", command.into()),
        (number_key, CstInputValue::Number(number.to_string())),
    ];
    CstInputValue::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn command_of(entry: &CstNode) -> Option<String> {
    entry.as_object()?.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}

fn status_line(settings: &CstObject) -> Option<CstNode> {
    settings.get("statusLine")?.value().filter(|line| line.as_null_keyword().is_none())
}

/// Removes a node, or instead the outermost holder below the top object that has nothing else in it.
fn remove_with_holders(mut node: CstNode) {
    while let Some(holder) = node.parent().filter(|holder| holder.parent().is_some_and(|above| !above.is_root())) {
        let has_more = holder.children_exclude_trivia_and_tokens().len() > 1 && !holder.is_object_prop();
        if has_more || holder.children().iter().any(CstNode::is_comment) {
            break;
        }
        node = holder.into();
    }
    let holder = node.parent();
    node.remove();
    // A list that was on one line is so again.
    let parts = holder.map(|holder| holder.children()).unwrap_or_default();
    let is_blank = |part: &&CstNode| part.is_newline() || part.is_whitespace();
    let blanks: Vec<_> = parts.iter().rev().skip(1).take_while(is_blank).cloned().collect();
    if blanks.iter().any(CstNode::is_newline)
        && !parts.iter().rev().skip(1 + blanks.len()).any(|part| part.is_newline() || part.is_comment())
    {
        blanks.into_iter().for_each(CstNode::remove);
    }
}
