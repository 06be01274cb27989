//! What an agent was asked to do.

use super::excerpt;

/// The words of a reply that only tells the agent to carry on, or not to.
const REPLY_WORDS: &str = "y n yes yeah yep no nope ok okay sure go on ahead continue proceed carry keep going do it that this \
    please thanks thank you try again retry sounds looks good great fine lgtm right correct option the one both all first second";
/// A longer prompt is a task, whatever its words.
const MOST_REPLY_WORDS: usize = 5;

/// The task after the person has sent `prompt`, which is masked already. A short reply keeps the task before it.
pub(super) fn after_prompt(before: Option<String>, prompt: &str) -> Option<String> {
    // A host wraps its own messages to the model in tags.
    let is_the_persons = !prompt.is_empty() && !prompt.starts_with('<');
    if is_the_persons && (before.is_none() || !is_a_reply(prompt)) { Some(excerpt::name(prompt)) } else { before }
}

fn is_a_reply(prompt: &str) -> bool {
    let words = crate::text::words(prompt);
    let is_a_choice = |word: &str| word.len() == 1 || word.bytes().all(|byte| byte.is_ascii_digit());
    let is_reply_word = |word: &str| is_a_choice(word) || REPLY_WORDS.split(' ').any(|known| known == word);
    prompt.chars().count() <= 3 || (words.split(' ').count() <= MOST_REPLY_WORDS && words.split(' ').all(is_reply_word))
}
