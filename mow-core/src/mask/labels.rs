//! Secrets that a name announces: assignments, options, headers, and labels in YAML, JSON, SQL or Markdown.

use std::ops::Range;

use super::{
    forms::names_in,
    found::{Found, MASK},
    names::{Sign, is_in_name, may_announce, sign_of},
    sentences,
    shell::{self, Command, Dialect, Kind, Word},
    values::{can_be_secret, is_plainly_generated, is_unlike_a_variable, looks_random, only_names_a_secret},
};

/// A secret is at most this many words after the name that a sentence gives it.
const NEARBY_WORDS: usize = 8;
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
        inside_word(word, dialect, found);
        let before = index.checked_sub(1).map_or("", |index| bare(words[index].text(text)));
        let label = Label::new(word, before, &words[index + 1..], text);
        // In a file of a known format, the rules for its layout have masked each field that is a secret by its name alone.
        let is_judged = matches!(dialect, Dialect::Code | Dialect::Fields) && label.is_a_field();
        let is_open =
            |value: &&Word| !is_judged || is_unlike_a_variable(bare(value.text(text).trim_end_matches([',', '}'])));
        let is_literal = |value: &&Word| !is_a_variable(label.name, value.text(text), dialect);
        if let Some(value) = label.secret().filter(is_open).filter(is_literal) {
            let label = word.text(text);
            let is_a_sentence = words.get(index + 1).is_some_and(|next| matches!(next.text(text), "is" | "to"));
            let is_markdown = is_a_sentence || label.contains('*') || label.starts_with(char::is_uppercase);
            hide_value(value, is_markdown, dialect, found);
            if dialect == Dialect::Prose && label.contains("**") {
                hide_rest_of_word(value, found);
            }
        } else if dialect == Dialect::Prose
            && let Some(value) = label.generated_word_nearby()
        {
            hide_value(value, true, dialect, found);
        }
    }
}

/// Whether `value`, as it is written after `name`, is a variable or the name of a stored secret.
fn is_a_variable(name: &str, value: &str, dialect: Dialect) -> bool {
    // An object, a list or a template is no literal.
    if value.starts_with(['{', '[']) || value.contains("{{") {
        return true;
    }
    if value.contains(['"', '\'']) {
        return false;
    }
    let value = value.trim_end_matches([',', '.', '}', ':']).trim_matches(is_decoration);
    only_names_a_secret(name, value) || (dialect == Dialect::Code && !is_unlike_a_variable(value))
}

/// `NAME=value`, `--name=value`, `?name=value`, `name:value` and `{"name":"value"}`.
fn inside_word(word: &Word, dialect: Dialect, found: &mut Found) {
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
            if is_a_variable(&text[name.clone()], &text[value.clone()], dialect) {
                continue;
            }
            if can_be_secret(bare(&text[value.clone()]).trim_end_matches(['.', ',']), sign)
                && !after_name[1..].starts_with([':', '=', '/'])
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

/// A word that may announce a secret, with the words around it.
struct Label<'a> {
    text: &'a str,
    word: &'a Word,
    /// The word without quotes or emphasis.
    whole: &'a str,
    /// The name that it ends in.
    name: &'a str,
    /// What stands before the name in the same word.
    prefix: &'a str,
    /// The word before it.
    before: &'a str,
    after: &'a [&'a Word],
}

/// Which of the words after a label is its value, and how surely that is a secret.
struct Value {
    index: usize,
    sign: Sign,
}

fn is_one_of(word: &str, wanted: &[&str]) -> bool {
    wanted.iter().any(|wanted| word.eq_ignore_ascii_case(wanted))
}

impl<'a> Label<'a> {
    fn new(word: &'a Word, before: &'a str, after: &'a [&'a Word], text: &'a str) -> Self {
        let whole = bare(word.text(text));
        let label = whole.trim_end_matches(|c| is_decoration(c) || c == ':' || c == ']');
        let (prefix, name) = label.split_at(label.trim_end_matches(is_in_name).len());
        Self { text, word, whole, name, prefix, before, after }
    }

    fn next(&self, index: usize) -> &'a str {
        self.after.get(index).map_or("", |word| bare(word.text(self.text)))
    }

    fn is_quoted(&self, index: usize) -> bool {
        self.after.get(index).is_some_and(|word| word.text(self.text).starts_with(['\'', '"', '\\', '`']))
    }

    fn has_colon(&self) -> bool {
        self.whole.ends_with(':')
    }

    fn is_a_field(&self) -> bool {
        let is_a_header = is_one_of(self.next(0), SCHEMES);
        (self.has_colon() && !is_a_header) || matches!(self.next(0), "=" | ":=" | "=>" | ":")
    }

    /// A colon inside quotes belongs to that text, and a label that holds a mask has had its value.
    fn is_closed(&self) -> bool {
        let own = self.word.text(self.text);
        let colon = self.word.span.start + own.rfind(':').unwrap_or(0);
        let is_bare = self.word.parts_in(&(colon..colon + 1)).any(|part| part.kind == Kind::Bare);
        (self.has_colon() && !is_bare) || own.contains(MASK)
    }

    /// The later word that it announces as a secret.
    fn secret(&self) -> Option<&'a Word> {
        if self.is_closed() {
            return None;
        }
        if is_one_of(self.name, &["bearer"]) {
            let is_a_word = self.next(0).bytes().all(|byte| byte.is_ascii_lowercase());
            let is_long_and_last = self.after.len() == 1 && self.next(0).len() > 8;
            return self.after.first().copied().filter(|_| !is_a_word || is_long_and_last);
        }
        if is_one_of(self.name, &["by"]) {
            let is_sql = is_one_of(self.before, &["identified"]) || self.before.ends_with("_password");
            return self.after.first().copied().filter(|_| is_sql && self.is_quoted(0));
        }
        let Value { index, sign } = self.value(self.sign()?)?;
        let value = self.next(index).trim_end_matches([',', '.', '}']).trim_matches(is_decoration);
        self.after.get(index).copied().filter(|_| can_be_secret(value, sign))
    }

    /// A plainly generated word in the same sentence, as in "the password has been set to X" or "log in with me / X".
    fn generated_word_nearby(&self) -> Option<&'a Word> {
        let logs_in = is_one_of(self.name, &["login", "credentials"])
            || (self.name == "in" && is_one_of(self.before, &["log", "sign"]));
        let is_qualified_key = self.name == "key" && self.sign() == Some(Sign::Strong);
        if !logs_in && !is_qualified_key && (!may_announce(self.name) || self.sign() <= Some(Sign::Weak)) {
            return None;
        }
        let is_generated = |word: &&Word| is_plainly_generated(bare(word.text(self.text).trim_end_matches(['.', ','])));
        self.after.iter().copied().take(NEARBY_WORDS).find(is_generated)
    }

    fn sign(&self) -> Option<Sign> {
        // `$API_KEY` is a variable, and announces nothing unless PHP or PowerShell sets it.
        let is_a_variable = self.prefix.ends_with('$') && !(self.next(0) == "=" && self.is_quoted(1));
        let sign = sign_of(self.name).filter(|_| !is_a_variable && !self.prefix.ends_with('/'))?;
        let is_qualified = is_one_of(self.before, &["api", "secret", "access", "private", "license", "licence"]);
        Some(if sign == Sign::Weak && is_qualified { Sign::Strong } else { sign })
    }

    fn value(&self, sign: Sign) -> Option<Value> {
        if self.name.to_ascii_lowercase().ends_with("authorization") && self.has_colon() {
            Some(self.in_authorization_header())
        } else if matches!(self.next(0), "=" | ":=" | "=>" | ":") {
            // The name of a function that is called is no value.
            let is_a_call = self.after.get(1).is_some_and(|value| self.text[value.span.end..].starts_with('('));
            (self.is_quoted(1) || !is_a_call).then(|| self.in_assignment(sign))
        } else if self.has_colon() {
            Some(self.in_field(sign))
        } else if self.name.starts_with('-') && self.whole == self.name {
            let is_a_long_option = self.name.len() > 3;
            (is_a_long_option && !self.next(0).starts_with('-')).then_some(Value { index: 0, sign })
        } else if is_one_of(self.next(0), &["is", "to"]) {
            self.in_sentence(sign)
        } else if is_one_of(self.before, &["set", "setx", "setenv", "env", "config"])
            && !self.next(0).starts_with('-')
            && sign > Sign::Weak
        {
            // As in `aws configure set aws_secret_access_key VALUE`.
            (self.after.len() == 1 || self.next(1).starts_with('-')).then_some(Value { index: 0, sign })
        } else if is_one_of(self.whole, &["password"]) {
            // SQL quotes the password, and a `.netrc` ends its entry with it.
            let follows_login = self.text[..self.word.span.start].split_whitespace().nth_back(1) == Some("login");
            Some(Value { index: 0, sign: if self.is_quoted(0) || follows_login { sign } else { Sign::Weak } })
        } else {
            None
        }
    }

    fn in_authorization_header(&self) -> Value {
        let has_scheme = is_one_of(self.next(0), SCHEMES) || (self.after.len() == 2 && !looks_random(self.next(0)));
        Value { index: usize::from(has_scheme), sign: Sign::Strong }
    }

    /// In code, an unquoted value is an expression.
    fn in_assignment(&self, sign: Sign) -> Value {
        let is_a_whole_line = self.after.len() == 2 && self.before.is_empty() && !self.next(1).contains('.');
        Value { index: 1, sign: if self.is_quoted(1) || is_a_whole_line { sign } else { Sign::Weak } }
    }

    /// In a sentence, `the token: it was` announces nothing.
    fn in_field(&self, sign: Sign) -> Value {
        let is_a_field = self.is_quoted(0)
            || (self.after.len() == 1 && !self.is_a_remark())
            || self.next(1).starts_with('#')
            || self.name.contains(['-', '_'])
            || (sign == Sign::Password && (self.after.len() == 2 || sentences::states_a_secret(self.next(0), sign)));
        Value { index: 0, sign: if is_a_field { sign } else { Sign::Weak } }
    }

    /// Whether it is a label in a message, and the word after it only says something of the secret: `Token: short-lived`.
    fn is_a_remark(&self) -> bool {
        let is_capitalized =
            self.name.starts_with(char::is_uppercase) && self.name[1..].chars().all(char::is_lowercase);
        let is_a_word = self.next(0).chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '.'));
        is_capitalized && is_a_word && sentences::is_a_remark(self.next(0).trim_end_matches('.'))
    }

    fn in_sentence(&self, sign: Sign) -> Option<Value> {
        let (states_it, value) = (is_one_of(self.next(0), &["is"]), self.next(1));
        if !states_it && sentences::gives_a_new_name(&self.text[..self.word.span.start], self.name, value) {
            return None;
        }
        let is_sure = self.is_quoted(1) || (states_it && sentences::states_a_secret(value, sign));
        Some(Value { index: 1, sign: if is_sure { sign } else { Sign::Weak } })
    }
}

fn hide_value(value: &Word, is_in_markdown: bool, dialect: Dialect, found: &mut Found) {
    let text = found.text;
    match value.parts.iter().find(|part| !text[part.range.clone()].chars().all(is_decoration)) {
        // In Markdown, backticks hold the value. One that could be a command's name stays, unless its label is Markdown too.
        Some(code) if code.kind == Kind::Expansion && text[code.range.clone()].starts_with('`') => {
            let inside = code.range.start + 1..code.range.end - 1;
            let is_markdown = is_in_markdown || looks_random(&text[inside.clone()]);
            let is_one_word = !text[inside.clone()].contains([' ', '$']) || is_plainly_generated(&text[inside.clone()]);
            if dialect != Dialect::Shell && is_one_word && is_markdown {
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

/// After a label in Markdown's bold, a value ends only at a space, though a shell would end it at `&` or `;`.
fn hide_rest_of_word(value: &Word, found: &mut Found) {
    let after = &found.text[value.span.end..];
    let rest = after.split(char::is_whitespace).next().unwrap_or(after).trim_end_matches(['.', ',', ';', ')', '|']);
    if rest.starts_with(['&', ';', '<', '>']) {
        found.hide_literal(value.span.end..value.span.end + rest.len());
    }
}

/// The cookies of a header, which lie past its semicolons.
pub(super) fn across_commands(commands: &[Command], found: &mut Found) {
    let text = found.text;
    let mut is_in_cookies = false;
    for command in commands {
        let is_header = |word: &Word| word.unquoted(text).to_ascii_lowercase().trim_start_matches("set-") == "cookie:";
        let header = command.words.iter().position(is_header);
        // After a semicolon, only a lone assignment is another cookie.
        is_in_cookies = header.is_some() || (is_in_cookies && command.words.len() == 1);
        if let Some(cookie) = command.words.get(header.map_or(0, |at| at + 1)).filter(|_| is_in_cookies) {
            cookies(cookie, found);
        }
        is_in_cookies &= command.ended_by == b';';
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
