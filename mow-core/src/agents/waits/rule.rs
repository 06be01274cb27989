//! Which commands are safe to suggest a rule for: only those that are known to read, build, lint or test.

use crate::agents::fleet::Host;

/// What may follow the words that name a command.
#[derive(Clone, Copy)]
enum Arguments {
    /// No argument makes it change anything.
    Any,
    /// Paths, names and patterns, and the options in [`OPTIONS`].
    Operands,
    /// The options in [`OPTIONS`] alone. An operand would create or change something, as in `git branch NAME`.
    Options,
    /// One or more of the project's tasks, each named by [`TASK_WORDS`], and the options in [`OPTIONS`].
    Tasks,
}

/// The starts of the known commands, apart by commas.
const COMMANDS: &[(Arguments, &str)] = &[
    (Arguments::Any, "ls, cat, head, tail, wc, pwd, grep, stat, du, df, diff, cmp, which, whoami, uname, ps, realpath"),
    (Arguments::Operands, "rg, tree, jq, git status, git diff, git log, git show, git blame, git grep, git ls-files"),
    (Arguments::Operands, "git rev-parse, git describe, git shortlog, git stash list, git worktree list"),
    (Arguments::Options, "git branch, git tag, git remote"),
    (
        Arguments::Operands,
        "gh pr view, gh pr list, gh pr diff, gh pr checks, gh issue view, gh issue list, gh run view, gh run list",
    ),
    (Arguments::Operands, "docker ps, docker images, docker logs, docker compose ps, docker compose logs"),
    (Arguments::Operands, "kubectl get, kubectl describe, kubectl logs, terraform validate, helm lint"),
    (
        Arguments::Operands,
        "cargo build, cargo check, cargo clippy, cargo test, cargo nextest run, cargo bench, cargo doc, cargo tree",
    ),
    (Arguments::Operands, "cargo fmt, cargo metadata, go build, go test, go vet, go list, golangci-lint run"),
    (
        Arguments::Operands,
        "npm test, npm ls, pnpm test, yarn test, bun test, deno test, deno lint, deno check, node --test",
    ),
    (Arguments::Operands, "tsc, eslint, jest, vitest, prettier --check, biome check, playwright test"),
    (
        Arguments::Operands,
        "pytest, mypy, pyright, flake8, pylint, ruff check, black --check, rspec, rubocop, phpunit, shellcheck",
    ),
    (
        Arguments::Operands,
        "dotnet build, dotnet test, swift build, swift test, mix compile, mix test, bazel build, bazel test, ctest",
    ),
    (
        Arguments::Tasks,
        "npm run, pnpm run, yarn run, bun run, deno task, pnpm, yarn, make, just, mvn, ./mvnw, gradle, ./gradlew",
    ),
];

/// Words that run a project's own copy of a tool, and the tools that they may run.
const LAUNCHERS: &[(&str, &str)] = &[
    ("npx, pnpm exec, bunx", "tsc eslint jest vitest prettier playwright"),
    ("uv run, poetry run, python -m, python3 -m", "pytest mypy pyright flake8 pylint ruff black"),
    ("bundle exec", "rspec rubocop"),
];

/// Options that only choose what is read, built or tested, or how the result is shown.
const OPTIONS: &str = "-- -A -D -a -e -j -k -l -n -p -q -s -v -vv -w -x -count -race -run -short \
    --all --all-features --all-targets --bin --cached --check --ci --color --coverage --decorate --doc --exact --exclude --features \
    --filter --format --glob --graph --ignored --jobs --json --lib --limit --list --locked --max-warnings --name-only --name-status \
    --namespace --no-default-features --no-deps --no-fail-fast --no-run --nocapture --noEmit --offline --oneline --package \
    --porcelain --project --quiet --release --run --runInBand --short --show-current --silent --since --staged --stat --tail \
    --target --tb --test --tests --type --verbose --workspace";

/// Each word of a task's name must be one of these, so `test:unit` is known and `test:reset-db` is not.
const TASK_WORDS: &str = "all build check checks clippy compile coverage docs e2e integration lint test tests type typecheck types unit verify vet";

/// Returns the host's setting that allows exactly this command and nothing else, if one may be suggested.
pub(super) fn allow_rule(host: Host, command: &str) -> Option<String> {
    // The record is a file that anything may have written to.
    let is_plain = command.chars().all(|c| c.is_alphanumeric() || "-_./:@+=, ".contains(c));
    if !is_plain || !is_known_to_be_harmless(command) {
        return None;
    }
    host.adapter()?.rule_to_allow(command)
}

fn is_known_to_be_harmless(command: &str) -> bool {
    let command = without_namespace(without_launcher(command));
    COMMANDS.iter().any(|(allowed, starts)| {
        starts.split(", ").filter_map(|start| after(&command, start)).any(|arguments| allowed.admits(arguments))
    })
}

/// The words of `command` that follow the words of `start`, if it starts with those.
fn after<'a>(command: &'a str, start: &str) -> Option<&'a str> {
    let rest = command.strip_prefix(start)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }
}

fn without_launcher(command: &str) -> &str {
    for (launchers, tools) in LAUNCHERS {
        let launched = launchers.split(", ").find_map(|launcher| after(command, launcher));
        if let Some(launched) = launched.filter(|launched| tools.split(' ').any(|tool| after(launched, tool).is_some()))
        {
            return launched;
        }
    }
    command
}

/// kubectl takes its namespace before its subcommand too.
fn without_namespace(command: &str) -> String {
    match after(command, "kubectl -n").and_then(|rest| rest.split_once(' ')) {
        Some((_namespace, rest)) => format!("kubectl {rest}"),
        None => command.to_owned(),
    }
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// A known option, perhaps with a value or a count, as in `--tb=short`, `-j4` or `-20`.
fn is_a_known_option(word: &str) -> bool {
    let name = word.split_once('=').map_or(word, |(name, _)| name);
    let without_count = name.trim_end_matches(|c: char| c.is_ascii_digit());
    without_count == "-" || is_listed(OPTIONS, without_count)
}

impl Arguments {
    fn admits(self, arguments: &str) -> bool {
        let (options, operands): (Vec<_>, Vec<_>) =
            arguments.split_whitespace().partition(|word| word.starts_with('-'));
        let has_known_options = options.iter().all(|option| is_a_known_option(option));
        let is_a_known_task = |task: &&str| task.split([':', '-', '_']).all(|word| is_listed(TASK_WORDS, word));
        match self {
            Self::Any => true,
            Self::Operands => has_known_options,
            Self::Options => has_known_options && operands.is_empty(),
            // With no task named, a runner does whatever its first one does.
            Self::Tasks => has_known_options && !operands.is_empty() && operands.iter().all(is_a_known_task),
        }
    }
}
