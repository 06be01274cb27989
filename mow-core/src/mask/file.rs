//! Masks the text of a file, and keeps its lines, so that two versions can be compared.
//!
//! An edit may be large, and a hook must be quick. So only the lines with a telling word are read as shell words.

use std::borrow::Cow;

use super::{
    format::Format, forms::private_keys, found::MASK, layout, mask_command, quick::may_hold_a_secret,
    runs::RunVariables, secrets_among_words, shell::Dialect, until_stable, with_masks,
};

/// A here-document that holds a secret has it within this many lines.
const HERE_DOCUMENT_LINES: usize = 4;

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

/// Returns the lines of the file at `path`, or of a part of it, with their secrets masked. There are as many as `text` has.
pub(crate) fn mask_file(path: &str, text: &str) -> Vec<String> {
    let (format, text) = (Format::of_path(path), without_private_keys(text));
    if format == Format::Shell {
        // A script may run on one line what it has set on another, so it is read whole.
        let masked = mask_command(&text);
        return masked.lines().chain(std::iter::repeat("")).take(text.lines().count()).map(str::to_owned).collect();
    }
    let variables = RunVariables::of_calls(&text);
    let mut secrets = layout::secrets(&text, 0..text.len(), format);
    secrets.retain(|secret| !variables.hold(&text, secret));
    mask_words(&with_masks(&text, secrets), format, &variables)
}

/// How a line of a file with this format is read.
fn dialect_of(line: &str, format: Format) -> Dialect {
    let line = line.trim_start();
    let is_a_comment = ["//", "#", "*", "/*", "--"].iter().any(|start| line.starts_with(start));
    // A string of several lines may hold the text of a `.env` file.
    let is_a_setting =
        line.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    match format {
        Format::Code if !is_a_comment && !is_a_setting => Dialect::Code,
        Format::Yaml if !is_a_comment => Dialect::Fields,
        _ => Dialect::Prose,
    }
}

/// Reads each telling line as shell words, with the lines that continue it.
fn mask_words(text: &str, format: Format, of_file: &RunVariables<'_>) -> Vec<String> {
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
        let dialect = dialect_of(&command, format);
        let command = until_stable(&command, |plain| {
            let mut secrets = secrets_among_words(plain, dialect);
            if !secrets.is_empty() {
                let of_line = RunVariables::of_text(plain, dialect);
                secrets.retain(|secret| !of_file.hold(plain, secret) && !of_line.hold(plain, secret));
            }
            secrets
        });
        // A secret that spans lines leaves fewer of them.
        masked.extend(command.split('\n').chain(std::iter::repeat("")).take(length).map(str::to_owned));
    }
    masked
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use crate::{
        agents::reports::{Change, WholeText},
        mask::{mask, mask_file},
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
            let mut change = Change::of_file("notes");
            change.add_replacement(&text[..text.rfind('\n').unwrap_or(0)], &text.replace("main", "other"));
            prop_assert_eq!(mask_file("notes", &text).len(), text.lines().count());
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
            assert_eq!(mask_file("notes", &line).join("\n") + "\n", mask(&line));
            assert!(!mask(&line).contains(SECRET), "{line}");
        }
    }
}
