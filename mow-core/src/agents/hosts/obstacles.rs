//! What keeps a host from running hooks that are installed.

use std::path::{Path, PathBuf};

use crate::json::Json;

/// Something in a host's settings that keeps mow's hooks from running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// What is wrong, with the key and the file.
    pub problem: String,
    /// What the person can do about it. With none, it is only a caution, which does not hold everywhere.
    pub fix: Option<String>,
    /// It is so after every set-up, until the person has taken the next step that set-up names.
    pub is_next_step: bool,
}

impl Obstacle {
    pub(crate) fn new(problem: String, fix: &str) -> Self {
        Self { problem, fix: Some(fix.to_owned()), is_next_step: false }
    }

    pub(crate) fn caution(problem: &str) -> Self {
        Self { problem: problem.to_owned(), fix: None, is_next_step: false }
    }

    /// Returns a switch that turns hooks off.
    pub(crate) fn setting(key: &str, value: &str, file: &Path) -> Self {
        Self::new(
            format!("{key} is {value} in {}, so no hook runs", file.display()),
            &format!("remove {key} from that file"),
        )
    }
}

/// A way to read a host's settings.
pub struct Settings<'a> {
    /// The host's settings folder.
    pub folder: &'a Path,
    /// The root of the file system, below which an administrator's settings are.
    pub system_root: &'a Path,
    /// The checkout that the person is in.
    pub project: Option<&'a Path>,
    /// Gives a file's text, which is empty if there is none.
    pub read: &'a dyn Fn(&Path) -> String,
}

impl std::fmt::Debug for Settings<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings").field("folder", &self.folder).field("project", &self.project).finish_non_exhaustive()
    }
}

impl Settings<'_> {
    pub(crate) fn in_folder(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(crate) fn in_project(&self, name: &str) -> Option<PathBuf> {
        self.project.map(|project| project.join(name))
    }

    pub(crate) fn text(&self, path: &Path) -> String {
        (self.read)(path)
    }

    pub(crate) fn json(&self, path: &Path) -> Json {
        settings_value(&self.text(path))
    }

    /// Returns the value of a TOML file, or `null` if it cannot be parsed.
    pub(crate) fn toml(&self, path: &Path) -> Json {
        toml_edit::de::from_str(&self.text(path)).unwrap_or_default()
    }

    /// Returns the obstacle of `disableAllHooks`, by the first file that has that key: of these in the project, and then of these in the host's folder.
    pub(crate) fn disable_all_hooks(&self, in_project: &[&str], in_folder: &[&str]) -> Vec<Obstacle> {
        let of_project = in_project.iter().filter_map(|name| self.in_project(name));
        let mut files = of_project.chain(in_folder.iter().map(|name| self.in_folder(name)));
        match files.find_map(|path| Some((self.json(&path).get("disableAllHooks")?.clone(), path))) {
            Some((Json::Bool(true), path)) => vec![Obstacle::setting("disableAllHooks", "true", &path)],
            _ => Vec::new(),
        }
    }
}

/// Returns the value of `text`, or `null` if it cannot be parsed. Of two keys that are alike, the last counts, as for the hosts.
pub(crate) fn settings_value(text: &str) -> Json {
    if crate::json::check_size(text).is_err() {
        return Json::Null;
    }
    let parsed = jsonc_parser::parse_to_ast(
        text,
        &jsonc_parser::CollectOptions { comments: jsonc_parser::CommentCollectionStrategy::Off, tokens: true },
        &jsonc_parser::ParseOptions::default(),
    );
    let tokens = parsed.ok().and_then(|parsed| parsed.tokens).unwrap_or_default();
    let mut strict = String::with_capacity(text.len());
    for token in tokens.iter().map(|token| &text[token.range.start..token.range.end]) {
        if matches!(token, "}" | "]") && strict.ends_with(',') {
            strict.pop();
        }
        strict.push_str(token);
    }
    Json::parse(&strict).unwrap_or_default()
}
