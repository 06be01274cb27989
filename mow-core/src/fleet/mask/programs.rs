//! What only a program's own conventions give away: its short options, and what it reads on standard input.

use super::{
    Found, labels,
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
}

/// The words that start a program or its subcommand, its options, and what those take.
const OPTIONS: &[(&str, &str, Value)] = &[
    ("curl", "-u -U --user --proxy-user", Value::Account),
    ("curl", "-b --cookie", Value::Cookies),
    ("curl", "--oauth2-bearer", Value::Secret),
    ("http https xh", "-a --auth", Value::Account),
    ("mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7z 7za rar unrar", "-p", Value::AttachedSecret),
    ("sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport", "-p", Value::Secret),
    ("redis-cli valkey-cli", "-a --pass", Value::Secret),
    ("sqlcmd zip unzip mosquitto_pub mosquitto_sub ipmitool", "-P", Value::Secret),
    ("ldapsearch ldapmodify ldapadd add-generic-password", "-w", Value::Secret),
    ("ssh-keygen", "-N -P", Value::Secret),
    ("openssl", "-k", Value::Secret),
    ("secret", "-b --body", Value::Secret),
    ("put-secret-value create-secret", "--secret-string", Value::Secret),
];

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
    let text = found.text;
    if reads_a_secret(command, text) {
        command.input.iter().for_each(|input| found.hide_word(input));
    }
    let feeds_a_secret = command.ended_by == b'|' && next.is_some_and(|next| reads_a_secret(next, text));
    if feeds_a_secret && is_listed("echo printf", program(text, command)) {
        found.hide_operands(command, |word| !(word.starts_with(['-', '%']) || is_listed("echo printf", word)));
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
        _ if can_be_secret(text.trim_matches(['\'', '"']), Sign::Password) => found.hide(word, start..word.span.end),
        _ => {}
    }
}
