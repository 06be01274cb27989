//! Secrets that a name announces: assignments, options, headers, and labels in YAML, JSON, SQL or Markdown.

use std::ops::Range;

use super::{
    Found, MASK,
    forms::names_in,
    names::{Sign, can_be_secret, is_in_name, looks_random, sign_of},
    shell::{self, Command, Dialect, Kind, Word},
};

const SCHEMES: &[&str] = &["bearer", "basic", "token", "digest", "apikey", "key", "bot", "oauth", "negotiate"];

/// What may stand around a name or a value: quotes, Markdown's emphasis and code, and colours.
fn is_decoration(c: char) -> bool {
    matches!(c, '"' | '\'' | '\\' | '*' | '`') || shell::is_filler(c)
}

fn bare(text: &str) -> &str {
    text.trim_matches(is_decoration)
}

pub(super) fn in_command(command: &Command, dialect: Dialect, found: &mut Found) {
    let text = found.text;
    // A word of nothing but a colour code or emphasis stands between a name and its value like a space.
    let words: Vec<_> = command.words.iter().filter(|word| !word.text(text).chars().all(shell::is_filler)).collect();
    for (index, word) in words.iter().enumerate() {
        inside_word(word, found);
        let before = index.checked_sub(1).map_or("", |index| bare(words[index].text(text)));
        if let Some(value) = announced_by(word, before, &words[index + 1..], text) {
            let label = word.text(text);
            let is_a_sentence = words.get(index + 1).is_some_and(|next| matches!(next.text(text), "is" | "to"));
            let is_markdown = is_a_sentence || label.contains('*') || label.starts_with(char::is_uppercase);
            hide_value(value, is_markdown, dialect, found);
        }
    }
}

/// `NAME=value`, `--name=value`, `?name=value`, `name:value` and `{"name":"value"}`.
fn inside_word(word: &Word, found: &mut Found) {
    let text = &found.text[..word.span.end];
    let mut hidden_until = 0;
    for part in word.parts.iter().filter(|part| part.kind != Kind::Expansion) {
        for name in names_in(text, part.range.clone()) {
            let after_name = text[name.end..].trim_start_matches(|c| is_decoration(c) || c == ']');
            let separator = text.len() - after_name.len();
            // A separator inside quotes is found when those are read by themselves.
            let is_bare = word.parts_in(&(separator..separator + 1)).any(|part| part.kind == Kind::Bare);
            if name.start < hidden_until || !is_bare || !after_name.starts_with(['=', ':']) {
                continue;
            }
            let is_in_query = text[..name.start].ends_with(['?', '&']);
            let sign = match (sign_of(&text[name.clone()]), &text[name.clone()]) {
                (Some(Sign::Weak), "pass" | "PASS") => Sign::Password,
                (Some(Sign::Weak), _) if is_in_query => Sign::Strong,
                // `npm run token:refresh` names a script.
                (Some(_), _) if after_name.starts_with(':') && is_a_script_name(text, &name, after_name) => Sign::Weak,
                (Some(sign), _) => sign,
                (None, _) => continue,
            };
            let value = value_from(word, separator + 1, after_name.starts_with(':'), text);
            if can_be_secret(bare(&text[value.clone()]), sign) && !after_name[1..].starts_with([':', '=', '/'])
                || is_base64_from_slash(&text[value.clone()])
            {
                hidden_until = value.end;
                found.hide(word, value);
            }
        }
    }
}

fn is_a_script_name(text: &str, name: &Range<usize>, after_name: &str) -> bool {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    is_plain(&text[name.clone()]) && text[name.end..].len() == after_name.len()
}

fn is_base64_from_slash(value: &str) -> bool {
    value.starts_with('/') && !value.starts_with("//") && can_be_secret(value, Sign::Weak)
}

/// The value that starts at `start`. It ends with its word, or where the next member of an object or a list begins.
fn value_from(word: &Word, start: usize, is_member: bool, text: &str) -> Range<usize> {
    let start = text.len() - text[start..].trim_start_matches('*').len();
    // In a script for sed, a slash ends the pattern.
    let slash = word.text(text).starts_with("s/").then(|| text[start..].find('/')).flatten();
    let whole = start..slash.map_or(word.span.end, |at| start + at);
    for part in word.parts_in(&whole).filter(|part| part.kind == Kind::Bare) {
        let from = part.range.start.max(start);
        let starts_member = |at: usize| text[from + at + 1..].trim_start_matches(is_in_name).starts_with('=');
        let follows_quote = |at: usize| at == 0 && from > start;
        let mut ends = text[from..part.range.end].match_indices([',', '}', ']', '.']);
        if let Some((at, _)) = ends.find(|(at, mark)| {
            follows_quote(*at) || (*mark != "." && is_member) || (*mark == "," && starts_member(*at))
        }) {
            return start..from + at;
        }
    }
    whole
}

/// The later word that `word` announces as a secret. `before` is the word before it.
fn announced_by<'a>(word: &Word, before: &str, after: &[&'a Word], text: &str) -> Option<&'a Word> {
    let own = bare(word.text(text));
    let next = |index: usize| after.get(index).map_or("", |word| bare(word.text(text)));
    let is_quoted =
        |index: usize| after.get(index).is_some_and(|word| word.text(text).starts_with(['\'', '"', '\\', '`']));
    let label = own.trim_end_matches(|c| is_decoration(c) || c == ':' || c == ']');
    let name = &label[label.trim_end_matches(is_in_name).len()..];
    let is = |word: &str, wanted: &[&str]| wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted));
    // A colon inside quotes belongs to that text, and one that a mask follows has had its value.
    let colon = word.span.start + word.text(text).rfind(':').unwrap_or(0);
    let is_bare = word.parts_in(&(colon..colon + 1)).any(|part| part.kind == Kind::Bare);
    let has_colon = own.ends_with(':');
    if (has_colon && !is_bare) || word.text(text).contains(MASK) {
        return None;
    }

    if is(name, &["bearer"]) {
        return after.first().copied().filter(|_| {
            !next(0).bytes().all(|byte| byte.is_ascii_lowercase()) || after.len() == 1 && next(0).len() > 8
        });
    }
    if is(name, &["by"]) {
        return after
            .first()
            .copied()
            .filter(|_| is_quoted(0) && (is(before, &["identified"]) || before.ends_with("_password")));
    }
    // `$API_KEY` is a variable, and announces nothing.
    let mut sign = sign_of(name).filter(|_| !label[..label.len() - name.len()].ends_with(['$', '/']))?;
    if sign == Sign::Weak && is(before, &["api", "secret", "access", "private", "license", "licence"]) {
        sign = Sign::Strong;
    }
    let (index, sign) = if name.to_ascii_lowercase().ends_with("authorization") && has_colon {
        let has_scheme = is(next(0), SCHEMES) || (after.len() == 2 && !looks_random(next(0)));
        (usize::from(has_scheme), Sign::Strong)
    } else if matches!(next(0), "=" | ":=" | "=>" | ":") {
        // In code, an unquoted value is an expression.
        (
            1,
            if is_quoted(1) || (after.len() == 2 && before.is_empty() && !next(1).contains('.')) {
                sign
            } else {
                Sign::Weak
            },
        )
    } else if has_colon {
        // In a sentence, `the token: it was` announces nothing.
        let is_a_field = is_quoted(0)
            || after.len() == 1
            || next(1).starts_with('#')
            || name.contains(['-', '_'])
            || sign == Sign::Password;
        (0, if is_a_field { sign } else { Sign::Weak })
    } else if name.starts_with('-') && own == name {
        (0, Some(sign).filter(|_| !next(0).starts_with('-') && name.len() > 3)?)
    } else if is(next(0), &["is", "to"]) {
        (1, if is_quoted(1) { sign } else { Sign::Weak })
    } else if is(before, &["set", "setx", "setenv", "env", "config"]) && !next(0).starts_with('-') && sign > Sign::Weak
    {
        // As in `aws configure set aws_secret_access_key VALUE`.
        (0, Some(sign).filter(|_| after.len() == 1 || next(1).starts_with('-'))?)
    } else if is(name, &["password"]) {
        // SQL quotes the password, and a `.netrc` ends its entry with it.
        let follows_login = text[..word.span.start].split_whitespace().nth_back(1) == Some("login");
        (0, if is_quoted(0) || follows_login { sign } else { Sign::Weak })
    } else {
        return None;
    };
    after
        .get(index)
        .copied()
        .filter(|_| can_be_secret(next(index).trim_end_matches([',', '.', '}']).trim_matches(is_decoration), sign))
}

fn hide_value(value: &Word, is_in_markdown: bool, dialect: Dialect, found: &mut Found) {
    let text = found.text;
    match value.parts.iter().find(|part| !text[part.range.clone()].chars().all(is_decoration)) {
        // In Markdown, backticks hold the value. One that could be a command's name stays, unless its label is Markdown too.
        Some(code) if code.kind == Kind::Expansion && text[code.range.clone()].starts_with('`') => {
            let inside = code.range.start + 1..code.range.end - 1;
            let is_markdown = is_in_markdown || looks_random(&text[inside.clone()]);
            if dialect == Dialect::Prose && !text[inside.clone()].contains([' ', '$']) && is_markdown {
                found.hide_literal(inside);
            }
        }
        _ => {
            let own = value.text(text);
            let start = value.span.end - own.trim_start_matches('*').len();
            let end = value.span.start + own.trim_end_matches([',', '}', '*', '.']).len();
            found.hide(value, start..end.min(value_from(value, start, false, &text[..value.span.end]).end));
        }
    }
}

/// Labels whose values lie past an operator: the cookies of a header, and the cells of a table in Markdown.
pub(super) fn across_commands(commands: &[Command], dialect: Dialect, found: &mut Found) {
    let text = found.text;
    let mut is_in_cookies = false;
    let mut is_in_table = false;
    let mut starts_line = true;
    for (index, command) in commands.iter().enumerate() {
        let is_header = |word: &Word| word.unquoted(text).to_ascii_lowercase().trim_start_matches("set-") == "cookie:";
        let header = command.words.iter().position(is_header);
        // After a semicolon, only a lone assignment is another cookie.
        is_in_cookies = header.is_some() || (is_in_cookies && command.words.len() == 1);
        if let Some(cookie) = command.words.get(header.map_or(0, |at| at + 1)).filter(|_| is_in_cookies) {
            cookies(cookie, found);
        }
        is_in_cookies &= command.ended_by == b';';

        is_in_table = if starts_line { dialect == Dialect::Prose && command.words.is_empty() } else { is_in_table };
        is_in_table &= command.ended_by == b'|';
        starts_line = command.ended_by == b'\n';
        if let (true, Some(label), Some([value])) =
            (is_in_table, command.words.last(), commands.get(index + 1).map(|next| &next.words[..]))
            && let Some(sign) = sign_of(bare(label.text(text)))
            && can_be_secret(
                bare(value.text(text)),
                if index > 0 && commands[index - 1].words.is_empty() { sign } else { Sign::Weak },
            )
        {
            hide_value(value, true, dialect, found);
        }
    }
}

/// Hides each value of `name=value; name=value`.
pub(super) fn cookies(word: &Word, found: &mut Found) {
    let mut start = word.span.start;
    for cookie in word.text(found.text).split(';') {
        if let Some((name, value)) = cookie.split_once('=') {
            let from = start + name.len() + 1;
            found.hide(word, from..from + value.find(' ').unwrap_or(value.len()));
        }
        start += cookie.len() + 1;
    }
}
