//! Secrets that the layout of a document gives away: a setting's line, a YAML block, an XML element, a constant, a table.
//!
//! Each rule names a part of one line, so masking keeps a document's lines.

mod literals;
mod markdown;
mod settings;
mod xml;
mod yaml;

use std::ops::Range;

use super::{
    format::Format,
    forms,
    names::Sign,
    programs, shell,
    values::{can_be_secret, can_be_secret_data},
};

/// What is filled in later stays, since it may run a command or name another variable.
const SUBSTITUTIONS: [(&str, &str); 4] = [("$(", ")"), ("${", "}"), ("{{", "}}"), ("#{", "}")];

/// Finds the secrets in a region of `text`, which has this format.
pub(super) fn secrets(text: &str, region: Range<usize>, format: Format) -> Vec<Range<usize>> {
    let lines: Vec<_> = text[region].split(['\n', shell::WRITTEN_BREAK]).map(str::trim_end).collect();
    let mut document = Document { text, is_data: true, secrets: Vec::new() };
    document.search(&lines, format);
    document.secrets
}

struct Document<'a> {
    text: &'a str,
    /// The format is known, so a value is data whatever it looks like. Otherwise it may be a command.
    is_data: bool,
    secrets: Vec<Range<usize>>,
}

impl<'a> Document<'a> {
    fn search(&mut self, lines: &[&'a str], format: Format) {
        let was_data = std::mem::replace(&mut self.is_data, format != Format::Unknown);
        match format {
            Format::Env => settings::in_env(lines, self),
            Format::Settings => settings::in_settings(lines, self),
            Format::Pgpass => settings::in_pgpass(lines, self),
            Format::Htpasswd => settings::in_htpasswd(lines, self),
            Format::Netrc => settings::in_netrc(lines, self),
            Format::Xml => xml::in_elements(lines, self),
            Format::Yaml => yaml::in_entries(lines, self),
            Format::Code | Format::Shell => {}
            Format::Unknown => {
                settings::in_pgpass(lines, self);
                xml::in_elements(lines, self);
                yaml::in_entries(lines, self);
                markdown::in_blocks(lines, self);
            }
        }
        if matches!(format, Format::Xml | Format::Yaml | Format::Code | Format::Unknown) {
            lines.iter().for_each(|line| literals::in_line(line, self));
        }
        self.is_data = was_data;
    }

    /// Hides `value`, which is a part of the text, if it can be the secret that a name with this sign announces.
    fn hide_if_secret(&mut self, value: &'a str, sign: Sign) {
        // To curl, `@` starts the name of a file. In a document it does not, but for Android's `@string/name`.
        let is_a_resource = value.starts_with('@') && value.contains('/');
        let is_secret = match self.is_data && !is_a_resource {
            true => can_be_secret_data(value.trim_start_matches('@'), sign),
            false => can_be_secret(value, sign),
        };
        if is_secret {
            self.hide(value);
        }
    }

    /// Hides the literal text of `value`, which is a part of the text.
    fn hide(&mut self, value: &'a str) {
        let mut rest = self.before_any_command(value);
        while let Some(substitution) = first_substitution(rest) {
            self.hide_literal(&rest[..substitution.start]);
            rest = &rest[substitution.end..];
        }
        self.hide_literal(rest);
    }

    /// The start of `value`, up to where a shell that reads it would begin another command.
    fn before_any_command(&self, value: &'a str) -> &'a str {
        if !self.is_data && value.contains(' ') {
            return value.split([';', '|', '&', '>', '<', '`']).next().unwrap_or(value);
        }
        let starts_a_command = |at: &usize| {
            let next = value[*at..].trim_start_matches([';', '|', '&', '`', ' ']);
            next.split_once(' ').is_some_and(|(program, _)| programs::is_well_known(program))
        };
        let operators = value.match_indices([';', '|', '&', '`']).map(|(at, _)| at).take(MOST_OPERATORS);
        let end = operators.filter(|at| !value[..*at].contains("$(")).find(starts_a_command);
        &value[..end.unwrap_or(value.len())]
    }

    fn hide_literal(&mut self, literal: &'a str) {
        let literal = literal.trim_matches(|c: char| c.is_whitespace() || shell::is_filler(c));
        if literal.contains(char::is_alphanumeric) {
            let start = literal.as_ptr().addr() - self.text.as_ptr().addr();
            self.secrets.push(start..start + literal.len());
        }
    }

    /// Hides the password in each URL of a value. Read as shell words, it would end at an `&`.
    fn hide_credentials(&mut self, value: &'a str) {
        for url in value.split(' ').filter(|word| word.contains('@') && word.contains("://")) {
            forms::credentials(url).into_iter().for_each(|secret| self.hide(&url[secret]));
        }
    }
}

/// Only this many operators of a value are looked at, so that a long value costs no more than its length.
const MOST_OPERATORS: usize = 32;

fn first_substitution(value: &str) -> Option<Range<usize>> {
    let found = SUBSTITUTIONS.iter().filter_map(|(open, close)| {
        let start = value.find(open)?;
        // A substitution may hold others, so it is taken to end at the last closing mark.
        Some(start..start + value[start..].rfind(close)? + close.len())
    });
    found.min_by_key(|substitution| substitution.start)
}

/// The text inside the quotes that `text` starts with, if they close on its line.
fn quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == quote && !is_escaped {
            return Some(&text[1..at]);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    None
}

/// A setting's value: what is inside its quotes, or else all that stands before a comment.
fn scalar(text: &str) -> &str {
    let text = text.trim();
    quoted(text).unwrap_or_else(|| text.split(" #").next().unwrap_or(text).trim_end())
}
