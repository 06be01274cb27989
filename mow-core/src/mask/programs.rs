//! What only a program's own conventions give away: its short options, and what it reads on standard input.

use super::{
    found::Found,
    labels,
    names::{Sign, can_be_secret},
    shell::{Command, Word},
};

/// Every word of these programs is an option or a path, so none is ever masked.
const FILE_PROGRAMS: &str = "rm rmdir unlink shred truncate mv cp ln mkdir touch chmod chown ls cd cat tar find tee dd";
/// The words of these programs are patterns and paths, so a name there announces nothing.
const SEARCH_PROGRAMS: &str = "grep egrep rg ag sed awk";

/// What the value of an option holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Secret,
    /// A secret that must touch its option, since the next word is something else.
    AttachedSecret,
    /// `user:password`, or `token:`.
    Account,
    Cookies,
    /// `name=secret`.
    Named,
}

/// The words that start a program or its subcommand, its options, and what those take.
const OPTIONS: &[(&str, &str, Value)] = &[
    ("curl", "-u -U --user --proxy-user", Value::Account),
    ("curl", "-b --cookie", Value::Cookies),
    ("curl", "--oauth2-bearer", Value::Secret),
    ("http https xh", "-a --auth", Value::Account),
    ("mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za rar unrar", "-p", Value::AttachedSecret),
    (
        "sshpass login twine unlock-keychain create-keychain mongo mongosh mongodump mongorestore mongoexport mongoimport",
        "-p",
        Value::Secret,
    ),
    ("redis-cli valkey-cli", "-a --pass", Value::Secret),
    ("sqlcmd zip unzip mosquitto_pub mosquitto_sub ipmitool", "-P", Value::Secret),
    ("ldapsearch ldapmodify ldapadd add-generic-password", "-w", Value::Secret),
    ("ssh-keygen", "-N -P", Value::Secret),
    ("openssl", "-k", Value::Secret),
    ("secret", "-b --body", Value::Secret),
    ("secret", "--from-literal", Value::Named),
    ("nuget", "-k", Value::Secret),
    ("put-secret-value create-secret", "--secret-string", Value::Secret),
];

/// Commands whose first operand is a secret.
const SECRET_OPERANDS: [&str; 6] = [
    "vault login",
    "bao login",
    "vault operator unseal",
    "cargo login",
    "ngrok config add-authtoken",
    "ngrok authtoken",
];
/// PowerShell's way to make a password of plain text.
const SECURE_STRING: &str = "ConvertTo-SecureString";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn program_name<'a>(word: &Word, text: &'a str) -> &'a str {
    word.unquoted(text).rsplit('/').next().unwrap_or_default()
}

/// The program that a command runs, past `sudo` and its like. With an assignment before it, that is left to the other rules.
fn program<'a>(text: &'a str, command: &Command) -> &'a str {
    let mut names = command.words.iter().map(|word| program_name(word, text));
    names.find(|name| !is_listed("sudo doas time nohup xargs git Bash:", name)).unwrap_or_default()
}

pub(super) fn acts_on_files(text: &str, command: &Command) -> bool {
    is_listed(FILE_PROGRAMS, program(text, command))
}

pub(super) fn searches_files(text: &str, command: &Command) -> bool {
    is_listed(SEARCH_PROGRAMS, program(text, command))
}

/// `next` is the command after this one, which its output may be piped to.
pub(super) fn in_command(command: &Command, next: Option<&Command>, found: &mut Found) {
    options(command, found);
    operand(command, found);
    secure_string(command, next, found);
    let text = found.text;
    if reads_a_secret(command, text) {
        command.input.iter().for_each(|input| found.hide_word(input));
    }
    let feeds_a_secret = command.ended_by == b'|' && next.is_some_and(|next| reads_a_secret(next, text));
    if feeds_a_secret && is_listed("echo printf", program(text, command)) {
        found.hide_operands(command, |word| !(word.starts_with(['-', '%']) || is_listed("echo printf", word)));
    }
}

fn operand(command: &Command, found: &mut Found) {
    let text = found.text;
    for (index, first) in command.words.iter().enumerate() {
        let program = program_name(first, text);
        for subcommands in SECRET_OPERANDS.iter().filter_map(|start| start.strip_prefix(program)?.strip_prefix(' ')) {
            let mut words = command.words[index + 1..].iter();
            if !subcommands.split(' ').all(|wanted| words.next().is_some_and(|word| word.text(text) == wanted)) {
                continue;
            }
            // An option that stands apart from its value would have that taken for the secret, so the last word is.
            let rest = words.as_slice();
            let Some((last, before)) = rest.split_last() else { continue };
            let is_an_options_value =
                before.last().is_some_and(|word| is_listed("-method -path -address --registry", word.text(text)));
            let own = last.unquoted(text);
            let is_a_setting = own.trim_end_matches('=').contains('=');
            if !own.starts_with('-') && !is_an_options_value && !is_a_setting && can_be_secret(own, Sign::Password) {
                found.hide_word(last);
            }
        }
    }
}

/// The plain text is the first operand, or is piped in.
fn secure_string(command: &Command, next: Option<&Command>, found: &mut Found) {
    let text = found.text;
    let place_in = |command: &Command| {
        command.words.iter().position(|word| {
            word.text(text).rsplit('=').next().is_some_and(|name| name.eq_ignore_ascii_case(SECURE_STRING))
        })
    };
    let plain_text = match place_in(command) {
        Some(place) => command.words[place + 1..].iter().find(|word| !word.text(text).starts_with('-')),
        None if command.ended_by == b'|' && next.and_then(place_in) == Some(0) => {
            command.words.last().filter(|word| word.text(text).starts_with(['"', '\'']))
        }
        None => None,
    };
    // In a sentence about the command, the next word is an ordinary one.
    let is_plain_text = |command: &Command| {
        command.words.iter().any(|word| word.text(text).to_ascii_lowercase().starts_with("-asplain"))
    };
    if let Some(word) = plain_text.filter(|word| can_be_secret(word.unquoted(text), Sign::Password))
        && (word.text(text).starts_with(['"', '\'', '\\']) || is_plain_text(command))
    {
        found.hide_word(word);
    }
}

fn reads_a_secret(command: &Command, text: &str) -> bool {
    let has = |wanted: &str| command.words.iter().any(|word| is_listed(wanted, word.unquoted(text)));
    has("--password-stdin --with-token --passphrase-fd --token-stdin --with-api-key chpasswd")
        || (has("sudo") && has("-S"))
        || (has("secret") && has("put set create"))
}

fn options(command: &Command, found: &mut Found) {
    let text = found.text;
    let mut current = "";
    for (index, word) in command.words.iter().enumerate() {
        let own = word.text(text);
        if !own.starts_with('-') {
            let name = program_name(word, text);
            // What `sshpass` runs has options of its own.
            if name.len() > 1
                && (is_listed("ssh scp sftp rsync", name)
                    || OPTIONS.iter().any(|(programs, ..)| is_listed(programs, name)))
            {
                current = name;
            }
            continue;
        }
        for (_, options, value) in OPTIONS.iter().filter(|(programs, ..)| is_listed(programs, current)) {
            let Some(length) = options.split(' ').find_map(|option| option_length(own, option, current)) else {
                continue;
            };
            match command.words.get(index + 1) {
                _ if length < own.len() => hide_option(word, word.span.start + length, *value, found),
                Some(next) if *value != Value::AttachedSecret && !next.text(text).starts_with('-') => {
                    hide_option(next, next.span.start, *value, found);
                }
                _ => {}
            }
        }
    }
}

/// How much of `word` is `option`, if it is that option. curl lets flags stand before a short one, as in `-su`.
fn option_length(word: &str, option: &str, program: &str) -> Option<usize> {
    if option.starts_with("--") {
        return word
            .strip_prefix(option)
            .filter(|rest| rest.is_empty() || rest.starts_with('='))
            .map(|rest| option.len() + rest.len().min(1));
    }
    let letters = word.strip_prefix('-')?.trim_start_matches(|flag| program == "curl" && "sSfLkvi".contains(flag));
    letters.strip_prefix(&option[1..]).map(|rest| word.len() - rest.len())
}

fn hide_option(word: &Word, start: usize, value: Value, found: &mut Found) {
    let text = &found.text[start..word.span.end];
    match (value, text.split_once(':')) {
        (Value::Cookies, _) => labels::cookies(word, found),
        (Value::Account, Some((user, password))) if password.trim_matches(['\'', '"']).is_empty() => {
            found.hide(word, start..start + user.len());
        }
        (Value::Account, Some((user, _))) => found.hide(word, start + user.len() + 1..word.span.end),
        (Value::Account, None) => {}
        (Value::Named, _) => {
            if let Some((name, _)) = text.split_once('=') {
                found.hide(word, start + name.len() + 1..word.span.end);
            }
        }
        _ if can_be_secret(text.trim_matches(['\'', '"']), Sign::Password) => found.hide(word, start..word.span.end),
        _ => {}
    }
}
