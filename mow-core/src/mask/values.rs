//! Which values can be a secret, and which are code, a host, a permission or a mere name.

use super::names::{Sign, is_listed, sign_of};

/// Values that only switch something, or are a keyword of a language.
const PLAIN_VALUES: &str = "true false yes no on off none null nil undefined required optional 0 1 n/a todo tbd redacted latest \
    await new async function lambda";
/// What a token may do, as in GitHub's `id-token: write`. A password may be any of these words.
const PERMISSIONS: &str =
    "read write admin all read-all write-all read-only read-write inherit include omit same-origin";
const TYPES: &str = "string str bytes bool boolean int integer number any unknown object text option optional varchar";
/// How the name of a type ends, as `SecretStr` does.
const TYPE_ENDINGS: [&str; 6] = ["Str", "String", "Type", "Field", "Provider", "Bytes"];
/// The objects from which code commonly reads a secret.
const HOLDERS: &str = "process os env var vars local data secrets self this config cfg settings args opts options req request \
    import inputs params user form props state ctx response res";
/// People start a made-up secret with one of these, as in `my_secret_password`. A variable's name seldom starts so.
const BOASTS: [&str; 8] = ["my", "super", "top", "very", "test", "dev", "some", "s3"];
/// What a secret is called in the labels of an interface, in a few languages.
const SECRET_WORDS: &str = "password token secret key passwort kennwort passe contraseña senha wachtwoord";
const HOST_ENDINGS: &str = "com org net io dev app ai co sh cloud example test invalid internal local localhost";
const FILE_ENDINGS: &str =
    "pem key json txt p12 yml yaml env pub crt md html js ts py sh rs go toml xml conf jks svg png";
/// A value that starts with one of these and goes on is a command, as a script in `package.json` is.
const LAUNCHERS: &str = "node npm npx pnpm yarn bun deno tsx ts-node python python3 uv ruby php sh bash make cargo go docker \
    git curl wget rm sudo openssl aws gh kubectl";

pub(super) fn is_in_identifier(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_in_identifier)
}

/// Returns whether `value` can be a secret, when a name with this sign announces it.
pub(super) fn can_be_secret(value: &str, sign: Sign) -> bool {
    if !value.contains(char::is_alphanumeric) || is_code(value) {
        return false;
    }
    can_be_secret_data(value, sign)
}

/// Returns whether a value can be a secret, where the format of its file shows it to be data. It may look like code.
pub(super) fn can_be_secret_data(value: &str, sign: Sign) -> bool {
    let small = value.to_ascii_lowercase();
    let is_a_permission = value == "ALL" || (sign != Sign::Password && is_listed(PERMISSIONS, &small));
    if is_listed(PLAIN_VALUES, &small) || is_a_permission || !value.contains(char::is_alphanumeric) {
        return false;
    }
    if is_a_path(value) || is_an_address(&small) || is_a_version(value) || is_a_placeholder(value) {
        return false;
    }
    if is_a_type(value) || is_a_reference(value) || speaks_of_a_secret(&small) {
        return false;
    }
    if is_a_sentence(value) || value.split_once(' ').is_some_and(|(first, _)| is_listed(LAUNCHERS, first)) {
        return false;
    }
    match sign {
        Sign::Weak => looks_random(value),
        Sign::Strong => value.len() > 5 || value.bytes().any(|byte| !byte.is_ascii_digit()),
        Sign::Password => true,
    }
}

/// Returns whether a value looks generated rather than like a word.
pub(super) fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().skip(1).any(class);
    let is_mixed = (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic))
        || (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && !is_camel_case(value));
    let is_a_file = value.rsplit_once('.').is_some_and(|(_, ending)| (1..=4).contains(&ending.len()));
    !is_a_file
        && !is_an_algorithm(value)
        && !value.contains(' ')
        && ((value.len() >= 6 && is_mixed) || (value.len() >= 20 && !value.contains(['/', '_', '-'])))
}

/// Whether a word is one such as `Ed25519`, `AES-256-GCM` or `base64`, which often stands near a secret's name.
fn is_an_algorithm(value: &str) -> bool {
    const STARTS: &str =
        "ed x rsa rs hs es ps aes sha md base utf argon oauth pkcs pbkdf chacha blake secp tls hmac-sha uuid int";
    let Some(digits) = value.find(|c: char| c.is_ascii_digit()) else { return false };
    let rest = value[digits..].trim_start_matches(|c: char| c.is_ascii_digit());
    let start = value[..digits].trim_end_matches('-').to_ascii_lowercase();
    is_listed(STARTS, &start) && value.len() <= 14 && rest.len() <= 4
}

/// Whether each capital starts a word of at least three letters, as in `StripeApiKey`.
fn is_camel_case(value: &str) -> bool {
    let mut words = value.split(|c: char| c.is_ascii_uppercase()).skip(1);
    words.all(|word| word.len() >= 2 && word.bytes().all(|byte| byte.is_ascii_lowercase()))
}

/// Whether a value is a file, which holds the secret but is none.
fn is_a_path(value: &str) -> bool {
    // A key in base64 may start with a slash too.
    let is_absolute = value.starts_with('/') && !(value.len() >= 20 && looks_random(value));
    is_absolute
        || ["~/", "./", "../", "@"].iter().any(|start| value.starts_with(start))
        || value.rsplit_once('.').is_some_and(|(_, ending)| is_listed(FILE_ENDINGS, ending))
}

/// Whether a value in lower case is a URL or a host. The rules for URLs mask the secrets inside one.
fn is_an_address(value: &str) -> bool {
    if value.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_lowercase() || c == '+')) {
        return true;
    }
    let host = value.rsplit('@').next().unwrap_or(value).split([':', '/']).next().unwrap_or(value);
    let has_known_ending = host.rsplit_once('.').is_some_and(|(_, ending)| is_listed(HOST_ENDINGS, ending));
    let is_a_name = host.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'));
    (has_known_ending && is_a_name) || host.parse::<std::net::Ipv4Addr>().is_ok()
}

/// Whether a value is a package's version, such as `^9.0.2` or `v1.2.0-beta`, or ends in one as Maven's `jjwt-api:0.12.5` does.
fn is_a_version(value: &str) -> bool {
    let value = value.rsplit(':').next().unwrap_or(value);
    let numbers = value.trim_start_matches(['^', '~', '>', '<', '=', 'v', ' ']).split(['-', '+', ',', ' ']).next();
    let is_a_number = |part: &str| matches!(part, "x" | "*") || part.parse::<u16>().is_ok();
    let is_a_range = value.starts_with(['^', '~', '>', '<']);
    numbers.is_some_and(|numbers| (is_a_range || numbers.contains('.')) && numbers.split('.').all(is_a_number))
}

/// Whether a value stands for one that is filled in later: `<token>`, `{{ token }}`, `%TOKEN%` or `your-token-here`.
fn is_a_placeholder(value: &str) -> bool {
    let name_between = |open: &str, close: &str| {
        let inside = value.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || "_-. ".contains(c)))
    };
    let small = value.to_ascii_lowercase();
    [("<", ">"), ("%", "%"), ("{", "}"), ("$env:", ""), ("[", "]")]
        .iter()
        .any(|(open, close)| name_between(open, close))
        || value.strip_prefix('$').is_some_and(|name| is_identifier(name) && !looks_random(name))
        || value.starts_with("{{")
        || (value.contains("{{") && value.ends_with("}}"))
        || small.starts_with("your_")
        || small.starts_with("your-")
        || (small.len() > 2 && small.chars().all(|c| c == 'x'))
}

fn is_a_type(value: &str) -> bool {
    let name = value.trim_start_matches(['&', '?']).split(['<', '[', '?', '!']).next().unwrap_or(value);
    if !name.chars().all(|c| c.is_ascii_alphabetic()) {
        return false;
    }
    is_listed(TYPES, &name.to_ascii_lowercase()) || TYPE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a value says where the secret is kept: `process.env.TOKEN`, `settings.db_password` or `DB_PASSWORD`.
fn is_a_reference(value: &str) -> bool {
    let path = value.split(['[', '!']).next().unwrap_or(value).trim_start_matches('.');
    if let Some((holder, _)) = path.split_once('.') {
        let last = path.rsplit('.').next().unwrap_or(path);
        return path.split('.').all(is_identifier) && (is_listed(HOLDERS, holder) || sign_of(last).is_some());
    }
    let is_a_constant = path.contains('_') && path.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    let is_a_header = path.starts_with("X-") && path.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    (is_a_constant || is_a_header) && sign_of(path).is_some() && !is_boastful(path)
}

fn is_boastful(value: &str) -> bool {
    BOASTS.iter().any(|start| crate::text::strip_prefix_ci(value, start).is_some())
}

/// Whether a value in lower case is a sentence about a secret, such as "enter your password".
fn speaks_of_a_secret(value: &str) -> bool {
    let mut words = value.split(|c: char| !c.is_alphabetic());
    value.contains(' ') && !is_boastful(value) && words.any(|word| is_listed(SECRET_WORDS, word))
}

/// Whether a value is a message for people, as in a file of translations: words that start with a capital and end with a stop.
fn is_a_sentence(value: &str) -> bool {
    let has_only_words = value.chars().all(|c| c.is_alphabetic() || " ,.?!:'’-…".contains(c));
    has_only_words
        && value.contains(' ')
        && value.starts_with(char::is_uppercase)
        && value.ends_with(['.', '?', '!', ':', '…'])
}

/// Whether a value holds a call or a lookup, such as `os.system(command)`, `eval('…')` or `headers["token"]`.
fn is_code(value: &str) -> bool {
    value.match_indices(['(', '[']).any(|(at, _)| {
        let before = &value[..at];
        let callee = &before[before.trim_end_matches(|c| is_in_identifier(c) || c == '.').len()..];
        let takes_text = value[at + 1..].starts_with(['"', '\'', ')']);
        callee.len() > 1 && callee.split('.').all(is_identifier) && (takes_text || callee.contains('.'))
    })
}

/// Returns whether `value`, which stands after `name` with no quotes, only names a variable, a type or a stored secret.
///
/// `token=accessToken` passes a variable on, and `--secret=db-password` picks a secret from a store.
/// After a name in capitals, as in `TOKEN=…`, a value is always literal.
pub(super) fn only_names_a_secret(name: &str, value: &str) -> bool {
    // Docker's `--secret id=NAME,src=FILE` says where a secret comes from.
    if name == "--secret" && value.trim_end_matches('=').contains('=') {
        return true;
    }
    let is_a_name = value.chars().all(|c| c.is_ascii_alphabetic() || matches!(c, '_' | '-'));
    if !is_a_name || is_boastful(value) || !name.contains(|c: char| c.is_ascii_lowercase()) {
        return false;
    }
    if !value.contains('-') {
        return sign_of(value).is_some();
    }
    let last = value.rsplit('-').next().unwrap_or(value);
    name.trim_start_matches('-') == "secret" && (sign_of(last).is_some() || is_listed("secrets creds tls cert", last))
}

/// Returns whether a word that stands in source code with no quotes is more likely a secret than a variable.
pub(super) fn is_unlike_a_variable(value: &str) -> bool {
    let has_small_letter = value.contains(|c: char| c.is_ascii_lowercase());
    has_small_letter && value.contains(|c: char| c.is_ascii_digit()) && looks_random(value)
}

/// Returns whether a word is so plainly generated that a secret's name anywhere near it gives it away.
pub(super) fn is_plainly_generated(word: &str) -> bool {
    let has = |class: fn(&u8) -> bool| word.as_bytes().iter().any(class);
    let has_all_classes = has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    // A name in code has its digits at its end or few of them, as `OAuth2Client` and `sha256Hex` do.
    let numbers = word.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count();
    let is_a_name = word.chars().all(is_in_identifier) && numbers < 2;
    let is_a_setting = word.trim_end_matches('=').contains(['=', ':', '/', '.', ' ']);
    word.len() >= 8
        && !word.starts_with('-')
        && has_all_classes
        && !is_a_name
        && !is_a_setting
        && can_be_secret(word, Sign::Weak)
}
