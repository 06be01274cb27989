//! What a tool's input tells: all that a request asks for, the files that an edit changes, and the task list.
//!
//! The hosts' tools are much alike, so each is known by the shape of its input.

use std::fmt::Write;

use crate::{
    agents::reports::{
        Change, Description, Overwrite, Purpose, Report, RequestKind, SHELL, Signal, TodoNews, WholeText, WorkNews,
        excerpt, keeps_todos,
    },
    json::Json,
};

pub(super) const PATHS: &[&str] =
    &["file_path", "filePath", "filepath", "notebook_path", "path", "dir_path", "target_file"];
const OLD_TEXTS: &[&str] = &["old_string", "oldString", "old_str", "oldText"];
const NEW_TEXTS: &[&str] = &["new_string", "newString", "new_str", "newText", "new_source"];
const CONTENTS: &[&str] = &["content", "file_text"];
const FILE_MARKS: [&str; 4] = ["*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "];

/// Returns a path from the agent's folder on, so that a tight line keeps the part that tells most.
pub(super) fn inside<'a>(cwd: Option<&str>, path: &'a str) -> &'a str {
    cwd.and_then(|cwd| path.strip_prefix(cwd)?.strip_prefix(['/', '\\'])).unwrap_or(path)
}

/// Returns the files that a patch in the form of `*** Begin Patch` names.
pub(super) fn files_of_patch(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| FILE_MARKS.iter().find_map(|mark| line.strip_prefix(mark))).map(str::trim)
}

/// The text under the first of these keys that has one. It may be empty.
fn first<'a>(input: &'a Json, keys: &[&str]) -> Option<&'a str> {
    let Json::Object(members) = input else { return None };
    keys.iter().find_map(|key| members.get(*key)?.as_str())
}

/// One use of a tool.
pub(super) struct ToolUse<'a> {
    pub(super) name: &'a str,
    pub(super) input: &'a Json,
    pub(super) cwd: Option<&'a str>,
    /// The tool is an MCP server's, so the shape of its input means nothing.
    pub(super) is_mcp: bool,
}

impl<'a> ToolUse<'a> {
    pub(super) fn new(name: &'a str, input: &'a Json, cwd: Option<&'a str>) -> Self {
        Self { name, input, cwd, is_mcp: name.starts_with("mcp_") || name.contains("__") }
    }

    /// Adds to `report` what its signal calls for.
    pub(super) fn add_to(&self, mut report: Report) -> Report {
        let asks_without_input = report.host.adapter().is_some_and(|it| it.asks_without_input());
        let description = match &report.signal {
            Signal::Asked(ask) if ask.kind == RequestKind::Plan => self.plan(),
            Signal::Asked(ask) if ask.kind == RequestKind::Question => self.questions(),
            Signal::Asked(ask) => self.more_than_a_line(ask.call.tool == SHELL).or_else(|| self.arguments()),
            Signal::ToolStarted(call) if asks_without_input && !call.is_verbatim => {
                self.more_than_a_line(call.tool == SHELL)
            }
            Signal::ToolFinished(finished) if !finished.has_failed && !self.is_mcp => {
                let own_todos = || self.todos().filter(|_| report.hook.subagent.is_none());
                report.hook.work = self.edited_files().map(WorkNews::Edited).or_else(own_todos);
                None
            }
            _ => None,
        };
        if let Signal::Asked(ask) = &mut report.signal
            && ask.call.tool == SHELL
        {
            ask.purpose = self.purpose();
        }
        description.into_iter().fold(report, Report::with_description)
    }

    /// Returns why the model wants to run a command.
    fn purpose(&self) -> Purpose {
        Purpose {
            why: first(self.input, &["description", "justification"]).map(excerpt::request).filter(|it| !it.is_empty()),
            leaves_sandbox: self.input.get("dangerouslyDisableSandbox") == Some(&Json::Bool(true)),
        }
    }

    /// A command, an edit, or a call of an MCP server.
    fn more_than_a_line(&self, is_shell: bool) -> Option<Description> {
        if self.is_mcp {
            let arguments = self.arguments()?;
            let summary = arguments.whole.text.clone();
            return Some(arguments.with_summary(&summary));
        }
        if is_shell {
            return first(self.input, &["command"]).map(|command| Description::new(WholeText::command(command)));
        }
        self.edit()
    }

    /// Each argument on a line. A text of several lines stands below its name.
    fn arguments(&self) -> Option<Description> {
        let Json::Object(members) = self.input else { return None };
        let mut text = String::new();
        for (name, value) in members {
            let _ = match value.as_str() {
                Some(lines) if lines.contains('\n') => writeln!(text, "{name}:\n  {}", lines.replace('\n', "\n  ")),
                Some(line) => writeln!(text, "{name}: {line}"),
                None => writeln!(text, "{name}: {value}"),
            };
        }
        (!text.is_empty()).then(|| Description::new(WholeText::arguments(&text)))
    }

    fn patch(&self) -> Option<&'a str> {
        let patch = self.input.as_str().or_else(|| first(self.input, &["command", "patchText", "patch", "input"]));
        patch.filter(|_| self.name == "apply_patch")
    }

    /// Each text that it replaces, and with what.
    fn replacements(&self) -> Vec<(&'a str, &'a str)> {
        let edits = self.input.get("edits").map_or(std::slice::from_ref(self.input), Json::items);
        edits
            .iter()
            .filter_map(|edit| Some((first(edit, OLD_TEXTS).unwrap_or_default(), first(edit, NEW_TEXTS)?)))
            .collect()
    }

    fn edited_files(&self) -> Option<Vec<String>> {
        if let Some(patch) = self.patch() {
            return Some(files_of_patch(patch).map(str::to_owned).collect());
        }
        let path = first(self.input, PATHS)?;
        (first(self.input, CONTENTS).is_some() || !self.replacements().is_empty()).then(|| vec![path.to_owned()])
    }

    fn edit(&self) -> Option<Description> {
        if let Some(patch) = self.patch() {
            let files: Vec<_> = files_of_patch(patch).map(|path| inside(self.cwd, path)).collect();
            return Some(Description::of_change(&files.join(", "), &Change::of_patch("", patch)));
        }
        let path = first(self.input, PATHS)?;
        let (shown_path, mut change) = (inside(self.cwd, path), Change::of_file(path));
        if let Some(diff) = first(self.input, &["diff", "fileDiff"]) {
            return Some(Description::of_change(shown_path, &Change::of_patch(path, diff)));
        }
        if let Some(content) = first(self.input, CONTENTS) {
            change.add_replacement("", content);
            let overwrite =
                Overwrite { path: path.to_owned(), shown_path: shown_path.to_owned(), content: content.to_owned() };
            return Some(Description { overwrite: Some(overwrite), ..Description::of_change(shown_path, &change) });
        }
        let replacements = Some(self.replacements()).filter(|all| !all.is_empty())?;
        if ["replace_all", "replaceAll", "allow_multiple"]
            .iter()
            .any(|key| self.input.get(key) == Some(&Json::Bool(true)))
        {
            change.add_heading("Everywhere in the file");
        }
        replacements.into_iter().for_each(|(old, new)| change.add_replacement(old, new));
        Some(Description::of_change(shown_path, &change))
    }

    fn plan(&self) -> Option<Description> {
        first(self.input, &["plan", "summary"]).filter(|plan| !plan.trim().is_empty()).map(Description::of_plan)
    }

    fn questions(&self) -> Option<Description> {
        let questions = self.input.get("questions").map_or(std::slice::from_ref(self.input), Json::items);
        let words = |question: &'a Json| first(question, &["question", "title", "message"]);
        let mut text = String::new();
        for question in questions {
            let _ = writeln!(text, "\n{}", words(question).unwrap_or_default());
            for option in question.get("options").or(question.get("choices")).map_or(&[][..], Json::items) {
                let label = option.as_str().or_else(|| first(option, &["label"])).unwrap_or_default();
                let _ = match first(option, &["description"]).filter(|more| !more.is_empty() && *more != label) {
                    Some(more) => writeln!(text, "  - {label}: {more}"),
                    None => writeln!(text, "  - {label}"),
                };
            }
            text += &question.get("requestedSchema").map(fields_of_form).unwrap_or_default();
        }
        let first_words = words(questions.first()?)?;
        let description = Description::new(WholeText::prose(&text));
        Some(match questions.len() - 1 {
            0 => description,
            more => description.with_summary(&format!("{} (+{more} more)", excerpt::request(first_words))),
        })
    }

    fn todos(&self) -> Option<WorkNews> {
        let items = self.input.get("todos").or(self.input.get("plan")).filter(|_| keeps_todos(self.name))?;
        let news = |item: &Json| {
            let text = first(item, &["content", "description", "step", "title"]);
            TodoNews::new(item.text("id").as_deref(), text, first(item, &["status"]))
        };
        let news = items.items().iter().map(news).collect();
        let is_a_part = self.input.get("merge") == Some(&Json::Bool(true));
        Some(if is_a_part { WorkNews::SomeTodos(news) } else { WorkNews::AllTodos(news) })
    }
}

/// Returns a line for each field of a form that has this JSON Schema, with its choices.
pub(super) fn fields_of_form(schema: &Json) -> String {
    let Some(Json::Object(fields)) = schema.get("properties") else { return String::new() };
    let line = |(name, field): (&String, &Json)| {
        let choices: Vec<_> = field.get("enum").map_or(&[][..], Json::items).iter().map(Json::to_text).collect();
        let title = first(field, &["title", "description"]).unwrap_or(name);
        if choices.is_empty() { format!("  - {title}\n") } else { format!("  - {title}: {}\n", choices.join(", ")) }
    };
    fields.iter().map(line).collect()
}
