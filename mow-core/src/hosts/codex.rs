//! Codex: hooks in Claude Code's shape, and a transcript that alone tells of a failure, an approver or an exit code.

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{
    Problem,
    fleet::{
        Answer, Ask, Call, Host, LOOP_FAILURES, Limit, Reply, Report, Role, SHELL, Seen, Signal, Status,
        internal::Usage,
    },
    hosts::{
        adapter::{Adapter, Approver, Finding, Folder, Hookup, Launch, Processes, Setup, Witnesses},
        obstacles::{Obstacle, Settings},
        payload::{self, Payload},
    },
    json::{Json, Nested, Number, Part, Text},
    text::stable_hash,
};

const EVENTS: &[&str] = &[
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "Interrupt",
    "SubagentStart",
    "SubagentStop",
    "SessionEnd",
];

pub(super) const ADAPTER: Adapter = Adapter {
    title: "Codex",
    setup: Setup {
        obstacles,
        ..Setup::new(
            Folder { in_home: ".codex", variable: "CODEX_HOME", in_variable: "" },
            "hooks.json",
            Hookup::Hooks { events: EVENTS, timeout: 3, has_comments: false },
            "Restart Codex, and trust the new hooks when it asks; until then they do not run",
            // This brought the event `PermissionRequest`.
            "0.122.0",
        )
    },
    report,
    process: Processes { finding: Finding::Ancestor, has_launcher: true, role },
    witnesses: Witnesses {
        transcript: Some(read_transcript),
        usage: Some(read_usage),
        approver: Some(Approver { mark: r#""turn_context""#, decides: names_an_approver }),
        yes_by_children: true,
        session_variable: Some("CODEX_THREAD_ID"),
        ..Witnesses::NONE
    },
    // Its rules match the start of a command.
    exact_rule: None,
};

/// Codex runs a hook only while `config.toml` holds the hash of it that the person trusted.
fn obstacles(settings: &Settings) -> Vec<Obstacle> {
    let (config_path, hooks_path) = (settings.in_folder("config.toml"), settings.in_folder("hooks.json"));
    let config: Json = toml::from_str(&settings.text(&config_path)).unwrap_or_default();
    if let Some(key) =
        ["hooks", "codex_hooks"].into_iter().find(|key| config.at(&["features", key]) == Some(&Json::Bool(false)))
    {
        return vec![Obstacle::setting(&format!("features.{key}"), "false", &config_path)];
    }
    let hooks = settings.json(&hooks_path);
    let mut untrusted = Vec::new();
    for event in EVENTS {
        let key_name = snake_case(event);
        for (group_index, group) in hooks.at(&["hooks", event]).map_or(&[][..], Json::items).iter().enumerate() {
            for (index, hook) in group.get("hooks").map_or(&[][..], Json::items).iter().enumerate() {
                let Some(command) = hook.str_at(&["command"]).filter(|command| command.contains("mow hook")) else {
                    continue;
                };
                let key = format!("{}:{key_name}:{group_index}:{index}", hooks_path.display());
                let state = config.at(&["hooks", "state", &key]).unwrap_or(&Json::Null);
                // The hash of a hook that the person has changed may cover more than is known here.
                let wanted = hook
                    .get("timeout")
                    .filter(|_| group.get("matcher").is_none())
                    .map(|timeout| trust_hash(&key_name, command, timeout));
                let is_trusted =
                    state.str_at(&["trusted_hash"]).is_some_and(|hash| wanted.is_none_or(|wanted| hash == wanted));
                if !is_trusted || state.get("enabled") == Some(&Json::Bool(false)) {
                    untrusted.push(*event);
                }
            }
        }
    }
    let which = match untrusted.len() {
        0 => return Vec::new(),
        count if count >= EVENTS.len() => "hooks".to_owned(),
        _ => format!("hook for {}", untrusted.join(", ")),
    };
    let problem = format!("hooks.state in {} does not trust mow's {which}", config_path.display());
    vec![Obstacle {
        is_next_step: true,
        ..Obstacle::new(problem, "start Codex and trust the hooks when it asks, or type /hooks in it")
    }]
}

fn snake_case(name: &str) -> String {
    let marked: String = name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c])).collect();
    marked.trim_start_matches('_').to_lowercase()
}

/// Codex hashes a hook as compact JSON with its keys in order.
fn trust_hash(event: &str, command: &str, timeout: &Json) -> String {
    let hook = Json::object([
        ("async", false.into()),
        ("command", command.into()),
        ("timeout", timeout.clone()),
        ("type", "command".into()),
    ]);
    let identity = Json::object([("event_name", event.into()), ("hooks", Json::Array(vec![hook]))]);
    let digits: String = Sha256::digest(identity.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

/// Terminal clients reach their daemon through a socket. An editor runs a server of its own, on a pipe.
fn role(launch: &Launch) -> Role {
    let is_on_a_socket = launch.arguments.iter().any(|word| word.contains("unix:") || word.contains("daemon"));
    if launch.has(&["app-server", "mcp-server"]) {
        if is_on_a_socket { Role::Daemon } else { Role::Server }
    } else if launch.has(&["exec"]) || launch.starts_with(&["e", "review"]) {
        Role::Headless
    } else {
        Role::Interactive
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stop {
    last_assistant_message: Text,
}

fn report(payload: &Payload) -> Result<Option<Report>, Problem> {
    let call = || call(payload);
    let signal = match (payload.event()?, &*payload.common.tool_name) {
        ("SessionStart", _) if &*payload.common.source == "compact" => return Ok(None),
        ("SessionStart", _) => Signal::Opened,
        ("UserPromptSubmit", _) => Signal::Prompted,
        ("PreToolUse", "request_user_input") => Signal::Asked(Ask::question(call())),
        ("PreToolUse", "request_user_input_async") => {
            Signal::Asked(Ask { outlasts_turn: true, ..Ask::question(call()) })
        }
        ("PreToolUse", _) => Signal::ToolStarted(call()),
        ("PermissionRequest", _) => Signal::Asked(Ask::permission(call())),
        ("PostToolUse", _) => payload.finished(call(), false),
        ("Stop", _) => Signal::TurnEnded(Reply::new(&payload.read::<Stop>().last_assistant_message), None),
        // No and Esc look the same.
        ("Interrupt", _) => Signal::Interrupted(Answer::Refused),
        ("SubagentStart", _) if payload.is_subagents() => Signal::SubagentStarted,
        ("SubagentStop", _) if payload.is_subagents() => Signal::SubagentEnded,
        ("SessionEnd", _) => Signal::Ended,
        _ => return Ok(None),
    };
    Ok(Some(payload.report(Host::Codex, signal)))
}

/// A patch is known by its files.
fn call(payload: &Payload) -> Call {
    const FILE_MARKS: [&str; 3] = ["*** Update File: ", "*** Add File: ", "*** Delete File: "];
    if &*payload.common.tool_name != "apply_patch" {
        return payload.call();
    }
    let patch = payload.common.tool_input.str_at(&["command"]).unwrap_or_default();
    let paths = patch.lines().filter_map(|line| FILE_MARKS.iter().find_map(|mark| line.strip_prefix(mark)));
    let files: Vec<_> = paths.map(|path| payload::inside(payload.cwd(), path.trim())).collect();
    let call = Call::new("Edit", Some(&files.join(", "))).with_id(payload.common.tool_use_id.get());
    Call { content_hash: Some(stable_hash(patch.as_bytes())), ..call }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TranscriptLine {
    timestamp: Text,
    payload: Nested<Record>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    #[serde(rename = "type")]
    kind: Text,
    /// Of `task_complete`.
    error: Nested<Failure>,
    /// Of `item_completed`.
    item: Nested<Item>,
    /// Of a `turn_context` line.
    approvals_reviewer: Text,
    /// Of `token_count`.
    rate_limits: Nested<RateLimits>,
    info: Nested<TokenInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TokenInfo {
    last_token_usage: Nested<Tokens>,
    model_context_window: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    total_tokens: Number,
}

impl TokenInfo {
    /// Codex leaves the tokens that its own instructions take out of the figure that it shows.
    fn context(&self) -> Option<crate::Percent> {
        const BASELINE: f64 = 12_000.0;
        crate::Percent::of_tokens(
            self.last_token_usage.total_tokens.0? - BASELINE,
            self.model_context_window.0? - BASELINE,
        )
    }
}

/// An account may have only one of the windows, in either place.
#[derive(Default, Deserialize)]
#[serde(default)]
struct RateLimits {
    primary: Nested<Window>,
    secondary: Nested<Window>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Window {
    used_percent: Number,
    window_minutes: Number,
    resets_at: Number,
}

impl Window {
    fn limit(&self) -> Option<Limit> {
        let name = match (self.window_minutes.0? / 60.0).round() as u64 {
            5 => "five_hour".to_owned(),
            168 => "seven_day".to_owned(),
            hours => format!("{hours}_hour"),
        };
        Limit::from_numbers(Host::Codex, &name, self.used_percent.0, self.resets_at.0)
    }
}

fn read_usage(tail: &str) -> Usage {
    let counts: Vec<TranscriptLine> = payload::last_lines(tail, &[r#""token_count""#]).take(4).collect();
    let limits_of = |line: &TranscriptLine| {
        let RateLimits { primary, secondary } = &*line.payload.rate_limits;
        Some([primary, secondary].into_iter().filter_map(|window| window.limit()).collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
    };
    Usage {
        context: counts.iter().find_map(|line| line.payload.info.context()),
        limits: counts.iter().find_map(limits_of).unwrap_or_default(),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Failure {
    message: Text,
    codex_error_info: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    kind: Text,
    /// The shell, its option, and the command.
    command: Part,
    exit_code: Number,
}

impl Item {
    fn failed_command(&self) -> Option<&str> {
        self.command.items().last()?.as_str().filter(|_| self.exit_code.0.is_some_and(|code| code != 0.0))
    }
}

fn names_an_approver(line: &str) -> bool {
    &*payload::read::<TranscriptLine>(line).payload.approvals_reviewer == "auto_review"
}

fn read_transcript(tail: &str) -> Option<Status> {
    let marks = [r#""task_complete""#, r#""task_started""#, r#""turn_aborted""#, r#""item_completed""#];
    let is_talk = |line: &TranscriptLine| matches!(&*line.payload.item.kind, "AgentMessage" | "Reasoning");
    let mut lines = payload::last_lines(tail, &marks).filter(|line| !is_talk(line)).peekable();

    // The times at which the latest command failed, the last first, for as long as nothing else came between.
    let command = lines.peek()?.payload.item.failed_command().map(str::to_owned);
    let mut failures = Vec::new();
    while let Some(line) =
        lines.next_if(|line| command.is_some() && line.payload.item.failed_command() == command.as_deref())
    {
        failures.extend(payload::time(&line.timestamp));
    }
    if let Some(became_a_loop) = failures.iter().rev().nth(LOOP_FAILURES - 1) {
        return Some(Status::of_transcript(
            Seen::Looping(Call::new(SHELL, command.as_deref()).describe()),
            *became_a_loop,
        ));
    }

    let line = lines.find(|line| matches!(&*line.payload.kind, "task_complete" | "task_started" | "turn_aborted"))?;
    let seen = match (&*line.payload.kind, line.payload.error.message.get()) {
        ("task_started", _) => Seen::Busy,
        (_, Some(error)) if &*line.payload.error.codex_error_info == "usage_limit_exceeded" => {
            Seen::Limited(payload::cause(error))
        }
        (_, Some(error)) => Seen::Failed(payload::cause(error)),
        (_, None) => Seen::Idle,
    };
    Some(Status::of_transcript(seen, payload::time(&line.timestamp)?))
}
