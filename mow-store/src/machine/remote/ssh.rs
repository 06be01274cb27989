//! The options with which mow runs the person's `ssh`, so that it takes nothing from their own sessions.
//!
//! Their settings for a host are made for their own logins. Followed as they stand, they would have mow take a forwarded
//! port, hand over the SSH agent, or become the master of a shared connection, whose sessions all end when mow does.

use std::{path::Path, time::Duration};

use crate::program::quoted;

/// `ssh -G` only reads settings, unless one of those runs a command.
const SETTINGS_WITHIN: Duration = Duration::from_secs(2);
/// Jump hosts are followed to this depth, since settings can make a host its own jump host.
const MOST_HOPS: usize = 8;

/// ssh takes the first value that it gets for an option, and reads its command line before its files.
const ONLY_OWN_COMMAND: [&str; 6] = [
    "ControlMaster=no",
    "ClearAllForwardings=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "PermitLocalCommand=no",
    "RemoteCommand=none",
];
/// An OpenSSH before 8.7 refuses these, so each is given only where the settings have another value.
const NEWER_OPTIONS: [(&str, &str); 3] =
    [("sessiontype", "default"), ("stdinnull", "no"), ("forkafterauthentication", "no")];

/// What a connection is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A standing link, or the trial of one. It needs a connection of its own, since a shared one may be dead and not know it.
    Link,
    /// One question, which is quicker through a connection that the person has open.
    Question,
    /// The person's own terminal over there, in which ssh may ask for a password.
    Terminal,
}

impl Purpose {
    /// The options that hold for each jump host too.
    fn options(self) -> &'static [&'static str] {
        match self {
            Self::Link => &["BatchMode=yes", "ControlPath=none"],
            Self::Question => &["BatchMode=yes"],
            Self::Terminal => &[],
        }
    }
}

pub(super) fn is_ssh(program: &str) -> bool {
    Path::new(program).file_stem().is_some_and(|name| name == "ssh")
}

/// Returns the person's `command`, which runs `ssh`, with mow's options.
pub(super) fn command(command: &[&str], purpose: Purpose) -> Vec<String> {
    let mut words = with_options(command, purpose, MOST_HOPS);
    words.insert(1, if purpose == Purpose::Terminal { "-t" } else { "-T" }.to_owned());
    words
}

fn with_options(command: &[&str], purpose: Purpose, hops_left: usize) -> Vec<String> {
    let settings = Settings::of(command);
    let mut options: Vec<_> =
        ONLY_OWN_COMMAND.iter().chain(purpose.options()).map(|option| (*option).to_owned()).collect();
    for (name, wanted) in NEWER_OPTIONS {
        if settings.get(name).is_some_and(|value| value != wanted) {
            options.push(format!("{name}={wanted}"));
        }
    }
    let mut arguments = command[1..].to_vec();
    if let Some(proxy) = proxy_command(command, &settings, purpose, hops_left) {
        options.push(format!("ProxyCommand={proxy}"));
        // ssh refuses `-J` beside a proxy command.
        if let Some(place) = place_of_option(&arguments, "-J") {
            arguments.drain(place);
        }
    }
    let options = options.into_iter().flat_map(|option| ["-o".to_owned(), option]);
    [command[0].to_owned()].into_iter().chain(options).chain(arguments.into_iter().map(str::to_owned)).collect()
}

/// ssh reaches a jump host by starting another ssh, and passes none of its options on to that.
/// So where that one could share its connection, this gives the command for it, with mow's options.
fn proxy_command(command: &[&str], settings: &Settings, purpose: Purpose, hops_left: usize) -> Option<String> {
    if let Some(own) = settings.get("proxycommand") {
        let (program, arguments) = own.split_once(' ').filter(|(program, _)| is_ssh(program))?;
        let options: String = ONLY_OWN_COMMAND.iter().chain(purpose.options()).map(|it| format!(" -o {it}")).collect();
        return Some(format!("{program}{options} {arguments}"));
    }
    let hops = settings.get("proxyjump")?;
    let (earlier, last) = hops.rsplit_once(',').map_or((None, hops), |(earlier, last)| (Some(earlier), last));
    let address = format!("ssh://{}", last.trim_start_matches("ssh://"));
    let mut hop = vec![command[0]];
    hop.extend(place_of_option(command, "-F").map_or(&[][..], |place| &command[place]));
    hop.extend(earlier.into_iter().flat_map(|earlier| ["-J", earlier]));
    hop.push(&address);

    let words = with_options(&hop, purpose, hops_left.checked_sub(1)?);
    let has_proxy_of_its_own = words.iter().any(|word| word.starts_with("ProxyCommand="));
    if !has_proxy_of_its_own && Settings::of(&hop).get("controlpath").is_none() {
        return None;
    }
    // This ssh fills in each `%`, so those that are meant for a later one are doubled.
    let words: Vec<_> = words.iter().map(|word| quoted(word).replace('%', "%%")).collect();
    Some(format!("{} -W '[%h]:%p' {}", words[0], words[1..].join(" ")))
}

/// The words that give a short option and its value, as `-J host` or `-Jhost`.
fn place_of_option(words: &[&str], option: &str) -> Option<std::ops::Range<usize>> {
    let start = words.iter().position(|word| word.starts_with(option))?;
    let length = if words[start] == option { 2 } else { 1 };
    Some(start..words.len().min(start + length))
}

/// The settings that hold for a command, as `ssh -G` prints them. They are empty if it prints none.
struct Settings(String);

impl Settings {
    fn of(command: &[&str]) -> Self {
        let words = [&[command[0], "-G", "-o", "RemoteCommand=none"], &command[1..]].concat();
        let printed = crate::program::output_for(&mut super::detached::command(&words), "", SETTINGS_WITHIN);
        Self(printed.unwrap_or_default())
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))
    }
}
