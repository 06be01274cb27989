//! YAML, and JSON with a member on each line: values, blocks, lists, and Kubernetes' `env` and `Secret`.

use super::{Document, quoted, scalar, settings};
use crate::mask::{
    names::{Sign, is_in_name, sign_of},
    values::{is_unlike_a_variable, looks_random, only_names_a_secret},
};

/// A `value` is at most this many lines from its `name`. A diff has both the old and the new one between them.
const PAIR_LINES: usize = 3;

/// One line that is neither blank nor a comment.
#[derive(Clone, Copy)]
struct Entry<'a> {
    /// The column at which its key or its text starts.
    indent: usize,
    starts_item: bool,
    /// It is empty if the line has none.
    key: &'a str,
    value: &'a str,
    whole: &'a str,
}

impl<'a> Entry<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let whole = line.trim_start();
        if whole.is_empty() || whole.starts_with('#') {
            return None;
        }
        let text = whole.strip_prefix("- ").map_or(whole, str::trim_start);
        let (key, value) = split_key(text).unwrap_or(("", text));
        let starts_item = text.len() < whole.len() || whole.starts_with('{');
        Some(Self { indent: line.len() - text.len(), starts_item, key, value, whole })
    }

    fn opens_block(&self) -> bool {
        let mark = scalar(self.value);
        mark.starts_with(['|', '>']) && mark.len() <= 3
    }

    /// Its value, unless that is an alias, a tag, a list or an object.
    fn scalar(&self) -> Option<&'a str> {
        (!self.value.starts_with(['*', '&', '!', '{', '[']) && !self.opens_block()).then(|| scalar(self.value))
    }
}

fn split_key(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = match quoted(text) {
        Some(key) => (key, &text[key.len() + 2..]),
        None => text.split_at(text.len() - text.trim_start_matches(is_in_name).len()),
    };
    let value = rest.strip_prefix(':').filter(|value| value.is_empty() || value.starts_with([' ', '"']))?;
    Some((key, value.trim_start()))
}

/// What the lines below a key hold.
#[derive(Clone, Copy)]
enum Below {
    /// A block of text that is a secret. Any other block is read as more YAML, since it often holds settings.
    Block,
    /// A list of secrets, or one secret on a line of its own.
    Secrets(Sign),
    /// The `data` of a Kubernetes `Secret`, whose every value is one.
    SecretData,
}

pub(super) fn in_entries<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for part in lines.split(|line| *line == "---") {
        let entries: Vec<_> = part.iter().filter_map(|line| Entry::of(line)).collect();
        in_one_document(&entries, document);
    }
}

fn in_one_document<'a>(entries: &[Entry<'a>], document: &mut Document<'a>) {
    let kinds: Vec<_> = entries.iter().filter(|it| it.key == "kind").map(|it| scalar(it.value)).collect();
    let is_a_secret = kinds.contains(&"Secret");
    // The open keys, each with its column. The innermost is last.
    let mut open: Vec<(usize, Below)> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        while open.pop_if(|(indent, _)| entry.indent <= *indent).is_some() {}
        let sign = match open.last() {
            Some((_, Below::Block)) => {
                hide_line_of_block(entry.whole, document);
                continue;
            }
            Some((_, Below::SecretData)) => Some(Sign::Password),
            Some((_, Below::Secrets(sign))) if entry.key.is_empty() => Some(*sign),
            _ if entry.key.eq_ignore_ascii_case("value") => sign_of_pair(entries, index),
            // Outside a YAML file, the rules for labels know a sentence from a setting.
            _ if document.is_data || entry.opens_block() => sign_of(entry.key),
            _ => None,
        };
        let value = entry.scalar().filter(|value| !only_names_a_secret(entry.key, value));
        if let Some(value) = value.filter(|_| document.is_data) {
            document.hide_credentials(value);
            // Docker Compose lists variables as the lines of a `.env` file.
            if entry.starts_item && entry.key.is_empty() && value.split('=').next().is_some_and(|it| !it.contains(' '))
            {
                settings::in_settings(&[value], document);
            }
        }
        match (sign, value) {
            (Some(_), Some(value)) if entry.key.is_empty() && !document.is_data => hide_line_of_block(value, document),
            (Some(sign), Some(value)) => document.hide_if_secret(value, sign),
            _ => {}
        }

        let is_empty = matches!(entry.value, "" | "{" | "[");
        // An edit shows only a few lines, so `kind` may be out of sight. A Secret's values are then known by their base64.
        let holds_base64 = || entries.get(index + 1).is_some_and(|next| is_base64(scalar(next.value)));
        let below = match entry.key {
            _ if entry.opens_block() => sign.filter(|sign| *sign > Sign::Weak).map(|_| Below::Block),
            _ if !is_empty => None,
            "stringData" => Some(Below::SecretData),
            "data" if is_a_secret || (kinds.is_empty() && holds_base64()) => Some(Below::SecretData),
            key => sign_of_list(key).map(Below::Secrets),
        };
        open.extend(below.map(|below| (entry.indent, below)));
    }
}

/// The sign of a key whose value stands below it. Under `secrets` and `tokens`, a list usually has only names.
fn sign_of_list(key: &str) -> Option<Sign> {
    match sign_of(key.strip_suffix('s').unwrap_or(key))? {
        Sign::Password => Some(Sign::Password),
        _ if key.ends_with('s') => Some(Sign::Weak),
        sign => Some(sign),
    }
}

/// Outside a YAML file, `password: |` may be a pipe, and the next line a command.
fn hide_line_of_block<'a>(line: &'a str, document: &mut Document<'a>) {
    let is_a_mark = line.starts_with("-----");
    if !is_a_mark && (document.is_data || is_unlike_a_variable(line)) {
        document.hide_if_secret(line, Sign::Password);
    }
}

fn is_base64(value: &str) -> bool {
    let is_in_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    value.len() >= 8 && value.len().is_multiple_of(4) && value.chars().all(is_in_base64) && looks_random(value)
}

/// The sign of the `name` that stands in the same item as the `value` at `index`.
fn sign_of_pair(entries: &[Entry<'_>], index: usize) -> Option<Sign> {
    let indent = entries[index].indent;
    let is_in_the_item = |entry: &&Entry<'_>| entry.indent == indent;
    let earlier = &entries[index.saturating_sub(PAIR_LINES)..=index];
    let start = earlier.iter().rposition(|entry| entry.starts_item || entry.indent != indent).unwrap_or(0);
    let later = entries[index + 1..].iter().take(PAIR_LINES).take_while(|it| it.indent == indent && !it.starts_item);
    let mut siblings = earlier[start..].iter().rev().filter(is_in_the_item).chain(later);
    let name = siblings.find(|entry| ["name", "key"].iter().any(|key| entry.key.eq_ignore_ascii_case(key)))?;
    sign_of(scalar(name.value))
}
