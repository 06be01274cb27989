//! Variables that a text goes on to run. Their values are code, whatever their names say, and so are never masked.

use std::ops::Range;

use super::{
    keys::has_a_known_start,
    programs::{self, Role},
    shell::{self, Command, Dialect, Kind, Word},
    values::is_in_identifier,
};

/// Commands inside commands are read to this depth.
const DEPTH: usize = 4;
/// Functions that run or remove their first argument.
const CALLS: &str = "eval exec system popen Popen execSync execFile execFileSync spawn spawnSync shell_exec passthru Function \
    subprocess.run subprocess.call check_call check_output rmtree rmSync";
/// Only this much of a call's first argument, and of the text before a value, is looked at.
const NEAR_BYTES: usize = 128;
/// Further names are not followed, so that a long script costs no more than its length.
const MOST_NAMES: usize = 256;

#[derive(Debug, Default)]
pub(super) struct RunVariables<'a> {
    /// Their values are run as programs or code, or name a host or what is removed.
    run: Vec<&'a str>,
    /// Their values become words of a command. One plain word is safe to mask.
    spliced: Vec<&'a str>,
    /// Each variable that is set from another, with that other.
    copies: Vec<(&'a str, &'a str)>,
}

/// The name of each variable in `text`.
fn variables_in(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split('$').skip(1).map(|rest| rest.trim_start_matches(['{', '!']).trim_start_matches("env:"));
    names.filter_map(|rest| rest.split(|c| !is_in_identifier(c)).next()).filter(|name| !name.is_empty())
}

fn add<'a>(names: &mut Vec<&'a str>, more: impl IntoIterator<Item = &'a str>) {
    for name in more {
        if names.len() < MOST_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
}

impl<'a> RunVariables<'a> {
    /// Those that a call in code runs, as `os.system(token)` does.
    pub(super) fn of_calls(text: &'a str) -> Self {
        let mut found = Self::default();
        for at in memchr::memchr_iter(b'(', text.as_bytes()) {
            let before = &text[..at];
            let calls_it = |call: &str| before.strip_suffix(call).is_some_and(|rest| !rest.ends_with(is_in_identifier));
            if !before.ends_with(['l', 'c', 'm', 'n', 'e', 'u', 't']) || !CALLS.split(' ').any(calls_it) {
                continue;
            }
            let near = &text[at + 1..text.floor_char_boundary(at + NEAR_BYTES)];
            let argument = near.split([',', ')', '\n', '+']).next().unwrap_or(near).trim();
            if !argument.contains(' ') {
                add(&mut found.run, argument.split(|c| !is_in_identifier(c)).filter(|name| !name.is_empty()));
            }
        }
        found
    }

    /// Those that a call or a command in `text` runs.
    pub(super) fn of_text(text: &'a str, dialect: Dialect) -> Self {
        let mut found = Self::of_calls(text);
        if text.contains('$') {
            found.in_script(text, 0..text.len(), dialect, DEPTH);
        }
        for (copy, original) in std::mem::take(&mut found.copies).into_iter().rev() {
            if found.run.contains(&copy) {
                add(&mut found.run, [original]);
            }
        }
        found
    }

    fn in_script(&mut self, text: &'a str, region: Range<usize>, dialect: Dialect, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let script = shell::parse(text, region, dialect);
        // Whether a later command of the same pipeline runs what this one prints.
        let mut feeds_a_runner = false;
        for command in script.commands.iter().rev() {
            feeds_a_runner &= command.ended_by == b'|';
            if feeds_a_runner {
                let words = command.words.iter().chain(&command.input);
                add(&mut self.run, words.flat_map(|word| variables_in(word.text(text))));
            }
            self.in_command(text, command, dialect, depth);
            feeds_a_runner |= programs::runs_its_input(text, command);
        }
        for substitution in script.inner.iter().filter(|inner| inner.is_substitution && dialect == Dialect::Shell) {
            self.in_script(text, substitution.region.clone(), dialect, depth);
        }
    }

    fn in_command(&mut self, text: &'a str, command: &Command, dialect: Dialect, depth: usize) {
        let invocation = programs::invocation(text, command);
        for word in &command.words[..command.words.len() - invocation.len()] {
            if let Some((name, value)) = word.text(text).split_once('=') {
                self.copies.extend(variables_in(value).map(|original| (name, original)).take(MOST_NAMES));
            }
        }
        let Some((program, arguments)) = invocation.split_first() else { return };
        // In prose, a line may start with a variable in Markdown's backticks, or with a label such as `"token":"$TOKEN"`.
        if dialect == Dialect::Shell || program.unquoted(text).starts_with('$') {
            add(&mut self.run, variables_in(program.text(text)));
        }
        let unquoted = arguments.iter().map(|word| word.text(text)).filter(|word| !word.contains(['"', '\'']));
        add(&mut self.spliced, unquoted.flat_map(variables_in));
        match programs::role(text, invocation) {
            Role::ActsOnFiles => add(&mut self.run, arguments.iter().flat_map(|word| variables_in(word.text(text)))),
            Role::Connects => add(&mut self.run, hosts_among(text, arguments)),
            Role::Runs => {
                let code = programs::code_among(text, invocation).iter().chain(&command.input);
                code.for_each(|word| self.in_code(text, word, depth));
            }
            Role::Other => {}
        }
    }

    fn in_code(&mut self, text: &'a str, word: &Word, depth: usize) {
        add(&mut self.spliced, variables_in(word.text(text)));
        let (Some(first), Some(last)) = (word.parts.first(), word.parts.last()) else { return };
        let region = if first.kind == Kind::Bare { word.span.clone() } else { first.range.start..last.range.end };
        self.in_script(text, region, Dialect::Shell, depth);
    }

    /// Returns whether the text in `secret` is the value of one of these variables, and so must show.
    pub(super) fn hold(&self, text: &str, secret: &Range<usize>) -> bool {
        let value = &text[secret.clone()];
        if (self.run.is_empty() && self.spliced.is_empty()) || has_a_known_start(value) {
            return false;
        }
        let near = &text[text.ceil_char_boundary(secret.start.saturating_sub(NEAR_BYTES))..secret.start];
        let Some(target) = near.trim_end_matches(['"', '\'', '\\', ' ', '$']).strip_suffix('=') else { return false };
        let target = target.trim_end_matches([' ', ':', ']', '"', '\'']);
        let is_set = |names: &[&str]| {
            // A type may stand between the name and the `=`.
            let before_type = target.rsplit_once(": ").filter(|(_, kind)| !kind.contains(['\n', ' ', '=']));
            let target = before_type.map_or(target, |(name, _)| name);
            names.contains(&&target[target.trim_end_matches(is_in_identifier).len()..])
        };
        let is_one_plain_word = !value.starts_with('-') && !value.contains([' ', ';', '`']);
        is_set(&self.run) || (!is_one_plain_word && is_set(&self.spliced))
    }
}

/// The variables that stand as a host among the arguments of a program such as curl.
fn hosts_among<'a>(text: &'a str, arguments: &[Word]) -> Vec<&'a str> {
    let mut hosts = Vec::new();
    let mut follows_option = false;
    for word in arguments.iter().map(|word| word.unquoted(text)) {
        let address = word.split_once("://").map(|(_, address)| address);
        let authority = address.or((!follows_option).then_some(word)).and_then(|it| it.split(['/', '?']).next());
        let host = authority.and_then(|it| it.rsplit('@').next()).filter(|host| host.starts_with('$'));
        hosts.extend(host.into_iter().flat_map(variables_in));
        follows_option = word.starts_with('-');
    }
    hosts
}
