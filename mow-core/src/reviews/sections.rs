//! The sections of a Markdown file that drift compares.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

/// A heading of the second level, and its lines that count.
pub(super) struct Section {
    pub(super) heading: String,
    /// The heading in the form in which it is compared.
    pub(super) key: String,
    pub(super) lines: Vec<String>,
}

/// Editors and browsers change spaces and accents as text is pasted.
fn comparable(text: &str) -> String {
    text.replace('\u{a0}', " ").trim().nfc().collect::<String>().to_lowercase()
}

fn without_front_matter(text: &str) -> &str {
    let mut lines = text.trim_start_matches('\u{feff}').trim_start().split_inclusive('\n');
    let (whole, is_rule) = (text.trim_start_matches('\u{feff}').trim_start(), |line: &str| line.trim_end() == "---");
    let mut length = lines.next().filter(|first| is_rule(first)).map_or(0, str::len);
    let closed = length > 0 && lines.inspect(|line| length += line.len()).any(is_rule);
    if closed { &whole[length..] } else { whole }
}

/// Prompts wrap their parts in tags, and Markdown would take whatever is right below one for HTML. No place in the text moves.
fn with_plain_tags(text: &str) -> String {
    let plain = |line: &str| {
        if line.starts_with('<') && !line.starts_with("<!") { line.replacen('<', "(", 1) } else { line.to_owned() }
    };
    text.split_inclusive('\n').map(plain).collect()
}

/// The text without its HTML comments. In code, and where it is never closed, `<!--` opens none.
fn without_comments(text: &str) -> String {
    let is_code = |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let plain = with_plain_tags(text);
    let mut code =
        Parser::new(&plain).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).peekable();
    let (mut kept, mut read) = (String::new(), 0);
    let last_close = text.rfind("-->").unwrap_or(0);
    let mut openings = Vec::new();
    for (start, _) in text.match_indices("<!--") {
        while code.next_if(|range| range.end <= start).is_some() {}
        if code.peek().is_none_or(|range| !range.contains(&start)) {
            openings.push(start);
        }
    }
    for start in openings {
        if start < read {
            continue;
        }
        kept.push_str(&text[read..start]);
        read = match (start < last_close).then(|| text[start..].find("-->")).flatten() {
            Some(length) => start + length + "-->".len(),
            None => {
                // Markdown would hide the rest of the file.
                kept.push_str("&lt;");
                start + 1
            }
        };
    }
    kept + &text[read..]
}

fn is_a_rule(line: &str) -> bool {
    let marks = line.replace(' ', "");
    marks.len() >= 3 && ['-', '*', '_'].iter().any(|mark| marks.chars().all(|own| own == *mark))
}

/// Each heading of the first two levels, with its place and its words.
fn headings(text: &str) -> Vec<(HeadingLevel, Range<usize>, String)> {
    let (mut headings, mut is_inside) = (Vec::<(_, _, String)>::new(), false);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, headings.last_mut()) {
            // A rule right below a line would make that a heading, which no writer of these files means.
            (Event::Start(Tag::Heading { level, .. }), _)
                if level <= HeadingLevel::H2 && text[range.clone()].trim_start().starts_with('#') =>
            {
                headings.push((level, range, String::new()));
                is_inside = true;
            }
            (Event::End(TagEnd::Heading(_)), _) => is_inside = false,
            (Event::Text(words) | Event::Code(words) | Event::InlineHtml(words), Some((_, _, heading)))
                if is_inside =>
            {
                heading.push_str(&words)
            }
            _ => {}
        }
    }
    headings
}

pub(super) fn sections(text: &str) -> Vec<Section> {
    let text = without_comments(&without_front_matter(text).replace('\u{a0}', " "));
    let headings = headings(&with_plain_tags(&text));
    let ends = headings.iter().skip(1).map(|(_, range, _)| range.start).chain([text.len()]);
    let own = headings.iter().zip(ends).filter(|((level, ..), _)| *level == HeadingLevel::H2);
    let section = |((_, range, heading), end): (&(_, Range<usize>, String), usize)| {
        let mut lines: Vec<_> = text[range.end..end].lines().map(comparable).filter(|line| !line.is_empty()).collect();
        while lines.pop_if(|line| is_a_rule(line)).is_some() {}
        Section { key: comparable(heading), heading: heading.clone(), lines }
    };
    own.map(section).collect()
}
