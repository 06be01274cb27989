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
    /// In a dialog, words that show that the host opened it, and not the person.
    pub(super) asks: Pattern,
    pub(super) title_asks: Pattern,
    pub(super) title_works: Pattern,
}

fn is_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{259f}').contains(&character)
}

/// Returns the last lines that are not blank, each trimmed, and with each run of spaces or of one box character made one.
fn tail(text: &str) -> Vec<String> {
    let squeezed = |line: &str| {
        let mut characters: Vec<_> = line.chars().map(|it| if it.is_whitespace() { ' ' } else { it }).collect();
        characters.dedup_by(|next, last| next == last && (*last == ' ' || is_drawing(*last)));
        String::from_iter(characters)
    };
    let filled = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let mut lines: Vec<_> = filled.take(TAIL_LINES).map(squeezed).collect();
    lines.reverse();
    lines
}

fn without_frame(line: &str) -> &str {
    line.trim_matches(|it: char| it.is_whitespace() || is_drawing(it))
}

fn is_a_heading(line: &str) -> bool {
    line.starts_with(char::is_uppercase) && !["Allow", "Yes"].iter().any(|option| line.starts_with(option))
}

/// Returns the dialog's question and its command, masked. What stands above the dialog's top edge belongs to the conversation.
fn question_in(lines: &[String], asks: &Pattern) -> String {
    let is_an_edge = |line: &&String| line.chars().count() == 1 && line.starts_with('─');
    let dialog = lines.iter().rev().skip(3).take_while(|line| !is_an_edge(line));
    let last_lines = lines.iter().rev().take(3);
    let lines: Vec<_> = last_lines.chain(dialog).map(|line| without_frame(line)).collect();
    // A dialog's title says more than the last line of a question that wraps.
    let title = lines.iter().find(|line| line.starts_with("? "));
    let question = title
        .or_else(|| lines.iter().find(|line| line.ends_with('?')))
        .map(|line| line.trim_start_matches(|it: char| !it.is_alphanumeric()));
    let command = lines.iter().find_map(|line| line.strip_prefix("$ "));
    match (question, command) {
        (_, Some(command)) => format!("Bash: {}", excerpt::command(command)),
        (Some(question), None) => excerpt::request(question),
        (None, None) => excerpt::request(
            lines.iter().rfind(|line| asks.is_in(line) && is_a_heading(line)).unwrap_or(&"A dialog is open"),
        ),
    }
}

impl ScreenPatterns {
    /// Returns what `screen` shows, or `None` if no pattern matches.
    pub(crate) fn read(&self, screen: &Screen) -> Option<Sign> {
        let lines = tail(&screen.text);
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
                question_in(&lines, &self.asks)
            }));
        }
        if has_prompt {
            return self.read_beside_prompt(&text, title);
        }
        if screen.shows_cursor == Some(true) || !self.dialog.is_in(&text) {
            return None;
        }
        let question = question_in(&lines, &self.asks);
        Some(if self.asks.is_in(&text) { Sign::Asks(question) } else { Sign::Dialog(question) })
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
    use crate::agents::reports::Host;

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
                &it.title_asks,
                &it.title_works,
            ] {
                Regex::new(source).unwrap();
            }
        }
    }

    /// `host-tests/record-screens.mjs` knew each state by its own script. Only tmux tells the title and the cursor.
    #[test]
    fn each_recorded_screen_is_read_rightly_with_and_without_its_title() {
        let mut faults = Vec::new();
        for (host, file) in
            Host::HOOKABLE.iter().map(|host| (host, host.name())).chain([(&Host::OpenCode, "opencode2")])
        {
            let path = format!("{}/../host-tests/screens/{file}.ndjson", env!("CARGO_MANIFEST_DIR"));
            for line in std::fs::read_to_string(path).unwrap().lines() {
                let Recorded { situation, width, truth, title, cursor, text } = serde_json::from_str(line).unwrap();
                let bare = Screen { text, ..Screen::default() };
                let whole = Screen { title: Some(title), shows_cursor: Some(cursor.is_some()), ..bare.clone() };
                for screen in [whole, bare] {
                    let sign = patterns(*host).read(&screen);
                    let read = match &sign {
                        Some(Sign::Asks(_) | Sign::CommandAsks(_)) => "asks",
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

    #[test]
    fn the_line_that_asks_is_masked() {
        let text = "Would you like to run the following command?\n$ API_TOKEN=abc123def456 deploy\n› 1. Yes, proceed (y)\nPress enter to confirm or esc to cancel";
        let sign = patterns(Host::Codex).read(&Screen { text: text.to_owned(), ..Screen::default() });
        assert_eq!(sign, Some(Sign::Asks("Bash: API_TOKEN=*** deploy".to_owned())));
    }
}
