//! The person's own words in a prompt, around which an editor or a host may have put more.

/// The tags of the blocks that an editor or a host puts before a prompt start so.
const CONTEXT_TAGS: &[&str] = &["ide_", "system-reminder", "system_reminder"];
/// How a prompt starts that has instructions before the person's words, and what stands just before those.
const WRAPPERS: &[(&str, &str)] = &[
    ("[[", "\nMy request: "),
    ("[[", "\nUser request: "),
    ("# Context from my IDE setup", "## My request for Codex:"),
];

/// How the messages start with which a host wakes its own model.
const WAKEUPS: &[&str] =
    &["<task-notification>", "<system_notification>", "You have not yet marked the task as complete"];

pub(crate) fn is_from_host(prompt: &str) -> bool {
    WAKEUPS.iter().any(|start| prompt.trim_start().starts_with(start))
}

pub(super) fn persons_words(prompt: &str) -> &str {
    let mut rest = prompt.trim_start();
    while let Some(after) = after_context_block(rest) {
        rest = after.trim_start();
    }
    let wrappers = WRAPPERS.iter().filter(|(start, _)| rest.starts_with(start));
    wrappers.filter_map(|(_, mark)| rest.split_once(mark)).map(|(_, words)| words).next().unwrap_or(rest)
}

fn after_context_block(text: &str) -> Option<&str> {
    let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
    if !CONTEXT_TAGS.iter().any(|start| tag.starts_with(start)) {
        return None;
    }
    rest.split_once(&format!("</{tag}>")).map(|(_, after)| after)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_program_put_before_the_persons_words_is_left_out() {
        for prompt in [
            "Fix the login",
            "<ide_opened_file>The user opened a.rs</ide_opened_file>\nFix the login",
            "<ide_opened_file>a.rs</ide_opened_file> <ide_selection>if a > b</ide_selection>Fix the login",
            "[[PLAN]] I want a plan. Please:\n1. Look\n\nMy request: Fix the login",
            "# Context from my IDE setup:\n\n## Active file: a.rs\n\n## My request for Codex:\nFix the login",
        ] {
            assert_eq!(persons_words(prompt).trim(), "Fix the login");
        }
    }

    #[test]
    fn the_persons_own_markup_stays() {
        for prompt in ["<div>is broken</div> here", "<ide_selection>never closed", "[[wiki]] links break"] {
            assert_eq!(persons_words(prompt), prompt);
        }
    }
}
