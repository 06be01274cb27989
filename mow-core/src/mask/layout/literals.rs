//! Text in quotes that is given to a secret's name: constants with or without a type, `define`, and pairs of `name` and `value`.

use super::{Document, quoted};
use crate::mask::{
    calls::is_a_setter,
    forms::names_in,
    names::{may_announce, sign_of},
    values::{is_in_identifier, is_unlike_a_variable},
};

/// The type between a name and its `=` is no longer than this.
const TYPE_BYTES: usize = 48;
/// What may stand between an `=` and the quote.
const WRAPPERS: [&str; 8] = ["String::from(", "SecretStr(", "[]byte(", "b", "r", "u", "L", "@"];

pub(super) fn in_line<'a>(line: &'a str, document: &mut Document<'a>) {
    // The quotes are counted up to this place, to know whether a name stands inside a string.
    let (mut counted, mut quotes) = (0, 0);
    for name in names_in(line, 0..line.len()).filter(|name| may_announce(&line[name.clone()])) {
        let Some(sign) = sign_of(&line[name.clone()]) else { continue };
        quotes += line[counted..name.start].matches(['"', '\'']).count();
        counted = name.start;
        let (before, after) = (&line[..name.start], &line[name.end..]);
        let is_a_string = after.starts_with(['"', '\'']) && before.ends_with(&after[..1]);
        let value = if is_a_string {
            let (before, after) = (&before[..before.len() - 1], &after[1..]);
            value_of_pair(before, after).or_else(|| value_of_key(before, after, document.is_data))
        } else if quotes % 2 == 0 {
            value_of_pair(before, after).or_else(|| value_of_constant(before, after, document.is_data))
        } else {
            None
        };
        // The scheme of a header stays, and the rules for labels mask what follows it.
        let has_scheme = |value: &&str| value.starts_with("Bearer ") || value.starts_with("Basic ");
        let is_own_name = |value: &&str| value.eq_ignore_ascii_case(&line[name.clone()]);
        if let Some(value) = value.filter(|it| !has_scheme(it) && !is_own_name(it) && !is_a_template(it)) {
            document.hide_if_secret(value, sign);
        }
    }
}

/// Whether a string holds code, as Python's `f"{read(path)}"` does.
fn is_a_template(value: &str) -> bool {
    value.split('{').skip(1).any(|inside| {
        let rest = inside.trim_start_matches(|c| is_in_identifier(c) || c == '.');
        inside.len() - rest.len() > 2 && rest.starts_with(['(', '}', '['])
    })
}

fn literal(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '*', '&']);
    // Go's raw strings have backticks. With a space inside, they may be Ruby's or PHP's commands.
    if let Some((raw, _)) = text.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
        return Some(raw).filter(|raw| is_unlike_a_variable(raw));
    }
    quoted(WRAPPERS.iter().find_map(|wrapper| text.strip_prefix(wrapper)).unwrap_or(text))
}

/// The value in `name="NAME" value="…"` or `{name: NAME, value: …}`.
fn value_of_pair<'a>(before: &str, after: &'a str) -> Option<&'a str> {
    let label = before.trim_end().strip_suffix([':', '='])?.trim_end_matches(['"', ' ']);
    let label = &label[label.trim_end_matches(is_in_identifier).len()..];
    if !["name", "key"].iter().any(|key| label.eq_ignore_ascii_case(key)) {
        return None;
    }
    let rest = after.trim_start_matches([',', ' ', '"']).trim_start_matches("android:");
    let value = crate::text::strip_prefix_ci(rest, "value")?.trim_start_matches(['"', ' ']).strip_prefix([':', '='])?;
    literal(value).or_else(|| value.trim_start().split([',', '}', ' ']).next().filter(|it| !it.starts_with('{')))
}

/// The value after a name in quotes: `define('NAME', '…')`, or in a known format `"NAME": "…"` and `['NAME'] = '…'`.
fn value_of_key<'a>(before: &str, after: &'a str, is_data: bool) -> Option<&'a str> {
    let after = after.trim_start_matches([']', ' ']);
    if let Some(second) = after.strip_prefix(',') {
        let callee = before.trim_end().strip_suffix('(')?;
        let callee = &callee[callee.trim_end_matches(is_in_identifier).len()..];
        return literal(second).filter(|_| is_a_setter(callee));
    }
    let value = ["=>", ":", "=", "||=", "??="].iter().find_map(|separator| after.strip_prefix(separator))?;
    // Azure's templates wrap each value in an object.
    let wrapped = value.trim_start_matches([' ', '{']).strip_prefix("\"value\":");
    literal(wrapped.unwrap_or(value)).filter(|_| is_data)
}

/// The value after a bare name: `NAME: TYPE = "…"`, `#define NAME "…"`, or in a known format `NAME = "…"` too.
fn value_of_constant<'a>(before: &str, after: &'a str, is_data: bool) -> Option<&'a str> {
    let keyword = before.trim_end();
    if keyword.ends_with("#define") {
        return literal(after);
    }
    let next = after.trim_start();
    if let Some(default) = next.strip_prefix("??").or(next.strip_prefix("||")) {
        return literal(default).filter(|_| is_data || next.starts_with('?'));
    }
    if let Some(value) = [":=", "=>", "=", ":"].iter().find_map(|separator| literal(next.strip_prefix(separator)?)) {
        return is_data.then_some(value);
    }
    let (kind, _) = after[..after.floor_char_boundary(TYPE_BYTES)].split_once('=')?;
    let is_a_type = kind.chars().all(|c| is_in_identifier(c) || " :&'<>[].|?;*".contains(c));
    // Go puts a bare type after the name, which in a sentence would be any word.
    let is_declared = keyword.ends_with("var") || keyword.ends_with("const");
    let is_one_statement = !kind.contains(';') || kind.contains('[');
    if is_a_type && is_one_statement && (kind.starts_with([':', '[']) || is_declared) {
        return literal(&after[kind.len() + 1..]);
    }
    None
}
