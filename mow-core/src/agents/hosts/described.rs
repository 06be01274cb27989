//! A host that the person's own settings describe, by the name of its process and by patterns for its screen and its title.

use std::path::Path;

use regex_lite::{Regex, RegexBuilder};

use super::screen::Screen;
use crate::{
    agents::reports::{Host, OwnAgent, Sign, excerpt},
    json::Json,
    text::quote,
};

/// The patterns are tried on this many of the last lines that are not blank.
const LAST_LINES: usize = 8;
const MOST_PATTERN_BYTES: usize = 256 * 1024;
/// The states that have patterns, in the order in which those are tried on one line.
const STATES: [&str; 3] = ["waiting", "working", "idle"];
/// The starts of the names of programs that run a script.
const INTERPRETERS: &[&str] = &["node", "bun", "deno", "python", "ruby", "perl", "php", "sh", "bash", "dash", "zsh"];

#[derive(Clone, Debug)]
struct StatePattern {
    state: &'static str,
    regex: Regex,
}

/// One entry of `hosts` in the settings.
#[derive(Clone, Debug)]
pub struct DescribedHost {
    pub(crate) name: String,
    process: String,
    on_screen: Vec<StatePattern>,
    in_title: Vec<StatePattern>,
}

fn read_patterns(holder: &Json) -> Result<Vec<StatePattern>, String> {
    let mut patterns = Vec::new();
    for state in STATES {
        let Some(given) = holder.get(state) else { continue };
        for source in if given.as_str().is_some() { std::slice::from_ref(given) } else { given.items() } {
            let source = source.as_str().ok_or_else(|| format!("each pattern under {state} must be a string"))?;
            let regex = RegexBuilder::new(source).size_limit(MOST_PATTERN_BYTES).build();
            patterns.push(StatePattern {
                state,
                regex: regex.map_err(|error| format!("the pattern {} under {state} is bad: {error}", quote(source)))?,
            });
        }
    }
    Ok(patterns)
}

impl DescribedHost {
    /// Returns each host that the person's `settings` describe, by its name, or what is wrong with its description.
    pub fn all_in(settings: &Json) -> Vec<(String, Result<Self, String>)> {
        let Some(Json::Object(hosts)) = settings.get("hosts") else { return Vec::new() };
        hosts.iter().map(|(name, description)| (excerpt::name(name), Self::read(name, description))).collect()
    }

    fn read(name: &str, description: &Json) -> Result<Self, String> {
        if name.parse::<Host>().is_ok() {
            return Err("that name is taken; give it another".to_owned());
        }
        OwnAgent::new(name, "any").map_err(|problem| problem.to_string())?;
        let process =
            description.str_at(&["process"]).filter(|process| !process.is_empty()).ok_or("it names no process")?;
        Ok(Self {
            name: name.to_owned(),
            process: process.to_owned(),
            on_screen: read_patterns(description)?,
            in_title: description.get("title").map_or(Ok(Vec::new()), read_patterns)?,
        })
    }

    /// Returns whether this command line runs its program, or has an interpreter run its script.
    pub(crate) fn is_run_by(&self, command_line: &[String]) -> bool {
        let is_its_name = |word: &String| {
            let path = Path::new(word);
            [path.file_name(), path.file_stem()].into_iter().flatten().any(|name| *name == *self.process)
        };
        let Some((program, arguments)) = command_line.split_first() else { return false };
        let called = Path::new(program).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_an_interpreter =
            INTERPRETERS.contains(&called.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'));
        is_its_name(program)
            || (is_an_interpreter && arguments.iter().find(|word| !word.starts_with('-')).is_some_and(is_its_name))
    }

    /// The title decides first, and then the lowest line that any pattern matches, since the lines above it are older.
    fn first_match<'a>(&'a self, screen: &'a Screen) -> Option<(&'a StatePattern, &'a str)> {
        let in_line = |patterns: &'a [StatePattern], line: &'a str| {
            Some((patterns.iter().find(|it| it.regex.is_match(line))?, line))
        };
        let mut lines = screen.text.lines().rev().map(str::trim).filter(|line| !line.is_empty()).take(LAST_LINES);
        let in_title = screen.title.as_deref().and_then(|title| in_line(&self.in_title, title));
        in_title.or_else(|| lines.find_map(|line| in_line(&self.on_screen, line)))
    }

    pub(crate) fn read_screen(&self, screen: &Screen, is_still: bool) -> Option<Sign> {
        let Some((pattern, line)) = self.first_match(screen) else {
            // A prompt that shows during work too is no sign of rest. Such a host is described by its work alone.
            let has = |state: &str| self.on_screen.iter().chain(&self.in_title).any(|pattern| pattern.state == state);
            return (has("working") && !has("idle") && is_still).then_some(Sign::Rests);
        };
        Some(match pattern.state {
            "waiting" => Sign::Asks(excerpt::request(line)),
            "working" => Sign::Works,
            _ => Sign::Rests,
        })
    }

    /// Returns which pattern matches which line, as a sentence.
    pub(crate) fn explain(&self, screen: &Screen) -> String {
        match self.first_match(screen) {
            Some((pattern, line)) => format!(
                "The {} pattern {} matches the line {}.",
                pattern.state,
                quote(pattern.regex.as_str()),
                quote(&excerpt::detail(line))
            ),
            None => format!("No pattern matches its title or its last {LAST_LINES} lines."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(text: &str) -> Result<DescribedHost, String> {
        DescribedHost::all_in(&Json::parse(&format!(r#"{{"hosts": {{"tiller": {text}}}}}"#)).unwrap()).remove(0).1
    }

    #[test]
    fn the_title_and_then_the_lowest_line_decide() {
        let host = described(r#"{"process": "tiller", "waiting": ["\\[y/n\\]$"], "working": "^Tilling", "idle": ["^ready>$"], "title": {"working": ["busy"]}}"#).unwrap();
        let read = |text: &str, title: &str| {
            host.read_screen(&Screen { text: text.into(), title: Some(title.into()), shows_cursor: None }, true)
        };
        assert_eq!(read("Tilling\nPlough? [y/n] \n\n", ""), Some(Sign::Asks("Plough? [y/n]".into())));
        assert_eq!(
            [read("Tilling\nready>", ""), read("ready>\nTilling\nrow 1", ""), read("ready>", "busy")],
            [Sign::Rests, Sign::Works, Sign::Works].map(Some)
        );
        assert_eq!(read("Something else", ""), None);

        let host = described(r#"{"process": "tiller", "working": ["^Tilling"]}"#).unwrap();
        assert_eq!(
            [true, false].map(|is_still| host.read_screen(&Screen::default(), is_still)),
            [Some(Sign::Rests), None]
        );
    }

    #[test]
    fn its_process_is_a_program_or_the_script_of_an_interpreter() {
        let host = described(r#"{"process": "tiller"}"#).unwrap();
        let runs = |line: &str| host.is_run_by(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
        assert!(["/opt/tiller --fast", "python3.12 -u /bin/tiller", "node tiller.js"].into_iter().all(runs));
        assert!(!["vim tiller", "tiller2", "sh build.sh tiller"].into_iter().any(runs));
    }

    #[test]
    fn a_bad_description_says_what_is_wrong() {
        assert!(described(r#"{"process": "t", "idle": ["(ready"]}"#).unwrap_err().contains("(ready"));
        assert_eq!(described("{}").unwrap_err(), "it names no process");
    }
}
