//! Which requests are safe to suggest a rule for.

use crate::fleet::{Host, SHELL};

/// Programs that run whatever they are given, or that destroy. A rule for one would allow far more than was seen.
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

/// The host's setting that would allow a group of requests such as `Bash: npm test`, if one may be suggested.
pub(super) fn allow_rule(host: Host, request: &str) -> Option<String> {
    let rule = host.adapter()?.allow_rule;
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:@+ ".contains(c);
    let Some((SHELL, words)) = request.split_once(": ") else {
        return (request != SHELL && request.chars().all(is_plain)).then(|| rule(request, None))?;
    };
    let (path, second) = words.split_once(' ').unwrap_or((words, ""));
    let program = path.rsplit('/').next()?.to_lowercase();
    let program = program.strip_suffix(".exe").unwrap_or(&program);
    let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_unsafe = NEVER.contains(&program)
        || NEVER.contains(&unversioned)
        || NEVER_SECOND.contains(&second)
        || (second == "run" && RUNNERS.contains(&program))
        // `git -C` and `git` alone could go on with `push`.
        || (["git", "jj", "hg", "docker"].contains(&program) && (second.is_empty() || second.starts_with('-')));
    (!is_unsafe && words.chars().all(is_plain)).then(|| rule(SHELL, Some(words)))?
}
