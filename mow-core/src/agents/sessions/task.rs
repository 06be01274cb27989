//! What an agent was asked to do.

use super::update::update;
use crate::agents::reports::{Report, excerpt};

/// The words of a reply that only tells the agent to carry on, or not to.
const REPLY_WORDS: &str = "y n yes yeah yep no nope ok okay sure go on ahead continue proceed carry keep going do it that this \
    please thanks thank you try again retry sounds looks good great fine lgtm right correct option the one both all first second implement plan";
/// A longer prompt is a task, whatever its words.
const MOST_REPLY_WORDS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Task {
    /// The start of the latest prompt that was more than a short reply.
    pub(super) prompt: Option<String>,
    /// The host's title for the session.
    pub(super) title: Option<String>,
    /// The session had its prompts before this run.
    pub(crate) was_resumed: bool,
}

impl Task {
    pub(super) fn update(&mut self, report: &Report) {
        if report.hook.subagent.is_none() {
            update(&mut self.title, &report.title);
            let prompt = self.prompt_in(report);
            update(&mut self.prompt, &prompt);
            self.was_resumed |= report.hook.has_history;
        }
    }

    /// Returns whether the prompt in `report` would be a new task.
    pub(super) fn is_changed_by(&self, report: &Report) -> bool {
        self.prompt_in(report).is_some_and(|prompt| Some(prompt) != self.prompt)
    }

    /// The prompt in `report`, if that is a task. A short reply keeps the task before it.
    fn prompt_in(&self, report: &Report) -> Option<String> {
        // A host wraps its own messages to the model in tags.
        let prompt = report.prompt.as_deref().filter(|prompt| !prompt.starts_with('<'))?;
        (self.prompt.is_none() || !is_a_reply(prompt)).then(|| excerpt::name(prompt))
    }

    /// Returns whether the session has had a prompt. Hosts keep no other.
    pub(crate) fn has_begun(&self) -> bool {
        self.prompt.is_some() || self.was_resumed
    }

    /// Returns the host's title, else the prompt. An earlier release stored the `name` that the person gave as the title too.
    pub(crate) fn text(&self, name: Option<&str>) -> Option<&str> {
        self.title.as_deref().filter(|title| Some(*title) != name).or(self.prompt.as_deref())
    }
}

fn is_a_reply(prompt: &str) -> bool {
    let words = crate::text::words(prompt);
    let is_a_choice = |word: &str| word.len() == 1 || word.bytes().all(|byte| byte.is_ascii_digit());
    let is_reply_word = |word: &str| is_a_choice(word) || REPLY_WORDS.split(' ').any(|known| known == word);
    prompt.chars().count() <= 3 || (words.split(' ').count() <= MOST_REPLY_WORDS && words.split(' ').all(is_reply_word))
}
