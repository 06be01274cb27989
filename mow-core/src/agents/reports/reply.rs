//! What an agent said last, and whether it ends with a question.

use super::{excerpt, whole_text::WholeText};
use crate::{mask::mask, text::shorten};

/// A question is looked for in this many bytes at the end of a reply.
const TAIL_BYTES: usize = 4096;
/// A longer line after a question is an answer or an explanation, and no mere closing line.
const CLOSING_CHARS: usize = 160;
/// How a closing sentence starts when it stands on the question's own line.
const CLOSING_STARTS: &[&str] =
    &["(", "let me know", "tell me", "just ", "if ", "otherwise", "please", "say ", "reply", "i can", "i'll", "i’ll"];

/// After a question, a short sentence with one of these words is the agent's advice, and no answer.
const ADVICE: &[&str] =
    &["i would", "i'd ", "i’d ", "recommend", "suggest", "i lean", "i prefer", "my pick", "my vote", "i default"];
/// An alert has this many characters of a long reply's start, before its question.
const START_CHARS: usize = 120;

/// A closing question with these words only offers more help. The result before it tells the person more.
const OFFERS: &[&str] =
    &["anything else", "something else i can", "what else can i", "any other questions", "any further questions"];
/// A longer question asks for something in particular, whatever its words.
const OFFER_CHARS: usize = 70;

/// What stands for the reply of a compaction that the person asked for.
pub(crate) const COMPACTED: &str = "The context is compacted";

/// The end of a turn, as the row shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    /// The closing question if there is one, else the reply's first real sentence.
    pub(crate) detail: String,
    pub(crate) is_question: bool,
    /// What an alert says where the detail is only the question: the result before that too, and any advice after it.
    pub(crate) announcement: Option<String>,
    /// All of it, unless it is empty.
    pub(crate) whole: Option<WholeText>,
}

impl Reply {
    pub(crate) fn new(text: &str) -> Self {
        let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(TAIL_BYTES))..];
        // The tail is masked whole, since a secret may be announced in the sentence before the question.
        let question = tail.contains(['?', '？']).then(|| closing_question(&mask(tail))).flatten();
        let whole = Some(WholeText::reply(text)).filter(|whole| !whole.text.is_empty());
        match question.filter(|question| !is_a_mere_offer(question)) {
            Some(question) => {
                let detail = excerpt::request(&without_marks(&question));
                let announcement = Some(announcement(text, &detail)).filter(|announcement| *announcement != detail);
                Self { detail, is_question: true, announcement, whole }
            }
            None => Self { detail: excerpt::reply(text), is_question: false, announcement: None, whole },
        }
    }
}

/// A sentence without the marks for code and bold, of which it may hold only one of a pair. A mask stays.
fn without_marks(masked: &str) -> String {
    masked.split("***").map(|part| part.replace("**", "").replace('`', "")).collect::<Vec<_>>().join("***")
}

/// Returns a short reply whole, and of a long one its start and its `question`.
fn announcement(reply: &str, question: &str) -> String {
    let start = excerpt::start_of_reply(reply);
    match start.find(question) {
        Some(at) if start[..at].chars().count() <= START_CHARS => start,
        _ => {
            let line = excerpt::reply(reply);
            let result = line.split(question).next().unwrap_or_default();
            format!("{} {question}", shorten(result.trim_end(), START_CHARS))
        }
    }
}

fn is_a_mere_offer(question: &str) -> bool {
    let question = question.to_lowercase();
    let offers_a_choice = question.contains(", or ");
    question.chars().count() <= OFFER_CHARS && !offers_a_choice && OFFERS.iter().any(|offer| question.contains(offer))
}

/// The question that `text` ends with. Options and one closing line may follow it.
fn closing_question(text: &str) -> Option<String> {
    let mut has_closing_line = false;
    let mut question_in_list = None;
    for line in prose_from_the_end(text) {
        if let Some(item) = list_item(line) {
            question_in_list = question_in_list.or_else(|| last_question(item));
        } else if let Some(question) = last_question(line) {
            return Some(question);
        } else if question_in_list.is_none() && !has_closing_line && line.chars().count() <= CLOSING_CHARS {
            has_closing_line = true;
        } else {
            break;
        }
    }
    question_in_list
}

/// The lines that are neither blank nor code, the last first. A heading ends them, since it opens what follows it.
fn prose_from_the_end(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_code = false;
    let prose = text.lines().rev().map(str::trim).filter(move |line| {
        let is_fence = line.starts_with("```");
        is_in_code ^= is_fence;
        !(is_fence || is_in_code || line.is_empty())
    });
    prose.take_while(|line| !line.starts_with('#'))
}

/// The text of a list's item or a table's row, such as `- Red`, `2. Blue` or `**b)** Green`.
fn list_item(line: &str) -> Option<&str> {
    let (marker, item) = line.split_once(' ')?;
    let label = marker.trim_matches(['*', '(']).strip_suffix(['.', ')', ':']).unwrap_or_default();
    let is_number = !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_digit());
    let is_letter = label.len() == 1 && label.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_bullet = matches!(marker, "-" | "*" | "+" | "•" | "|") || marker.trim_matches('*') == "Option";
    (is_bullet || is_number || is_letter).then_some(item)
}

fn is_advice(closing: &str) -> bool {
    closing.chars().count() <= CLOSING_CHARS && ADVICE.iter().any(|words| closing.contains(words))
}

/// The last question in a line, unless the line goes on to answer it.
fn last_question(line: &str) -> Option<String> {
    let (start, mark) = line.rmatch_indices(['?', '？']).next()?;
    let rest = line[start + mark.len()..].trim_start_matches(['*', '_', ')', '!']);
    let closing = rest.trim_start().to_lowercase();
    // In a URL or in code, no space follows the mark.
    let is_closed = closing.chars().all(|c| !c.is_alphanumeric() && c != '`')
        || (rest.starts_with(' ') && CLOSING_STARTS.iter().any(|start| closing.starts_with(start)))
        || (rest.starts_with(' ') && is_advice(&closing));
    if !is_closed {
        return None;
    }
    let before = &line[..start];
    let sentence_ends = [". ", "! ", "。"].into_iter().flat_map(|end| {
        let found = before.match_indices(end).map(move |(at, _)| at + end.len());
        found.filter(|next| !before[*next..].starts_with(char::is_lowercase) && !before[..*next].ends_with(".g. "))
    });
    let question = before[sentence_ends.max().unwrap_or(0)..].trim_start_matches('*');
    question.contains(char::is_alphanumeric).then(|| [question, mark].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closing_question_is_the_detail() {
        for (reply, question) in [
            ("I fixed it. Should I push?", "Should I push?"),
            ("Done.\n\n**Which store?**\n\n1. Redis\n2. Postgres\n\nLet me know.", "Which store?"),
            ("Which one?\n- Red?\n- Blue?", "Which one?"),
            ("Two things:\n1. Keep the cache?\n2. Bump the version?", "Bump the version?"),
            ("It builds. Use a pool, e.g. PgBouncer? Let me know and I will add it.", "Use a pool, e.g. PgBouncer?"),
            ("Shall I run this?\n```sh\nrm -r build\n```", "Shall I run this?"),
            ("Done. Shall I push, or is there anything else?", "Shall I push, or is there anything else?"),
            ("Mutex or queue? I would take the queue.", "Mutex or queue?"),
            ("Keep the flag? My recommendation is to drop it.", "Keep the flag?"),
            ("完成了。要提交吗？", "要提交吗？"),
        ] {
            let read = Reply::new(reply);
            assert_eq!((read.detail, read.is_question), (question.replace('`', ""), true));
        }
    }

    #[test]
    fn an_alert_keeps_the_result_beside_the_question() {
        let announced = |reply: &str| Reply::new(reply).announcement;
        for reply in ["All 42 tests pass. Want me to commit?", "Mutex or queue? I would take the queue."] {
            assert_eq!(announced(reply).as_deref(), Some(reply));
        }
        assert_eq!(announced("Which colour?"), None);
        let long =
            announced(&format!("All 42 tests pass. {}\n\nWant me to commit?", "It is faster. ".repeat(90))).unwrap();
        assert!(long.starts_with("All 42 tests pass.") && long.ends_with("… Want me to commit?"), "{long}");
    }

    #[test]
    fn other_question_marks_leave_the_start_of_the_reply() {
        for reply in [
            "Why did it fail? The cache was stale.",
            "See https://example.org/?page=2",
            "Use `x?`",
            "All 40 tests pass. Anything else you need?",
            "Fixed.\n\nIs there anything else I can help with?",
            "It is:\n```rust\nread()?\n```",
            "## What changed?\n- The parser",
            "Is it fixed?\nYes.\nAll tests pass.",
        ] {
            let read = Reply::new(reply);
            assert_eq!((read.detail, read.is_question), (excerpt::reply(reply), false));
        }
    }
}
