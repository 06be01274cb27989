//! The situations of a working day, replayed from payloads in the hosts' own shapes. Each expected value is written down
//! from what the person should see. Times are in milliseconds.

use std::{collections::BTreeMap, time::Duration};

use mow_core::{
    Fleet, Timestamp,
    alerts::Alerts,
    fleet::{Host, Process, Report, State, Status},
    intake::{Probe, StatusFile},
    sessions::Session,
};
use serde_json::{Value, json};

/// A board with a watcher that looks every 50 ms.
pub struct Day {
    host: Host,
    /// How the client was started, as a session stores that.
    origin: Value,
    process: Process,
    pub now: Timestamp,
    pub sessions: BTreeMap<String, Session>,
    files: Vec<Status>,
    commands: Vec<(Timestamp, String)>,
    alerts: Alerts,
    told: Vec<String>,
    waits: usize,
}

impl Day {
    pub fn new(host: Host) -> Self {
        let mut day = Self {
            host,
            origin: json!({"role": "interactive", "terminal": true}),
            process: Process::new(1, Some(1)),
            now: crate::at(0),
            sessions: BTreeMap::new(),
            files: Vec::new(),
            commands: Vec::new(),
            alerts: Alerts::new(),
            told: Vec::new(),
            waits: 0,
        };
        day.wait(50);
        day
    }

    fn started_as(mut self, role: &str) -> Self {
        self.origin["role"] = json!(role);
        self
    }

    pub fn report(&mut self, report: Report) -> &mut Self {
        let report = report.with_process(Some(self.process));
        let session = self.sessions.entry(report.id()).or_insert_with(|| Session::new(&report, self.now));
        // It is stored and read again, as between two hooks.
        let mut stored = json!(session);
        stored["origin"] = self.origin.clone();
        *session = serde_json::from_value(stored).unwrap();
        self.waits += session.apply(&report, self.now).len();
        self.wait(50)
    }

    /// Sends a hook's or a plugin's event, by default for the session `s`.
    pub fn send(&mut self, event: &str, more: Value) -> &mut Self {
        let mut payload = json!({"hook_event_name": event, "type": event});
        payload[if self.host == Host::Copilot { "sessionId" } else { "session_id" }] = json!("s");
        payload.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.report(self.host.report(&payload.to_string()).unwrap().unwrap())
    }

    pub fn tool(&mut self, event: &str, command: &str) -> &mut Self {
        self.send(event, json!({"tool_name": "Bash", "tool_input": {"command": command}}))
    }

    pub fn stop(&mut self, reply: &str) -> &mut Self {
        self.send("Stop", json!({"last_assistant_message": reply}))
    }

    fn bus(&mut self, event: &str, properties: Value) -> &mut Self {
        self.send(event, json!({"properties": properties}))
    }

    fn busy(&mut self) -> &mut Self {
        self.bus("session.status", json!({"status": {"type": "busy"}}))
    }

    fn status(&mut self, status: &str) -> &mut Self {
        let file = json!({"pid": 1, "sessionId": "s", "status": status, "waitingFor": "permission prompt", "statusUpdatedAt": self.now.as_millisecond()});
        let file = StatusFile::parse(&file.to_string()).unwrap();
        self.sessions.entry(file.report().id()).or_insert_with(|| Session::new(file.report(), self.now));
        self.files = Vec::from_iter(file.status().cloned());
        self.wait(50)
    }

    fn transcript(&mut self, lines: &[Value]) -> &mut Self {
        let with_time = |line: &Value| {
            let mut line = line.clone();
            line["timestamp"] = json!(self.now.to_string());
            format!("{line}\n")
        };
        self.files = Vec::from_iter(self.host.read_status(&lines.iter().map(with_time).collect::<String>()));
        self.wait(50)
    }

    fn transcript_beside(&mut self, status_file: Vec<Status>, line: &Value) -> &mut Self {
        let mut line = line.clone();
        line["timestamp"] = json!(self.now.to_string());
        self.files = status_file.into_iter().chain(self.host.read_status(&line.to_string())).collect();
        self.wait(50)
    }

    pub fn fleet(&self) -> Fleet {
        let probe = self.files.iter().fold(Probe::new(), |probe, file| probe.with_status(Some(file.clone())));
        let probe = probe.with_commands(self.commands.clone());
        Fleet::of_sessions(
            self.sessions.values().filter_map(|session| session.resolve(&probe, None, self.now)),
            self.now,
        )
    }

    pub fn wait(&mut self, milliseconds: u64) -> &mut Self {
        let step = if milliseconds > 60_000 { 60_000 } else { 50 };
        for _ in 0..milliseconds / step {
            self.now += Duration::from_millis(step);
            let alerts = self.alerts.of_fleet(&self.fleet());
            self.told.extend(alerts.iter().map(|alert| format!("{}: {}", alert.state(), alert.detail())));
        }
        self
    }

    /// Checks the rows now, and the alerts since the last check.
    #[track_caller]
    pub fn shows(&mut self, rows: &[&str], alerts: &[&str]) -> &mut Self {
        let row = |agent: &mow_core::fleet::Agent| match agent.reason() {
            Some(reason) => format!("{}, {reason}: {}", agent.state(), agent.detail()),
            None => format!("{}: {}", agent.state(), agent.detail()),
        };
        assert_eq!(self.fleet().agents().iter().map(row).collect::<Vec<_>>(), rows, "the rows");
        assert_eq!(std::mem::take(&mut self.told), alerts, "the alerts");
        self
    }
}

const NONE: Value = Value::Null;

#[test]
fn a_real_prompt_is_listed_at_once_and_alerts_within_half_a_second() {
    let mut day = Day::new(Host::Claude);
    day.tool("PreToolUse", "make").tool("PermissionRequest", "make").shows(&["waiting: Bash: make"], &[]);
    day.wait(400).shows(&["waiting: Bash: make"], &["waiting: Bash: make"]);
    assert_eq!(day.tool("PostToolUse", "make").waits, 1);
}

#[test]
fn a_command_that_the_persons_own_hook_allows_is_no_alert_and_no_wait() {
    let mut day = Day::new(Host::Claude);
    day.tool("PreToolUse", "make").tool("PermissionRequest", "make").status("waiting").status("busy").wait(5000);
    day.shows(&["working: Bash: make"], &[]);
    day.send("PostToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "make"}, "duration_ms": 5000}));
    assert_eq!(day.waits, 0);
}

#[test]
fn clearing_is_no_alert_with_hooks_or_without() {
    let mut day = Day::new(Host::Claude);
    day.status("busy").status("idle").wait(1000).shows(&["idle: "], &[]);
    day.status("busy").status("waiting").wait(2000).status("busy").status("idle").wait(1000);
    day.shows(&["idle: "], &["waiting: Permission prompt", "idle: "]);
    day.status("busy")
        .send("SessionStart", json!({"source": "clear"}))
        .status("idle")
        .wait(1000)
        .shows(&["idle: "], &[]);
}

#[test]
fn a_stop_hook_that_sends_the_model_back_gives_one_alert() {
    let mut day = Day::new(Host::Claude);
    day.status("busy")
        .send("UserPromptSubmit", NONE)
        .stop("First.")
        .wait(2500)
        .shows(&["working: Ending its turn"], &[]);
    day.stop("Second.").status("idle").wait(1000).shows(&["idle: Second."], &["idle: Second."]);
}

#[test]
fn a_queued_prompt_gives_one_alert_at_the_real_end() {
    let mut day = Day::new(Host::Claude);
    day.status("busy")
        .send("UserPromptSubmit", NONE)
        .send("UserPromptSubmit", NONE)
        .stop("One.")
        .status("idle")
        .status("busy");
    day.wait(2000).stop("Two.").status("idle").wait(1000).shows(&["idle: Two."], &["idle: Two."]);
    let mut day = Day::new(Host::Codex);
    day.stop("One.").wait(100).send("UserPromptSubmit", NONE).wait(2000).stop("Two.").wait(1000);
    day.shows(&["idle: Two."], &["idle: Two."]);
}

#[test]
fn a_headless_run_never_waits_and_its_success_is_no_alert() {
    let mut day = Day::new(Host::Claude).started_as("headless");
    day.tool("PreToolUse", "make").tool("PermissionRequest", "make").wait(1000).shows(&["working: Bash: make"], &[]);
    day.stop("No.").wait(1000).send("SessionEnd", json!({"reason": "other"})).shows(&[], &[]);
    assert_eq!(day.waits, 0);
}

#[test]
fn a_headless_runs_failure_outlasts_its_session_in_either_order_and_alerts_once() {
    let failure = || json!({"last_assistant_message": "API Error: 400"});
    let mut day = Day::new(Host::Claude).started_as("headless");
    day.send("UserPromptSubmit", NONE).send("StopFailure", failure()).send("SessionEnd", NONE).wait(1000);
    day.shows(&["failed: API Error: 400"], &["failed: API Error: 400"]).wait(24 * 3_600_000).shows(&[], &[]);

    let mut day = Day::new(Host::Claude).started_as("headless");
    day.send("UserPromptSubmit", NONE).send("SessionEnd", NONE).send("StopFailure", failure()).wait(1000);
    day.shows(&["failed: API Error: 400"], &["failed: The run ended before its turn did"]);
    day.report(Report::dismissed(Host::Claude, "s")).shows(&[], &[]);
}

#[test]
fn a_headless_run_that_ends_while_it_retries_failed_of_that_error() {
    let error = json!({"errorContext": "model_call", "error": {"message": "400 Bad request"}});
    let mut day = Day::new(Host::Copilot).started_as("headless");
    day.send("", json!({"prompt": "Go"})).send("", error).send("", json!({"reason": "error"})).wait(1000);
    day.shows(&["failed: 400 Bad request"], &["failed: 400 Bad request"]);
}

#[test]
fn a_failure_that_the_person_cleared_is_gone() {
    let mut day = Day::new(Host::Claude);
    day.send("StopFailure", json!({"error": "500"}))
        .send("SessionEnd", json!({"reason": "clear"}))
        .shows(&[], &["failed: 500"]);
}

#[test]
fn a_run_below_an_agent_is_its_subagent() {
    let mut day = Day::new(Host::Claude);
    day.stop("Started it.").wait(1000).shows(&["idle: Started it."], &["idle: Started it."]);
    day.origin = json!({"role": "headless", "terminal": false, "parent": day.process});
    (day.host, day.process) = (Host::Codex, Process::new(2, Some(2)));
    day.tool("PreToolUse", "ls").shows(&["working: Bash: ls (codex)"], &[]);
    day.send("SessionEnd", NONE).wait(1000).shows(&["idle: Started it."], &[]);
}

#[test]
fn a_new_session_takes_the_row_unless_the_old_one_still_waits() {
    let mut day = Day::new(Host::Codex);
    day.stop("Old.").wait(1000).send("SessionStart", json!({"session_id": "t"})).shows(&["idle: "], &["idle: Old."]);
    day.send("PermissionRequest", json!({"session_id": "t", "tool_name": "Read"}))
        .send("SessionStart", json!({"session_id": "u"}));
    day.wait(1000).shows(&["waiting: Read", "idle: "], &["waiting: Read"]);
    day.send("Stop", json!({"session_id": "t", "last_assistant_message": "Late."})).wait(1000);
    day.shows(&["idle: Late.", "idle: "], &["idle: Late."]);
}

#[test]
fn opencode_that_approves_by_itself_only_works() {
    let mut day = Day::new(Host::OpenCode).started_as("self_approving");
    day.busy().bus("permission.asked", json!({"id": "p", "permission": "bash", "metadata": {"command": "ls"}}));
    day.shows(&["working: Bash: ls"], &[])
        .bus("permission.replied", json!({"requestID": "p", "reply": "once"}))
        .wait(3000);
    assert_eq!(day.shows(&["working: "], &[]).waits, 0);
}

#[test]
fn a_child_session_after_opencodes_turn_is_no_second_alert() {
    let mut day = Day::new(Host::OpenCode);
    day.busy().send("session.idle", json!({"last_text": "Done."})).wait(1000).shows(&["idle: Done."], &["idle: Done."]);
    for event in ["session.created", "session.idle", "session.deleted"] {
        day.send(event, json!({"agent_id": "child"})).wait(1000);
    }
    day.wait(3000).shows(&["idle: Done."], &[]);
}

#[test]
fn retries_show_their_cause_and_esc_ends_them_with_no_alert() {
    let mut day = Day::new(Host::OpenCode);
    day.busy().bus("session.status", json!({"status": {"type": "retry", "message": "Too many requests"}}));
    day.shows(&["working, retrying: Too many requests"], &[]);
    day.send("session.idle", json!({"last_text": "the prompt"})).wait(1000).shows(&["idle: "], &[]);

    let attempt = json!({"type": "api-request", "querySource": "repl_main_thread"});
    let mut day = Day::new(Host::Claude);
    day.send("UserPromptSubmit", NONE)
        .transcript(&[json!({"type": "user"}), attempt.clone()])
        .shows(&["working: "], &[]);
    day.transcript(&[attempt.clone(), attempt]).shows(&["working, retrying: The API did not answer, attempt 2"], &[]);
    day.transcript(&[json!({"type": "system", "subtype": "api_error", "error": {"status": 429}})]);
    day.shows(&["working, retrying: API error 429"], &[]);
}

#[test]
fn an_overflow_is_work_if_opencode_compacts_and_a_failure_if_it_stops() {
    let overflow = || json!({"error": {"name": "ContextOverflowError", "data": {"message": "Too long"}}});
    let mut day = Day::new(Host::OpenCode);
    day.busy().bus("session.error", overflow()).wait(1000).shows(&["working: Compacting its context"], &[]);
    day.busy()
        .bus("session.error", overflow())
        .send("session.idle", NONE)
        .shows(&["failed: Too long"], &["failed: Too long"]);
}

#[test]
fn pi_works_while_it_compacts() {
    let mut day = Day::new(Host::Pi);
    day.send("session_start", NONE)
        .send("session_before_compact", NONE)
        .shows(&["working: Compacting its context"], &[]);
    let compacted = "idle: The context is compacted";
    day.send("session_compact", NONE).wait(1000).shows(&[compacted], &[compacted]);
}

#[test]
fn a_closing_question_is_the_detail() {
    let question = "idle, question: Which store?";
    Day::new(Host::Claude)
        .stop("Done.\n\nWhich store?\n- A\n- B")
        .wait(500)
        .shows(&[question], &["idle: Done. Which store? A B"]);
}

#[test]
fn a_loop_alerts_once_and_any_other_call_ends_it() {
    let mut day = Day::new(Host::Claude);
    for _ in 0..7 {
        day.tool("PreToolUse", "make").tool("PostToolUseFailure", "make");
    }
    day.shows(&["stalled, looping: Bash: make"], &["stalled: Bash: make"]);
    day.tool("PreToolUse", "ls").shows(&["working: Bash: ls"], &[]);
}

#[test]
fn different_edits_of_one_file_that_fail_are_no_loop() {
    let mut day = Day::new(Host::Claude);
    for text in 0..7 {
        day.send(
            "PostToolUseFailure",
            json!({"tool_name": "Edit", "tool_input": {"file_path": "a", "old_string": text}}),
        );
    }
    day.shows(&["working: Edit: a"], &[]);
}

#[test]
fn gemini_that_fails_after_it_has_spoken_has_failed() {
    let mut day = Day::new(Host::Gemini);
    day.send("BeforeAgent", NONE).send("AfterAgent", json!({"prompt_response": "Let me look."}));
    day.transcript(&[json!({"type": "error", "content": "[API Error: 500]"})]).wait(1000);
    day.shows(&["failed: [API Error: 500]"], &["failed: [API Error: 500]"]);
}

#[test]
fn a_command_that_codex_runs_was_allowed() {
    let mut day = Day::new(Host::Codex);
    day.tool("PermissionRequest", "make all")
        .wait(1000)
        .shows(&["waiting: Bash: make all"], &["waiting: Bash: make all"]);
    day.commands.push((day.now, "make all".to_owned()));
    day.shows(&["working: Bash: make all"], &[]);
}

#[test]
fn a_dialog_that_opens_while_an_approved_command_runs_is_one_new_request() {
    for kind in ["permission_prompt", "elicitation_dialog"] {
        let mut day = Day::new(Host::Claude);
        day.tool("PermissionRequest", "make").status("waiting").wait(3000).status("busy").wait(3000);
        day.shows(&["working: Bash: make"], &["waiting: Bash: make"]).status("waiting").wait(6000);
        day.send("Notification", json!({"notification_type": kind, "message": "May it?"})).wait(1000);
        day.shows(&["waiting: May it?"], &["waiting: Permission prompt"]);
    }
}

#[test]
fn a_scripts_failure_is_new_with_other_text_or_an_hour_later() {
    let fails = |text| Report::custom("backup", State::Failed).with_detail(text);
    let mut day = Day::new(Host::Custom);
    day.report(fails("Disk")).wait(5000).report(fails("Disk")).shows(&["failed: Disk"], &["failed: Disk"]);
    day.report(fails("Net")).shows(&["failed: Net"], &["failed: Net"]);
    day.wait(25 * 3_600_000).report(fails("Net")).shows(&["failed: Net"], &["failed: Net"]);
}

#[test]
fn subagents_past_the_cap_still_count() {
    let mut day = Day::new(Host::Claude);
    let tasks: Vec<_> =
        (0..70).map(|id| json!({"id": id.to_string(), "type": "subagent", "status": "running"})).collect();
    for id in 0..70 {
        day.send("SubagentStart", json!({"agent_id": id.to_string()}));
    }
    day.send("Stop", json!({"last_assistant_message": "Launched.", "background_tasks": tasks}));
    for id in 0..70 {
        day.wait(if id == 64 { 5000 } else { 0 }).send("SubagentStop", json!({"agent_id": id.to_string()}));
        assert_eq!((day.fleet().count(State::Working), day.told.len()), (1, 0), "{id}");
    }
    day.wait(2000).shows(&["idle: Launched."], &["idle: Launched."]);
}

#[test]
fn a_failure_that_the_transcript_shows_just_before_its_hook_alerts_once() {
    let mut day = Day::new(Host::Claude);
    day.send("UserPromptSubmit", NONE).status("busy");
    let status_file = day.files.clone();
    let message = json!({"content": [{"text": "API Error: 400"}]});
    day.transcript_beside(status_file, &json!({"type": "assistant", "isApiErrorMessage": true, "message": message}))
        .wait(200);
    day.send("StopFailure", json!({"error": "API Error: 400"})).wait(2000);
    day.shows(&["failed: API Error: 400"], &["failed: API Error: 400"]);
}
