//! Secrets that their own form gives away: well-known keys, credentials in URLs, webhooks and private keys.

use std::ops::Range;

use super::{
    found::Found,
    keys::{SHORTEST_KEY, has_a_known_start},
    names::is_in_name,
    shell::{self, Kind, Word},
};

/// What follows each of these in a URL is all that a sender needs.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "hooks.zapier.com/hooks/catch/",
    "api.telegram.org/bot",
];
/// What ends the host and the port of a URL. A browser reads a backslash as a slash.
const ENDS_HOST: [char; 4] = ['/', '?', '#', '\\'];
/// Credentials in a URL are no longer than this.
const CREDENTIALS_BYTES: usize = 512;

pub(super) fn in_word(word: &Word, found: &mut Found) {
    let text = word.text(found.text);
    if text.len() >= SHORTEST_KEY {
        known_keys(word, found);
    }
    let at = |range: Range<usize>| word.span.start + range.start..word.span.start + range.end;
    if text.contains('@') {
        credentials(text).into_iter().for_each(|range| found.hide(word, at(range)));
    }
    for start in WEBHOOKS.iter().filter(|_| text.contains('/')).filter_map(|hook| Some(text.find(hook)? + hook.len())) {
        let is_in_path = |c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '-' | '_' | ':' | '@');
        let path = &text[start..text[start..].find(|c| !is_in_path(c)).map_or(text.len(), |end| start + end)];
        // A bot's token is followed by the name of what it is asked to do.
        let length = if text[..start].ends_with('/') { path.len() } else { path.find('/').unwrap_or(path.len()) };
        found.hide(word, at(start..start + length));
    }
}

/// Returns the places of the runs of a name's characters in `range`.
pub(super) fn names_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut at = range.start;
    std::iter::from_fn(move || {
        let start = at + text[at..range.end].find(is_in_name)?;
        at = text[start..range.end].find(|c| !is_in_name(c)).map_or(range.end, |length| start + length);
        Some(start..at)
    })
}

fn known_keys(word: &Word, found: &mut Found) {
    let text = found.text;
    for range in
        word.parts.iter().filter(|part| part.kind == Kind::Bare).flat_map(|part| names_in(text, part.range.clone()))
    {
        let name = text[range.clone()].trim_end_matches('.');
        let is_key = has_a_known_start(name);
        let is_generated =
            || name[3..].contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) || name.len() >= 32;
        let is_a_file = || name.rsplit_once('.').is_some_and(|(_, ending)| ending.len() <= 4);
        if is_key && is_generated() && !is_a_file() && !text[range.end..].starts_with('=') {
            found.hide(word, range.start..range.start + name.len());
        }
    }
}

/// Returns the passwords and tokens in `scheme://user:password@host`, `https://token@host` and `user:password@host`.
pub(super) fn credentials(word: &str) -> Vec<Range<usize>> {
    let mut starts: Vec<_> = word.match_indices("://").map(|(at, mark)| at + mark.len()).collect();
    let has_scheme = !starts.is_empty();
    if !has_scheme {
        starts
            .push(word.find(':').map_or(0, |colon| word[..colon].rfind(['=', '"', '\'', ' ']).map_or(0, |at| at + 1)));
    }
    let secret_from = |start: usize| {
        let near = &word[start..word.floor_char_boundary(start + CREDENTIALS_BYTES)];
        let near = near.split(|c: char| c.is_whitespace() || matches!(c, ';' | '|')).next()?;
        // A password may hold a slash or an `@` of its own. The host starts after the last `@` before its path.
        let first_at = near.find('@')?;
        let at = near[..near[first_at..].find(ENDS_HOST).map_or(near.len(), |slash| first_at + slash)].rfind('@')?;
        let secret = match near[..at].split_once(':') {
            // A user's name may be an address of its own, but never a path.
            Some((user, _)) if user.contains(ENDS_HOST) || (!has_scheme && user.contains('@')) => return None,
            Some((user, "" | "x-oauth-basic")) if has_scheme => 0..user.len(),
            Some((user, password)) if is_a_password(user, password, &near[at + 1..], has_scheme) => user.len() + 1..at,
            None if word[..start].contains("http") && at >= 6 && !near[..at].contains(ENDS_HOST) => 0..at,
            _ => return None,
        };
        Some(start + secret.start..start + secret.end)
    };
    starts.into_iter().filter_map(secret_from).collect()
}

/// A port before a path, an image's tag before its digest and a package before its version look alike.
fn is_a_password(user: &str, password: &str, host: &str, has_scheme: bool) -> bool {
    let is_a_port =
        password.split_once(ENDS_HOST).is_some_and(|(port, _)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let is_a_package = password.contains('/')
        || password.ends_with("=\"")
        || matches!(user, "" | "npm" | "jsr" | "mailto")
        || host.starts_with("sha256:");
    !is_a_port && (has_scheme || !is_a_package)
}

/// Returns the body of each private key. Only long runs of base64, and the run before the end mark, count as that.
pub(super) fn private_keys(text: &str) -> Vec<Range<usize>> {
    let is_blank = |c: char| c.is_whitespace() || shell::is_filler(c);
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let mut bodies = Vec::new();
    for (begin, mark) in text.match_indices("-----BEGIN ") {
        let near = &text[begin + mark.len()..text.floor_char_boundary(begin + 64)];
        let Some((title, _)) = near.split_once("-----").filter(|(title, _)| title.contains("PRIVATE KEY")) else {
            continue;
        };
        let mut rest = text[begin + mark.len() + title.len() + 5..].trim_start_matches(is_blank);
        while rest.starts_with("Proc-Type:") || rest.starts_with("DEK-Info:") {
            rest = rest.trim_start_matches(|c| c != '\n' && !shell::is_filler(c)).trim_start_matches(is_blank);
        }
        let start = text.len() - rest.len();
        let mut end = start;
        loop {
            let after = rest.trim_start_matches(is_base64);
            let (run, next) = (rest.len() - after.len(), after.trim_start_matches(is_blank));
            if run == 0 || !(run >= SHORTEST_KEY || next.starts_with("-----END")) {
                break;
            }
            (end, rest) = (text.len() - after.len(), next);
        }
        bodies.extend((start < end).then_some(start..end));
    }
    bodies
}
