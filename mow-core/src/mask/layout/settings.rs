//! Files with one setting on each line: `.env`, INI, `.pgpass`, `.htpasswd` and `.netrc`.

use super::{Document, scalar};
use crate::mask::{
    names::{Sign, is_in_name, is_listed, sign_of},
    values::{is_unlike_a_variable, only_names_a_secret},
};

/// In `.env`, a generated value of this length is a secret under any name but those of [`PUBLIC_VALUES`].
const SHORTEST_UNNAMED_SECRET: usize = 20;
const PUBLIC_VALUES: &str =
    "id sha hash commit version digest ref name model image tag bucket path dir url uri host arn";
/// A value in quotes goes on for this many lines at most.
const MOST_VALUE_LINES: usize = 64;

/// The name and the value of a line such as `export NAME=value`. A line that is commented out counts too.
fn setting<'a>(line: &'a str, separators: &[char]) -> Option<(&'a str, &'a str)> {
    let (start, value) = line.split_once(separators)?;
    let start = start.trim_end();
    Some((&start[start.trim_end_matches(is_in_name).len()..], value.trim_start()))
}

pub(super) fn in_env<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for (index, line) in lines.iter().enumerate() {
        let Some((name, rest)) = setting(line, &['=']) else {
            // An edit may replace a value alone, with no name on its line.
            if is_unlike_a_variable(line.trim()) && !line.trim_start().starts_with('#') {
                document.hide_if_secret(line.trim(), Sign::Weak);
            }
            continue;
        };
        let value = scalar(rest);
        document.hide_credentials(value);
        match sign_of(name) {
            Some(sign) if is_an_open_quote(rest, value) => hide_quoted_lines(rest, &lines[index + 1..], sign, document),
            Some(sign) => document.hide_if_secret(value, sign),
            None if is_an_unnamed_secret(name, value) => document.hide_if_secret(value, Sign::Weak),
            None => {}
        }
    }
}

fn is_an_open_quote(rest: &str, value: &str) -> bool {
    rest.starts_with(['"', '\'']) && rest.starts_with(value) && !value.is_empty()
}

/// Hides a value whose quote opens at the start of `first`, and may close on one of the `next` lines.
fn hide_quoted_lines<'a>(first: &'a str, next: &[&'a str], sign: Sign, document: &mut Document<'a>) {
    let (quote, start) = first.split_at(1);
    // The two marks around a private key stay, and its body has been masked.
    if start.starts_with("-----") {
        return;
    }
    document.hide_if_secret(start, sign);
    let Some(last) = next.iter().take(MOST_VALUE_LINES).position(|line| line.contains(quote)) else { return };
    if next[last].ends_with(quote) && next[last].matches(quote).count() == 1 {
        next[..=last].iter().for_each(|line| document.hide(line.trim_end_matches(quote)));
    }
}

fn is_an_unnamed_secret(name: &str, value: &str) -> bool {
    let last_word = name.rsplit('_').next().unwrap_or(name).to_ascii_lowercase();
    let has_long_run = value.split(['-', '_', '.', '/', ':', ',']).any(|run| run.len() >= SHORTEST_UNNAMED_SECRET);
    has_long_run && is_unlike_a_variable(value) && !is_listed(PUBLIC_VALUES, &last_word)
}

pub(super) fn in_settings<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for line in lines {
        // Redis and others put only a space between a name and its value.
        let spaced = || setting(line.trim_start(), &[' ', '\t']).filter(|(_, rest)| !scalar(rest).contains(' '));
        let Some((name, rest)) = setting(line, &['=']).or_else(|| setting(line, &[':'])).or_else(spaced) else {
            continue;
        };
        let value = scalar(rest);
        document.hide_credentials(value);
        if let Some(sign) = sign_of(name).filter(|_| !only_names_a_secret(name, value)) {
            document.hide_if_secret(value, sign);
        }
    }
}

/// A line is `host:port:database:user:password`. Outside the file, only that exact shape counts.
pub(super) fn in_pgpass<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for line in lines.iter().map(|line| line.trim()).filter(|line| !line.starts_with('#')) {
        let fields: [_; 5] = {
            let mut fields = line.splitn(5, ':');
            std::array::from_fn(|_| fields.next().unwrap_or_default())
        };
        let [host, port, database, user, password] = fields;
        let is_a_name = |field: &str| field == "*" || (!field.is_empty() && field.chars().all(is_in_name));
        let is_a_port = port == "*" || port.parse::<u16>().is_ok_and(|port| (5000..7000).contains(&port));
        let names_a_user = user == "*" || user.contains(|c: char| c.is_ascii_alphabetic());
        let has_the_shape = is_a_port && names_a_user && [host, database, user].into_iter().all(is_a_name);
        if document.is_data || (has_the_shape && !password.contains([' ', ':'])) {
            document.hide_if_secret(password, Sign::Password);
        }
    }
}

pub(super) fn in_htpasswd<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for (_user, hash) in lines.iter().filter_map(|line| line.split_once(':')) {
        document.hide(hash);
    }
}

pub(super) fn in_netrc<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    for (_, rest) in lines.iter().filter_map(|line| line.split_once("password ")) {
        let rest = rest.trim_start();
        document.hide(super::quoted(rest).or(rest.split(' ').next()).unwrap_or(rest));
    }
}
