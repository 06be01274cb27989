//! Which requests are safe to suggest a rule for.

use crate::fleet::Host;

/// Programs that run whatever they are given, or that destroy. The same words may do something else next time.
const NEVER: &[&str] = &[
    "sh",
    "bash",
    "zsh",
    "dash",
    "ksh",
    "csh",
    "tcsh",
    "fish",
    "pwsh",
    "powershell",
    "cmd",
    "busybox",
    "python",
    "pypy",
    "node",
    "nodejs",
    "deno",
    "bun",
    "tsx",
    "ts-node",
    "ruby",
    "perl",
    "php",
    "lua",
    "luajit",
    "java",
    "rscript",
    "julia",
    "tclsh",
    "osascript",
    "awk",
    "gawk",
    "sed",
    "find",
    "eval",
    "exec",
    "source",
    ".",
    "env",
    "xargs",
    "command",
    "nohup",
    "nice",
    "time",
    "timeout",
    "watch",
    "ssh",
    "npx",
    "pnpx",
    "bunx",
    "uvx",
    "sudo",
    "doas",
    "su",
    "rm",
    "rmdir",
    "shred",
    "dd",
];
/// Second words that do the same, or that send work away.
const NEVER_SECOND: &[&str] = &["push", "publish", "rm", "exec", "dlx", "x", "eval"];
/// Programs whose `run` takes any program, not a script of the project's.
const RUNNERS: &[&str] = &["uv", "poetry", "pipx", "pipenv", "conda", "docker", "podman", "go"];

/// The host's setting that allows exactly this command and nothing else, if one may be suggested.
pub(super) fn allow_rule(host: Host, command: &str) -> Option<String> {
    let rule = host.adapter()?.exact_rule?;
    let mut words = command.split(' ');
    let (path, second) = (words.next()?, words.next().unwrap_or_default());
    let program = path.rsplit('/').next()?.to_lowercase();
    let program = program.strip_suffix(".exe").unwrap_or(&program);
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_unsafe = NEVER.contains(&program)
        || NEVER.contains(&unversioned)
        || NEVER_SECOND.contains(&second)
        || (second == "run" && RUNNERS.contains(&program))
        || command.split(' ').any(|word| word == "push")
        // A variable before the program, or an option before the subcommand, hides what runs.
        || path.contains('=')
        || (["git", "jj", "hg", "docker"].contains(&program) && (second.is_empty() || second.starts_with('-')));
    // The record is a file that anything may have written to.
    let is_plain = command.chars().all(|c| c.is_alphanumeric() || "-_./:@+=, ".contains(c));
    (is_plain && !is_unsafe).then(|| rule(command))
}
