//! Secrets among the arguments of a call in code, such as `SetEnvironmentVariable("API_TOKEN", "…")` or `auth=("me", "…")`.

use std::ops::Range;

use super::{
    found::Found,
    names::{Sign, is_in_name, sign_of},
    shell::{Command, Kind, Word},
    values::can_be_secret,
};

/// How the name of a call ends, in lower case, when it takes a name and then a value.
const SETTERS: [&str; 12] =
    ["define", "config", "set", "put", "add", "append", "setdefault", "env", "variable", "property", "header", "value"];
/// How it ends when it takes a user and then a password.
const LOGINS: [&str; 5] = ["auth", "login", "credential", "credentials", "authenticate"];

/// How it ends when it takes an address, a user and then a password.
const CONNECTIONS: [&str; 4] = ["pdo", "mysqli", "connect", "connection"];

/// Returns whether the function with this name takes a name and then a value.
pub(super) fn is_a_setter(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SETTERS.iter().any(|ending| name.ends_with(ending))
}

/// An argument of a call, and the word that it is in.
struct Argument<'a> {
    word: &'a Word,
    range: Range<usize>,
}

impl Argument<'_> {
    /// Its text, if that is a string in quotes. Anything else is an expression.
    fn string<'a>(&self, text: &'a str) -> Option<&'a str> {
        let own = &text[self.range.clone()];
        own.starts_with(['"', '\'', '\\']).then(|| own.trim_matches(['"', '\'', '\\']))
    }
}

/// To a shell an opening bracket ends a command, so a call is one command and its arguments are the next.
pub(super) fn in_calls(commands: &[Command], found: &mut Found) {
    let text = found.text;
    for (callee, inside) in commands.iter().zip(commands.iter().skip(1)).filter(|(callee, _)| callee.ended_by == b'(') {
        let arguments = arguments(inside, text);
        let [first, second, ..] = &arguments[..] else { continue };
        let name = last_name(callee, text).to_ascii_lowercase();
        if let Some(third) = arguments.get(2).filter(|_| CONNECTIONS.iter().any(|ending| name.ends_with(ending)))
            && second.string(text).is_some()
            && third.string(text).is_some_and(|password| can_be_secret(password, Sign::Password))
        {
            found.hide(third.word, third.range.clone());
        }
        let sign = if LOGINS.iter().any(|ending| name.ends_with(ending)) {
            Some(Sign::Password)
        } else if is_a_setter(&name) {
            first.string(text).and_then(sign_of)
        } else {
            None
        };
        if let Some((sign, value)) = sign.zip(second.string(text))
            && can_be_secret(value, sign)
            // What follows a scheme is masked when the string is read by itself.
            && !value.starts_with("Bearer ")
        {
            found.hide(second.word, second.range.clone());
        }
    }
}

/// The name before the bracket, past an `=` or a `:`.
fn last_name<'a>(command: &Command, text: &'a str) -> &'a str {
    let mut words = command.words.iter().rev().map(|word| word.text(text).trim_end_matches(['=', ':', '"', '\'']));
    let last = words.find(|word| !word.is_empty()).unwrap_or_default();
    &last[last.trim_end_matches(is_in_name).len()..]
}

/// The words of `command`, parted at each comma outside quotes.
fn arguments<'a>(command: &'a Command, text: &str) -> Vec<Argument<'a>> {
    let mut arguments = Vec::new();
    for word in &command.words {
        let bare = word.parts.iter().filter(|part| part.kind == Kind::Bare);
        let commas =
            bare.flat_map(|part| text[part.range.clone()].match_indices(',').map(|(at, _)| part.range.start + at));
        let mut start = word.span.start;
        for end in commas.chain([word.span.end]) {
            if start < end {
                arguments.push(Argument { word, range: start..end });
            }
            start = end + 1;
        }
    }
    arguments
}
