//! The words of a text in Markdown, for one line.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A sentence with fewer words, such as "Done.", says too little, so the next one is added.
const LEAST_WORDS: usize = 3;

/// A paragraph, a list's item, a heading, a table's row or a piece of code.
struct Block {
    words: String,
    /// It is a paragraph or an item, and not all in bold, as a heading in disguise is.
    is_prose: bool,
}

fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let (mut words, mut is_prose) = (String::new(), false);
    // How many tags are open whose text is no prose.
    let mut depth = 0;
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::Start(Tag::Strong | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_)) => depth += 1,
            Event::End(TagEnd::Strong | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table) => depth -= 1,
            _ => {}
        }
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                is_prose |= depth == 0 && text.contains(char::is_alphanumeric);
                words.push_str(&text);
            }
            Event::End(TagEnd::Strong) => is_prose |= depth == 0 && words.ends_with(['.', '!']),
            Event::End(TagEnd::Emphasis | TagEnd::Link | TagEnd::Image) => {}
            Event::End(TagEnd::TableCell) => words.push(' '),
            Event::SoftBreak | Event::HardBreak => words.push('\n'),
            Event::End(_) | Event::Start(Tag::List(_) | Tag::CodeBlock(_)) if !words.trim().is_empty() => {
                blocks.push(Block { words: std::mem::take(&mut words), is_prose: std::mem::take(&mut is_prose) });
            }
            _ => {}
        }
    }
    blocks
}

/// Returns the words of `text` without Markdown's marks. Its lines stay apart, and so does code.
pub(super) fn without_markdown(text: &str) -> String {
    let lines: Vec<_> = blocks(text).into_iter().map(|block| block.words).collect();
    lines.join("\n").trim().to_owned()
}

fn sentences(words: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, mark) in words.match_indices(['.', '!', '?', '。']) {
        let (end, rest) = (at + mark.len(), &words[at + mark.len()..]);
        let starts_another =
            rest.starts_with(char::is_whitespace) && !rest.trim_start().starts_with(char::is_lowercase);
        if mark == "。" || (starts_another && !words[..end].ends_with("e.g.")) {
            sentences.push(words[start..end].trim());
            start = end;
        }
    }
    sentences.push(words[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// Returns the first real sentence of a text that has several blocks, with a `…` if more follows.
/// It returns `None` for a single block, and for a text with no prose.
pub(super) fn first_sentence(text: &str) -> Option<String> {
    let blocks = blocks(text);
    if blocks.len() < 2 {
        return None;
    }
    let mut all = blocks.iter().filter(|block| block.is_prose).flat_map(|block| sentences(&block.words));
    let mut line = all.next()?.to_owned();
    for next in all {
        let is_short = line.split_whitespace().count() < LEAST_WORDS && line.ends_with(['.', '!']);
        if !is_short && !line.ends_with(':') {
            return Some(line + " …");
        }
        line = format!("{line} {next}");
    }
    let has_more = blocks.last().is_some_and(|block| !block.is_prose);
    Some(if has_more { line + " …" } else { line })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_the_first_real_sentence() {
        for (reply, line) in [
            ("## Summary\n\nI fixed the **login**. It was the cache.\n\n- a.ts\n- b.ts", "I fixed the login. …"),
            ("**Summary**\n\nAll 42 tests pass.\n\n```sh\nnpm test\n```", "All 42 tests pass. …"),
            (
                "Done.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nThe cart adds up in v1.2 now.",
                "Done. The cart adds up in v1.2 now.",
            ),
            ("I changed these:\n- the parser\n- the tests", "I changed these: the parser …"),
            ("**The deploy failed.**\n\nThe disk is full.", "The deploy failed. …"),
        ] {
            assert_eq!(first_sentence(reply).as_deref(), Some(line));
        }
        assert_eq!(first_sentence("One paragraph stays. It stays whole."), None);
        assert_eq!(first_sentence("# Title\n```\ncode\n```"), None);
    }
}
