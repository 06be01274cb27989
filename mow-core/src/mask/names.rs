//! Which names announce a secret.

/// How surely a name announces a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// As `key` or `auth`, which name much else. The value must look like a secret too.
    Weak,
    /// As `token` or `API_KEY`.
    Strong,
    /// As `password`, whose value may be any word or number.
    Password,
}

const PASSWORDS: &[&str] =
    &["password", "passwd", "passphrase", "storepass", "keypass", "requirepass", "dbpass", "masterauth"];
const STRONG_ENDINGS: &[&str] = &[
    "token",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "accountkey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "licensekey",
    "authkey",
    "appkey",
    "sharedkey",
];
/// These are strong as the last word of a longer name, and weak alone.
const LAST_WORDS: &[&str] =
    &["key", "pass", "pwd", "pw", "pat", "auth", "credential", "credentials", "sig", "signature", "salt", "psk"];
/// A key after one of these words opens nothing.
const HARMLESS_KEYS: &str = "sort primary foreign partition cache public pub tmp temp row object idempotency host storage query \
    translation i18n map group routing shard range lookup index hot project s3 message event field column unique";
/// A token after one of these words is a language model's or a parser's.
const HARMLESS_TOKENS: &str = "max eos bos pad unk sep cls mask current next prev stop start end";

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Returns a quick look at whether [`sign_of`] may find anything in `name`. It is never wrong when it says no.
pub(super) fn may_announce(name: &str) -> bool {
    // Each of the words above ends in one of these pairs of letters.
    const ENDINGS: &str = "rd wd se ss en et ey pw at th al ls ig re li on ue od ev ex lt sk ta in ve";
    let letters = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).as_bytes();
    let Some(end) = letters.last_chunk::<2>().map(|end| end.map(|byte| byte.to_ascii_lowercase())) else {
        return false;
    };
    let is_a_candidate = ENDINGS.as_bytes().chunks(3).any(|ending| ending[..2] == end) || name.contains("64");
    is_a_candidate && sign_of(name).is_some()
}

/// Returns how surely `name` announces a secret, if it may at all.
pub(super) fn sign_of(name: &str) -> Option<Sign> {
    if name.len() < 2 || name.len() > 100 {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let mut words = name.rsplit(['_', '-', '.']).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    let (last, before) = (words.next()?, words.next());
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
    match before {
        // Such an option names what is acted on.
        _ if ["--delete-", "--remove-", "--revoke-", "--export-", "--list-"]
            .iter()
            .any(|verb| name.starts_with(verb)) =>
        {
            None
        }
        _ if names_a_stored_secret(&name) => None,
        Some("no" | "ask" | "with" | "without" | "use") => None,
        // In `sudoers`, `NOPASSWD:` gives a permission.
        _ if last.starts_with("nopass") => None,
        Some(before) if last == "token" && is_listed(HARMLESS_TOKENS, before) => None,
        _ if ends_in(PASSWORDS) || last == "rediscli" => Some(Sign::Password),
        _ if ends_in(STRONG_ENDINGS) || last == "authorization" || last == "sshpass" => Some(Sign::Strong),
        Some(before) if last == "key" && is_listed(HARMLESS_KEYS, before) => None,
        Some(_) if LAST_WORDS.contains(&last) => Some(Sign::Strong),
        // `PWD` is the current folder, whose value is a path and so stays.
        None if last == "pwd" || last == "psk" => Some(Sign::Strong),
        None if LAST_WORDS.contains(&last) => Some(Sign::Weak),
        // As `SECRET_KEY_BASE` or `PASSWORD_PROD`, and unlike `SECRET_NAME`.
        Some("secret" | "password" | "token" | "key")
            if matches!(last, "base" | "value" | "prod" | "dev" | "b64" | "hex" | "data" | "plain" | "live") =>
        {
            Some(Sign::Strong)
        }
        _ => None,
    }
}

/// Whether a setting in lower case takes the name of a secret that is stored elsewhere, as Helm's `existingSecret` does.
fn names_a_stored_secret(name: &str) -> bool {
    const MARKS: [&str; 6] = ["existing", "pullsecret", "tlssecret", "secretref", "secretkeyref", "fromsecret"];
    if !name.contains("secret") {
        return false;
    }
    let letters = name.replace(['_', '-', '.'], "");
    MARKS.iter().any(|mark| letters.contains(mark))
}

pub(super) fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
