//! Masks the text of a file, and keeps its lines, so that two versions can be compared.
//!
//! An edit may be large, and a hook must be quick. Every rule needs a telling word on its line, so only such lines are read as shell words.

use std::borrow::Cow;

use super::{
    forms::{has_a_known_start, private_keys},
    found::MASK,
    names::{is_in_name, may_announce},
};

/// The words that a rule looks for, beside the names of secrets and options. A word only has to end so.
const OTHER_WORDS: [&str; 6] = ["bearer", "identified", "cookie", "login", "unseal", "securestring"];
/// A here-document that holds a secret has it within this many lines.
const HERE_DOCUMENT_LINES: usize = 4;

fn is_telling(word: &str) -> bool {
    let ends_in = |ending: &&str| {
        let start = word.len().checked_sub(ending.len());
        start.is_some_and(|start| word.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    let is_an_option = word.starts_with('-') && word.contains(|c: char| c.is_ascii_alphabetic());
    let is_a_webhook = || word.len() >= 11 && (word.ends_with(".com") || word.ends_with(".org"));
    is_an_option || may_announce(word) || OTHER_WORDS.iter().any(ends_in) || has_a_known_start(word) || is_a_webhook()
}

fn may_hold_a_secret(line: &str) -> bool {
    let bytes = line.as_bytes();
    // A colour code or a written line break may stand directly before a word.
    let has_escape = memchr::memchr2(b'\\', 0x1b, bytes).is_some();
    let has_credentials = memchr::memchr(b'@', bytes).is_some_and(|_| bytes.contains(&b':'));
    let mut words = bytes.split(|byte| !is_in_name(char::from(*byte))).filter(|word| word.len() > 1);
    has_escape || has_credentials || words.any(|word| std::str::from_utf8(word).is_ok_and(is_telling))
}

fn without_private_keys(text: &str) -> Cow<'_, str> {
    if memchr::memmem::find(text.as_bytes(), b"PRIVATE KEY").is_none() {
        return text.into();
    }
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for body in private_keys(text) {
        masked.push_str(&text[copied..body.start]);
        masked.push_str(&vec![MASK; text[body.clone()].split('\n').count()].join("\n"));
        copied = body.end;
    }
    (masked + &text[copied..]).into()
}

/// The lines of `text` with their secrets masked. There are as many as `text` has.
pub(super) fn mask_lines(text: &str, mask: fn(&str) -> Cow<'_, str>) -> Vec<String> {
    let text = without_private_keys(text);
    let lines: Vec<_> = text.lines().collect();
    let mut masked = Vec::with_capacity(lines.len());
    while masked.len() < lines.len() {
        let rest = &lines[masked.len()..];
        let continued = rest.iter().take_while(|line| line.ends_with(['\\', '|']) && !line.starts_with('|')).count();
        let mut length = (continued + 1).min(rest.len());
        if !rest[..length].iter().any(|line| may_hold_a_secret(line)) {
            masked.extend(rest[..length].iter().map(|line| (*line).to_owned()));
            continue;
        }
        if rest[length - 1].contains("<<") {
            length = (length + HERE_DOCUMENT_LINES).min(rest.len());
        }
        let command = rest[..length].join("\n");
        let command = mask(&command);
        // A secret that spans lines leaves fewer of them.
        masked.extend(command.split('\n').chain(std::iter::repeat("")).take(length).map(str::to_owned));
    }
    masked
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use crate::{
        mask::{mask, mask_file},
        reports::{Change, WholeText},
    };

    const SECRET: &str = "s3cr3tV4lue99xyzABCDEF";
    /// One line for each kind of rule. The secret stands in place of `%`.
    const TELLING: &[&str] = &[
        "API_TOKEN=%",
        "  db_password_2: %",
        "const apiKey = \"%\";",
        "SECRET_KEY_BASE=%",
        "KEY_B64=%",
        "PWD=%",
        "x.sig = '%'",
        "GITHUB_PAT=%",
        "Authorization: Bearer %",
        "Cookie: id=%",
        "url = postgres://me:%@db/shop",
        "mysql -p%",
        "vault login %",
        "vault operator unseal %",
        "ConvertTo-SecureString '%'",
        "CREATE USER a IDENTIFIED BY '%'",
        "login(\"me\", \"%\")",
        "x = ghp_%",
        "https://hooks.slack.com/services/%",
        "https://api.telegram.org/bot%/send",
        "\x1b[1mtoken\x1b[0m: %",
        "my password is %",
        "| secret | % |",
        "curl \\\n  -u me:%",
        "echo % |\n  docker login --password-stdin",
    ];
    const PLAIN: &[&str] =
        &["", "fn main() {", "    let total = a + b;", "}", "# Heading", "\tindented é 検索", "\x1b[2Jgone"];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(30), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_secret_among_many_lines_reaches_a_whole_text(
            lines in prop::collection::vec(prop_oneof![3 => select(PLAIN), 1 => select(TELLING)], 1..200),
        ) {
            let text = lines.join("\n").replace('%', SECRET);
            let mut change = Change::default();
            change.add_replacement(&text[..text.rfind('\n').unwrap_or(0)], &text.replace("main", "other"));
            prop_assert_eq!(mask_file(&text).len(), text.lines().count());
            // To a shell, the row of a table is a pipeline of programs.
            let script = text.replace("| secret |", "secret:");
            for whole in [WholeText::prose(&text), WholeText::command(&script), change.to_whole_text()] {
                prop_assert!(!whole.text.contains(SECRET), "{:?}", whole.text.lines().find(|it| it.contains(SECRET)));
            }
        }
    }

    #[test]
    fn the_quick_look_passes_over_no_line_that_a_rule_would_mask() {
        for line in TELLING.iter().chain(PLAIN).map(|line| line.replace('%', SECRET) + "\n") {
            assert_eq!(mask_file(&line).join("\n") + "\n", mask(&line));
            assert!(!mask(&line).contains(SECRET), "{line}");
        }
    }
}
