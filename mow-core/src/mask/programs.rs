//! What only a program's own conventions give away: its short options, and what it reads on standard input.

use super::{
    found::Found,
    labels,
    names::{Sign, is_listed},
    shell::{Command, WRITTEN_BREAK, Word},
    values::{can_be_secret, looks_random},
};

/// Every word of these programs is an option or a path, so none is ever masked.
const FILE_PROGRAMS: &str = "rm rmdir unlink shred truncate mv cp ln mkdir touch chmod chown ls cd cat tar find tee dd";
/// The words of these programs are patterns and paths, so a name there announces nothing.
const SEARCH_PROGRAMS: &str = "grep egrep rg ag sed awk";

/// These programs run the command that follows their own options.
const WRAPPERS: &str =
    "sudo doas env exec command time nohup nice xargs export local declare readonly then do else { ! Bash:";
/// These programs run their standard input, a script, or the code after `-c` or `-e`.
const INTERPRETERS: &str =
    "sh bash zsh dash ksh fish source . python python2 python3 node perl ruby php pwsh powershell";
/// These programs run all their words as a command.
const EVALUATORS: &str = "eval ssh su watch iex";
const NETWORK_PROGRAMS: &str = "curl wget nc scp rsync";

/// What a program does with its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Runs,
    ActsOnFiles,
    Connects,
    Other,
}

/// What the value of an option holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Secret,
    /// A secret that must touch its option, since the next word is something else.
    AttachedSecret,
    /// `user:password`, or `token:`. Samba puts a `%` between the two, and lftp a comma.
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
    ("ldapsearch ldapmodify ldapadd ldapdelete ldappasswd ldapwhoami add-generic-password", "-w", Value::Secret),
    ("ssh-keygen", "-N -P", Value::Secret),
    ("openssl", "-k", Value::Secret),
    ("secret", "-b --body", Value::Secret),
    ("secret", "--from-literal", Value::Named),
    ("nuget", "-k", Value::Secret),
    ("put-parameter secret", "--value", Value::Secret),
    ("smbclient rpcclient lftp", "-U -u --user", Value::Account),
    ("useradd usermod", "-p", Value::Secret),
    ("snmpwalk snmpget snmpset", "-c", Value::Secret),
    ("put-secret-value create-secret", "--secret-string", Value::Secret),
];

/// Commands whose last operand is a secret.
const SECRET_OPERANDS: [&str; 8] = [
    "rabbitmqctl add_user",
    "rabbitmqctl change_password",
    "vault login",
    "bao login",
    "vault operator unseal",
    "cargo login",
    "ngrok config add-authtoken",
    "ngrok authtoken",
];
/// PowerShell's way to make a password of plain text.
const SECURE_STRING: &str = "ConvertTo-SecureString";

fn program_name<'a>(word: &Word, text: &'a str) -> &'a str {
    word.unquoted(text).rsplit('/').next().unwrap_or_default()
}

/// Returns the program that a command runs, past `sudo` and its like. With an assignment before it, that is left to the other rules.
pub(super) fn program<'a>(text: &'a str, command: &Command) -> &'a str {
    let mut names = command.words.iter().map(|word| program_name(word, text));
    names.find(|name| !is_listed("sudo doas time nohup xargs git Bash:", name)).unwrap_or_default()
}

/// Returns the words of a command from its program on. Assignments, and programs such as `sudo` with their options, are left out.
pub(super) fn invocation<'a>(text: &str, command: &'a Command) -> &'a [Word] {
    let comes_first = |word: &&Word| {
        let own = word.text(text);
        let is_an_assignment = own.split_once('=').is_some_and(|(name, _)| !name.contains(['$', '"', '\'', '/']));
        is_an_assignment || own.starts_with('-') || is_listed(WRAPPERS, own)
    };
    &command.words[command.words.iter().take_while(comes_first).count()..]
}

pub(super) fn role(text: &str, invocation: &[Word]) -> Role {
    match invocation.first().map_or("", |word| program_name(word, text)) {
        name if is_listed(INTERPRETERS, name) || is_listed(EVALUATORS, name) => Role::Runs,
        name if is_listed(FILE_PROGRAMS, name) => Role::ActsOnFiles,
        name if is_listed(NETWORK_PROGRAMS, name) => Role::Connects,
        _ => Role::Other,
    }
}

/// Returns whether a word is the name of a program that a hidden command would likely start with.
pub(super) fn is_well_known(name: &str) -> bool {
    [INTERPRETERS, EVALUATORS, FILE_PROGRAMS, NETWORK_PROGRAMS, "sudo git echo"]
        .iter()
        .any(|list| is_listed(list, name))
}

/// Returns the arguments that a program with [`Role::Runs`] runs: all of an evaluator's, and an interpreter's first operand.
pub(super) fn code_among<'a>(text: &str, invocation: &'a [Word]) -> &'a [Word] {
    let Some((program, arguments)) = invocation.split_first() else { return &[] };
    if is_listed(EVALUATORS, program_name(program, text)) {
        return arguments;
    }
    let first_operand = arguments.iter().find(|word| !word.text(text).starts_with('-'));
    first_operand.map_or(&[], std::slice::from_ref)
}

/// Returns whether a command is an interpreter with no script of its own.
pub(super) fn runs_its_input(text: &str, command: &Command) -> bool {
    let invocation = invocation(text, command);
    let is_a_remote_shell = invocation.len() == 2 && program_name(&invocation[0], text) == "ssh";
    is_a_remote_shell || (role(text, invocation) == Role::Runs && code_among(text, invocation).is_empty())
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
    htpasswd(command, found);
    oracle_login(command, found);
    let text = found.text;
    if reads_a_secret(command, text) {
        // sudo takes only the first line, and passes the rest on.
        let lines = if has_word(command, text, "sudo") { 1 } else { usize::MAX };
        command.input.iter().take(lines).for_each(|input| hide_input(input, command, found));
    }
    if let Some(reader) = next.filter(|next| command.ended_by == b'|' && reads_a_secret(next, text))
        && is_listed("echo printf", program(text, command))
    {
        let is_an_option = |word: &str| word.starts_with(['-', '%']) || is_listed("echo printf", word);
        let operands = command.words.iter().skip(1).filter(|word| !is_an_option(word.unquoted(text)));
        operands.for_each(|word| hide_input(word, reader, found));
    }
}

/// Hides the secret in what `reader` gets on its standard input.
fn hide_input(input: &Word, reader: &Command, found: &mut Found) {
    let text = found.text;
    if has_word(reader, text, "chpasswd") {
        return hide_option(input, input.span.start, Value::Account, found);
    }
    let first_line = input.text(text).split(['\n', WRITTEN_BREAK]).next().unwrap_or_default();
    let end = if has_word(reader, text, "sudo") { input.span.start + first_line.len() } else { input.span.end };
    // If sudo needs no password, the program that it starts reads that line.
    let may_be_passed_on = runs_its_input(text, reader) || has_word(reader, text, "tee");
    if !may_be_passed_on || looks_random(first_line.trim_matches(['"', '\''])) {
        found.hide(input, input.span.start..end);
    }
}

/// With `-b`, the last operand of `htpasswd` is the password.
fn htpasswd(command: &Command, found: &mut Found) {
    let text = found.text;
    let Some(start) = command.words.iter().position(|word| program_name(word, text) == "htpasswd") else { return };
    let arguments = &command.words[start + 1..];
    let has_flag =
        |flag: char| arguments.iter().any(|it| it.text(text).starts_with('-') && it.text(text).contains(flag));
    let operands = arguments.iter().filter(|word| !word.text(text).starts_with('-'));
    // With `-n` it takes no file, and `-C` takes a number.
    let place = 2 - usize::from(has_flag('n')) + usize::from(has_flag('C'));
    if let Some(password) = operands.clone().nth(place).or(operands.skip(1).last()).filter(|_| has_flag('b')) {
        hide_option(password, password.span.start, Value::Secret, found);
    }
}

/// Oracle's programs take `user/password@database`.
fn oracle_login(command: &Command, found: &mut Found) {
    let text = found.text;
    if !is_listed("sqlplus expdp impdp rman", program(text, command)) {
        return;
    }
    let Some(login) = command.words.iter().skip(1).find(|word| !word.text(text).starts_with('-')) else { return };
    if let Some((user, rest)) =
        login.text(text).split_once('/').filter(|(user, _)| !user.is_empty() && !user.contains('@'))
    {
        let start = login.span.start + user.len() + 1;
        found.hide(login, start..start + rest.rfind('@').unwrap_or(rest.len()));
    }
}

fn has_word(command: &Command, text: &str, wanted: &str) -> bool {
    command.words.iter().any(|word| is_listed(wanted, word.unquoted(text)))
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
    let has = |wanted: &str| has_word(command, text, wanted);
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
    let account = text.split_once(':').or_else(|| text.split_once(['%', ',']));
    match (value, account) {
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
