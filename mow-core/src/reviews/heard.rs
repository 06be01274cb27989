//! Verdicts and overturned findings in a subagent's last message.

use super::{
    Verdict,
    record::{OVERTURNED, VERDICT},
};
use crate::{
    json::{self, Json, Object},
    mask::mask,
    text::{first_chars, shorten, stable_hash, strip_prefix_ci},
};

const FINDING_CHARS: usize = 240;
const MOST_FINDINGS: usize = 100;

/// A subagent's last message, from a payload of Claude Code's hooks.
///
/// ```
/// use mow_core::reviews::LastWords;
///
/// let payload = r#"{"hook_event_name": "SubagentStop", "session_id": "s1", "agent_id": "a1",
///                   "agent_type": "squad:lead-review", "last_assistant_message": "**Final Verdict: REVISE**"}"#;
/// let (event, fields) = &LastWords::parse(payload).unwrap().records()[0];
/// assert_eq!((*event, fields["reviewer"].as_str(), fields["verdict"].as_str()), ("verdict", Some("lead"), Some("REVISE")));
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct LastWords {
    session: String,
    agent: String,
    reviewer: String,
    message: String,
}

impl LastWords {
    /// `None` for any payload but a subagent's end, or the result of one that ran in the foreground.
    pub fn parse(payload: &str) -> Option<Self> {
        // Nearly every payload is of another kind, and is not read twice.
        if !payload.contains("last_assistant_message")
            && !payload.contains("subagent_type")
            && !payload.contains("agentId")
        {
            return None;
        }
        let payload = json::excerpt(payload).ok()?;
        let text = |path: &[&str]| payload.str_at(path);
        let (agent, kind, message) = match (text(&["hook_event_name"])?, text(&["tool_name"])) {
            ("SubagentStop", _) => (text(&["agent_id"]), text(&["agent_type"]), text(&["last_assistant_message"])?),
            ("PostToolUse", Some("Agent" | "Task")) => {
                let said = payload.at(&["tool_response", "content"])?.items().first()?.str_at(&["text"])?;
                (text(&["tool_response", "agentId"]), text(&["tool_input", "subagent_type"]), said)
            }
            _ => return None,
        };
        let kind = kind.and_then(|kind| kind.rsplit(':').next()).unwrap_or("unknown");
        Some(Self {
            session: text(&["session_id"]).unwrap_or_default().to_owned(),
            agent: agent.unwrap_or_default().to_owned(),
            reviewer: kind.strip_suffix("-review").unwrap_or(kind).to_lowercase(),
            message: message.trim().to_owned(),
        })
    }

    /// Returns what is the same however often, and by whichever hook, this message is heard.
    pub fn key(&self) -> String {
        format!("{:016x}", stable_hash([&*self.session, &self.agent, &self.message].join("\0").as_bytes()))
    }

    /// Returns each event that it stands for, with its fields for [`new_record`](super::new_record): its last verdict, and its findings.
    pub fn records(&self) -> Vec<(&'static str, Object)> {
        let fields = |fields: &[(&str, &str)]| {
            fields
                .iter()
                .chain(&[("session_id", &*self.session)])
                .map(|(key, value)| ((*key).to_owned(), Json::from(*value)))
                .collect()
        };
        let lines: Vec<_> = self
            .message
            .lines()
            .map(|line| line.replace(['*', '`'], "").replace("__", ""))
            .filter(|line| !line.trim().is_empty())
            .collect();
        let verdict = (0..lines.len()).rev().find_map(|index| verdict(&lines[index], lines.get(index + 1)));
        let verdict = verdict.map(|(named, verdict)| {
            (VERDICT, fields(&[("reviewer", named.as_deref().unwrap_or(&self.reviewer)), ("verdict", verdict.name())]))
        });
        let findings =
            lines.iter().filter_map(|line| overturned(line)).take(MOST_FINDINGS).map(|[reviewer, class, finding]| {
                let finding = mask(first_chars(finding, 8 * FINDING_CHARS));
                (
                    OVERTURNED,
                    fields(&[
                        ("overturned_reviewer", reviewer),
                        ("finding_class", class),
                        ("finding", &shorten(&finding, FINDING_CHARS)),
                    ]),
                )
            });
        verdict.into_iter().chain(findings).collect()
    }
}

/// The verdict that a line gives, and the reviewer if it names one. The verdict may stand alone on the `next` line.
fn verdict(line: &str, next: Option<&String>) -> Option<(Option<String>, Verdict)> {
    let lower = line.to_ascii_lowercase();
    let mut colons = lower.rmatch_indices(':').map(|(at, _)| at);
    colons.find_map(|colon| {
        let label = lower[..colon].trim_end_matches([' ', '_']);
        let unnamed = label.strip_suffix("review squad").or_else(|| label.strip_suffix("final verdict"));
        let before = &line[..unnamed.or_else(|| label.strip_suffix("verdict"))?.len()];
        let named = ["'s ", "’s ", "'S ", "’S "].iter().find_map(|mark| before.strip_suffix(mark)).map(name_at_end);
        // In quotes it is what the reviewer was told to write.
        if (unnamed.is_none() && named.is_none()) || before.ends_with(['"', '“', '\'']) {
            return None;
        }
        let value = Some(&line[colon + 1..])
            .filter(|value| value.contains(char::is_alphanumeric))
            .or(next.map(String::as_str))?;
        let (verdict, rest) = leading_verdict(value)?;
        let after_or =
            rest.trim_start().strip_prefix(['/', '|', ',']).or_else(|| strip_prefix_ci(rest.trim_start(), "or "));
        after_or.and_then(leading_verdict).is_none().then_some((named.filter(|name| !name.is_empty()), verdict))
    })
}

/// The last word, with the capitalized ones before it if they start the line.
fn name_at_end(text: &str) -> String {
    let words: Vec<_> = text.trim_start_matches(|c: char| !c.is_alphabetic()).split_whitespace().collect();
    let is_name = words.len() <= 3
        && words.iter().all(|word| word.starts_with(char::is_uppercase) && word.ends_with(char::is_alphanumeric));
    words[if is_name { 0 } else { words.len() - 1 }..].join(" ").to_lowercase()
}

/// The verdict at the start of `text`, and the rest. In running prose it must be in capitals.
fn leading_verdict(text: &str) -> Option<(Verdict, &str)> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let word_end = |from: usize| text[from..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |end| from + end);
    let first = word_end(0);
    let end = if text[..first].eq_ignore_ascii_case("conditional") {
        word_end(text.ceil_char_boundary(first + 1))
    } else {
        first
    };
    let (word, rest) = text.split_at(end);
    let is_prose = word.contains(char::is_lowercase) && rest.trim_start().starts_with(char::is_alphabetic);
    Verdict::read(word).filter(|_| !is_prose).map(|verdict| (verdict, rest))
}

/// Reads `- REVIEWER: a | CLASS: b | FINDING: c`, unless it is the template left unfilled.
fn overturned(line: &str) -> Option<[&str; 3]> {
    let mut parts = line.trim_start_matches(|c: char| !c.is_alphabetic()).splitn(3, '|');
    let mut field = |name| Some(strip_prefix_ci(parts.next()?.trim(), name)?.trim()).filter(|value| !value.is_empty());
    Some([field("REVIEWER:").filter(|name| !name.starts_with(['<', '[', '{']))?, field("CLASS:")?, field("FINDING:")?])
}
