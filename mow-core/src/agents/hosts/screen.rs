//! Reads a host's state off the end of its screen and off its title, by patterns that each host keeps in its own file.
//!
//! A reply may quote a whole dialog, but the prompt then stands below it. So the prompt is looked for first,
//! and a dialog counts only by its footer at the very end, with the cursor hidden.

use std::sync::OnceLock;

use regex_lite::Regex;

use crate::agents::reports::{Sign, excerpt};

/// The patterns are tried on this many lines, which is enough for a dialog at 40 columns.
const TAIL_LINES: usize = 16;

/// What a terminal shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Screen {
    /// Its visible lines.
    pub text: String,
    /// Its title, where the terminal tells.
    pub title: Option<String>,
    /// Whether its cursor shows, where the terminal tells.
    pub shows_cursor: Option<bool>,
}

/// A regular expression that is compiled when it is first needed. An empty one matches nothing.
#[derive(Debug)]
pub(crate) struct Pattern(&'static str, OnceLock<Option<Regex>>);

impl Pattern {
    pub(super) const fn new(source: &'static str) -> Self {
        Self(source, OnceLock::new())
    }

    pub(super) const fn none() -> Self {
        Self::new("")
    }

    fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        let regex = self.1.get_or_init(|| Regex::new(self.0).ok().filter(|_| !self.0.is_empty()));
        regex.as_ref()?.find(text).map(|found| found.as_str())
    }

    fn is_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }
}

/// One host's patterns. Those for the screen are tried on its last lines as [`tail`] gives them, and `\z` is the end of those.
#[derive(Debug)]
pub(crate) struct ScreenPatterns {
    /// The prompt, with no more below it than the host's own status lines.
    pub(super) prompt: Pattern,
    /// Beside the prompt, the sign of work.
    pub(super) works: Pattern,
    /// Beside the prompt, the words of a retry.
    pub(super) retries: Pattern,
    /// Beside the prompt, what looks like work while the host only starts.
    pub(super) starts: Pattern,
    /// Beside the prompt, the question of a command that runs.
    pub(super) command_asks: Pattern,
    /// The footer of any dialog.
    pub(super) dialog: Pattern,
    /// In a dialog, words that show that the host opened it in a turn, and not the person.
    pub(super) asks: Pattern,
    /// In a dialog, words that ask for trust or a sign-in. `asks` is tried first, since a reply or a command may hold these too.
    pub(super) asks_to_start: Pattern,
    pub(super) title_asks: Pattern,
    pub(super) title_works: Pattern,
}

fn is_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{259f}').contains(&character)
}

/// Returns the last `count` lines that are not blank, each trimmed, and with each run of spaces or of one box character made one.
fn tail(text: &str, count: usize) -> Vec<String> {
    let squeezed = |line: &str| {
        let mut characters: Vec<_> = line.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).collect();
        characters.dedup_by(|next, last| next == last && (*last == ' ' || is_drawing(*last)));
        String::from_iter(characters)
    };
    let filled = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let mut lines: Vec<_> = filled.take(count).map(squeezed).collect();
    lines.reverse();
    lines
}

fn without_frame(line: &str) -> &str {
    line.trim_matches(|it: char| it.is_whitespace() || is_drawing(it))
}

fn is_a_heading(line: &str) -> bool {
    line.starts_with(char::is_uppercase) && !["Allow", "Yes"].iter().any(|option| line.starts_with(option))
}

/// Returns the lines of the dialog at the end of `text`, the last one first. What stands above its top edge belongs to the conversation.
fn dialog_in(text: &str) -> Vec<String> {
    let mut lines = tail(text, usize::MAX);
    lines.reverse();
    // Gemini CLI and Copilot CLI draw a plain box, whose top shows however tall a narrow terminal makes it.
    let is_in_a_box = lines.first().is_some_and(|last| last == "╰─╯");
    let top_of_box = lines.iter().position(|line| line.starts_with('╭')).filter(|top| lines[*top] == "╭─╮");
    let height = match top_of_box {
        Some(top) if is_in_a_box => top,
        // A footer may have a rule of its own.
        _ => (3..lines.len()).find(|above| lines[*above] == "─").unwrap_or(TAIL_LINES).min(TAIL_LINES),
    };
    lines.truncate(height);
    lines
}

/// Returns the command that Copilot CLI shows in a box within its dialog. One that goes on for more lines is cut, and says so.
fn boxed_command(dialog: &[String]) -> Option<String> {
    dialog.iter().find(|line| line.contains("run this command"))?;
    let boxed: Vec<_> = dialog.iter().rev().filter(|line| line.starts_with("│ │ ")).collect();
    let cut = if boxed.len() > 1 { "…" } else { "" };
    Some(format!("{}{cut}", without_frame(boxed.first()?)))
}

/// Returns the question or the command of the dialog at the end of `text`, masked.
fn question_in(text: &str, patterns: &ScreenPatterns) -> String {
    let asks = |line: &str| patterns.asks.is_in(line) || patterns.asks_to_start.is_in(line);
    let dialog = dialog_in(text);
    let lines: Vec<_> = dialog.iter().map(|line| without_frame(line)).collect();
    // A dialog's title says more than the last line of a question that wraps. Qwen Code's title for a question only names the tool.
    let title = lines.iter().find(|line| line.starts_with("? ") && !line.starts_with("? AskUserQuestion"));
    let question = title
        .or_else(|| lines.iter().find(|line| line.ends_with('?')))
        .map(|line| line.trim_start_matches(|it: char| !it.is_alphanumeric()).trim_end_matches([' ', '←']));
    let boxed = boxed_command(&dialog);
    let command = boxed.as_deref().or_else(|| lines.iter().find_map(|line| line.strip_prefix("$ ")));
    match (question, command) {
        (_, Some(command)) => format!("Bash: {}", excerpt::command(command)),
        (Some(question), None) => excerpt::request(question),
        (None, None) => {
            excerpt::request(lines.iter().rfind(|line| asks(line) && is_a_heading(line)).unwrap_or(&"A dialog is open"))
        }
    }
}

impl ScreenPatterns {
    /// Returns what `screen` shows, or `None` if no pattern matches.
    pub(crate) fn read(&self, screen: &Screen) -> Option<Sign> {
        let lines = tail(&screen.text, TAIL_LINES);
        let (text, title) = (lines.join("\n"), screen.title.as_deref().unwrap_or_default());
        let has_prompt = self.prompt.is_in(&text);
        if let Some(question) =
            (has_prompt && !self.retries.is_in(&text)).then(|| self.command_asks.find(&text)).flatten()
        {
            return Some(Sign::CommandAsks(excerpt::request(without_frame(question.lines().next()?))));
        }
        if self.title_asks.is_in(title) {
            return Some(Sign::Asks(if has_prompt {
                "Its title asks for you".to_owned()
            } else {
                question_in(&screen.text, self)
            }));
        }
        if has_prompt {
            return self.read_beside_prompt(&text, title);
        }
        if screen.shows_cursor == Some(true) || !self.dialog.is_in(&text) {
            return None;
        }
        let question = question_in(&screen.text, self);
        Some(if self.asks.is_in(&text) {
            Sign::Asks(question)
        } else if self.asks_to_start.is_in(&text) {
            Sign::AsksToStart(question)
        } else {
            Sign::Dialog(question)
        })
    }

    fn read_beside_prompt(&self, text: &str, title: &str) -> Option<Sign> {
        if !self.title_works.is_in(title) && !self.works.is_in(text) {
            return Some(Sign::Rests);
        }
        match self.retries.find(text) {
            Some(words) => Some(Sign::Retries(excerpt::detail(without_frame(words.lines().next()?)))),
            None => (!self.starts.is_in(text)).then_some(Sign::Works),
        }
    }

    pub(crate) fn tells_of_retries(&self) -> bool {
        !self.retries.0.is_empty()
    }

    /// Returns whether the title of `screen` would show work. A host may hide every other sign of it while a reply streams.
    pub(crate) fn trusts_title_of(&self, screen: &Screen) -> bool {
        !self.title_works.0.is_empty() && screen.title.as_ref().is_some_and(|title| !title.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::reports::{Host, is_the_same_question};

    #[derive(serde::Deserialize)]
    struct Recorded {
        situation: String,
        width: u32,
        truth: String,
        title: String,
        cursor: Option<u32>,
        text: String,
    }

    fn patterns(host: Host) -> &'static ScreenPatterns {
        host.adapter().unwrap().screen()
    }

    #[test]
    fn every_pattern_compiles() {
        for it in Host::HOOKABLE.iter().map(|host| patterns(*host)) {
            for Pattern(source, _) in [
                &it.prompt,
                &it.works,
                &it.retries,
                &it.starts,
                &it.command_asks,
                &it.dialog,
                &it.asks,
                &it.asks_to_start,
                &it.title_asks,
                &it.title_works,
            ] {
                Regex::new(source).unwrap();
            }
        }
    }

    /// Returns each host with the screens that were recorded of it, and the name of their file.
    fn recorded() -> impl Iterator<Item = (Host, &'static str, Vec<Recorded>)> {
        let files = Host::HOOKABLE.iter().map(|host| (*host, host.name())).chain([(Host::OpenCode, "opencode2")]);
        files.map(|(host, file)| {
            let path = format!("{}/../host-tests/screens/{file}.ndjson", env!("CARGO_MANIFEST_DIR"));
            let text = std::fs::read_to_string(path).unwrap();
            (host, file, text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
        })
    }

    /// `host-tests/record-screens.mjs` knew each state by its own script. Only tmux tells the title and the cursor.
    #[test]
    fn each_recorded_screen_is_read_rightly_with_and_without_its_title() {
        let mut faults = Vec::new();
        for (host, file, screens) in recorded() {
            for Recorded { situation, width, truth, title, cursor, text } in screens {
                let bare = Screen { text, ..Screen::default() };
                let whole = Screen { title: Some(title), shows_cursor: Some(cursor.is_some()), ..bare.clone() };
                for screen in [whole, bare] {
                    let sign = patterns(host).read(&screen);
                    let read = match &sign {
                        Some(Sign::AsksToStart(_)) if situation == "in a new folder" => "asks",
                        Some(Sign::Asks(_) | Sign::CommandAsks(_)) if situation != "in a new folder" => "asks",
                        Some(Sign::Dialog(_)) if situation != "a permission" => "asks",
                        Some(Sign::Works) => "works",
                        Some(Sign::Retries(_)) => "retries",
                        Some(Sign::Rests) => "rests",
                        _ => "nothing",
                    };
                    if read != truth {
                        faults.push(format!("{file} at {width}, {situation}, title {:?}: {sign:?}", screen.title));
                    }
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    /// Another question would be another request, so a pane that is split would alert again.
    #[test]
    fn a_dialog_asks_the_same_at_each_width() {
        let mut compared = 0;
        for (host, file, screens) in recorded() {
            let question = |screen: &Recorded| question_in(&screen.text, patterns(host));
            for wide in screens.iter().filter(|screen| screen.truth == "asks" && screen.width == 120) {
                for narrow in screens.iter().filter(|screen| screen.situation == wide.situation && screen.width < 120) {
                    let (wide, narrow) = (question(wide), question(narrow));
                    assert!(is_the_same_question(&wide, &narrow), "{file}: {wide:?} and {narrow:?}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 30, "{compared}");
    }

    /// A dialog of the start is no part of a turn, so the end of that turn would not alert.
    #[test]
    fn words_of_trust_beside_a_permission_do_not_make_it_a_dialog_of_the_start() {
        let words = "Do you trust the files? Don't trust this folder. Sign in with a key to authenticate.";
        let mut tried = 0;
        for (host, file, screens) in recorded() {
            for screen in screens.iter().filter(|screen| screen.situation == "a permission") {
                // The words stand among the lines that are read, as a command or the last reply does.
                let mut lines = tail(&screen.text, TAIL_LINES - 1);
                lines.insert(0, words.to_owned());
                let sign = patterns(host).read(&Screen { text: lines.join("\n"), ..Screen::default() });
                assert!(matches!(sign, Some(Sign::Asks(_))), "{file} at {}: {sign:?}", screen.width);
                tried += 1;
            }
        }
        assert!(tried > 20, "{tried}");
    }

    #[test]
    fn copilots_command_comes_from_its_dialog_and_not_from_the_conversation() {
        let (_, _, screens) = recorded().find(|(host, ..)| *host == Host::Copilot).unwrap();
        let dialog = &screens.iter().find(|screen| screen.situation == "a permission").unwrap().text;
        let copilot = patterns(Host::Copilot);
        assert_eq!(question_in(dialog, copilot), "Bash: touch made && sh hold.sh gate-1");
        let wrapped = dialog.replace("│ │ touch made && ", "│ │ touch made && │ │\n│ │ ");
        assert_eq!(question_in(&wrapped, copilot), "Bash: touch made &&…");
    }

    #[test]
    fn the_line_that_asks_is_masked() {
        let text = "Would you like to run the following command?\n$ API_TOKEN=abc123def456 deploy\n› 1. Yes, proceed (y)\nPress enter to confirm or esc to cancel";
        let sign = patterns(Host::Codex).read(&Screen { text: text.to_owned(), ..Screen::default() });
        assert_eq!(sign, Some(Sign::Asks("Bash: API_TOKEN=*** deploy".to_owned())));
    }
}
