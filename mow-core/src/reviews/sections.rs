//! The sections of a Markdown file that drift compares.

use std::{collections::HashSet, ops::Range};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

/// A heading of the second level, and its lines that count.
pub(super) struct Section {
    pub(super) heading: String,
    /// The heading in the form in which it is compared.
    pub(super) key: String,
    pub(super) lines: Vec<SectionLine>,
}

pub(super) struct SectionLine {
    /// Its number in its file.
    pub(super) number: usize,
    pub(super) text: String,
    /// The text in the form in which it is compared.
    pub(super) key: String,
}

/// A line that holds nothing but a tag, by that tag's name.
enum TagLine<'a> {
    Opens(&'a str),
    Closes(&'a str),
}

fn tag_line(line: &str) -> Option<TagLine<'_>> {
    let inside = line.trim().strip_prefix('<')?.strip_suffix('>').filter(|it| !it.contains(['<', '>']))?;
    let name = inside.trim_start_matches('/').split_whitespace().next()?;
    let is_a_name = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    is_a_name.then(|| if inside.starts_with('/') { TagLine::Closes(name) } else { TagLine::Opens(name) })
}

/// Follows the fences of code blocks, line by line, and says whether this line is outside them.
fn is_prose(line: &str, is_in_code: &mut bool) -> bool {
    let is_a_fence = ["```", "~~~"].iter().any(|mark| line.trim_start().starts_with(mark));
    *is_in_code ^= is_a_fence;
    !is_a_fence && !*is_in_code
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

/// Prompts wrap their parts in tags and indent them, and Markdown would take those parts for HTML or code. No place in the text moves.
fn with_plain_tags(text: &str) -> String {
    let (mut depth, mut is_in_code) = (0_usize, false);
    let plain = |line: &str| {
        let (content, is_prose) = (line.trim(), is_prose(line, &mut is_in_code));
        let length = line.trim_end_matches(['\r', '\n']).len();
        let unindented = |kept: &str| [kept, &" ".repeat(length - kept.len()), &line[length..]].concat();
        match tag_line(line).filter(|_| is_prose) {
            Some(tag) => {
                depth = if matches!(tag, TagLine::Opens(_)) { depth + 1 } else { depth.saturating_sub(1) };
                unindented("")
            }
            None if content.starts_with('<') && !content.starts_with("<!") => line.replacen('<', "(", 1),
            None if depth > 0 => unindented(content),
            None => line.to_owned(),
        }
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
            Some(length) => {
                // The later lines keep their numbers.
                kept.extend(text[start..start + length].matches('\n'));
                start + length + "-->".len()
            }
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

/// A heading of the first two levels.
struct Heading {
    level: HeadingLevel,
    place: Range<usize>,
    words: String,
    is_underlined: bool,
    /// It is underlined in a way that a rule below a paragraph would not be.
    stands_out: bool,
}

/// `known` holds the references' headings. A rule right below a line makes that a heading too, which its writer seldom means.
fn headings(text: &str, known: &HashSet<String>) -> Vec<Heading> {
    let (mut headings, mut is_inside) = (Vec::<Heading>::new(), false);
    for (event, place) in Parser::new(text).into_offset_iter() {
        match (event, headings.last_mut()) {
            (Event::Start(Tag::Heading { level, .. }), _) if level <= HeadingLevel::H2 => {
                let lines: Vec<_> = text[place.clone()].lines().map(str::trim).collect();
                let stands_out =
                    matches!(lines[..], [words, line] if line.starts_with('=') || line.len() == words.chars().count());
                headings.push(Heading {
                    level,
                    place,
                    words: String::new(),
                    is_underlined: lines.len() > 1,
                    stands_out,
                });
                is_inside = true;
            }
            (Event::End(TagEnd::Heading(_)), _) => is_inside = false,
            // Only the line above the underline can be meant.
            (Event::SoftBreak | Event::HardBreak, Some(heading)) if is_inside => {
                heading.words.clear();
                heading.place.start = place.end;
            }
            (Event::Text(words) | Event::Code(words) | Event::InlineHtml(words), Some(heading)) if is_inside => {
                heading.words.push_str(&words)
            }
            _ => {}
        }
    }
    let underlines_all = headings.iter().all(|heading| heading.is_underlined || heading.level != HeadingLevel::H2);
    headings
        .retain(|it| !it.is_underlined || it.stands_out || underlines_all || known.contains(&comparable(&it.words)));
    headings
}

/// The lines of `body` that count, of which the first has this number. A tag that was opened above the section ends it as it closes.
fn lines_of(body: &str, first_number: usize) -> Vec<SectionLine> {
    let (mut lines, mut open, mut is_in_code) = (Vec::new(), Vec::new(), false);
    for (number, text) in (first_number..).zip(body.lines()) {
        let is_prose = is_prose(text, &mut is_in_code);
        match tag_line(text).filter(|_| is_prose) {
            Some(TagLine::Opens(name)) => open.push(name),
            Some(TagLine::Closes(name)) => match open.iter().rposition(|opened| *opened == name) {
                Some(depth) => open.truncate(depth),
                None => break,
            },
            None => {}
        }
        lines.push(SectionLine { number, text: text.trim().to_owned(), key: comparable(text) });
    }
    lines.retain(|line| !line.key.is_empty());
    // These lead to the next section.
    while lines.pop_if(|line| is_a_rule(&line.key) || matches!(tag_line(&line.key), Some(TagLine::Opens(_)))).is_some()
    {
    }
    lines
}

/// `known` holds the keys of the references' headings, where those have been read.
pub(super) fn sections(whole: &str, known: &HashSet<String>) -> Vec<Section> {
    let count_lines = |text: &str| text.matches('\n').count();
    let rest = without_front_matter(whole);
    let text = without_comments(&rest.replace('\u{a0}', " "));
    let headings = headings(&with_plain_tags(&text), known);
    let ends = headings.iter().skip(1).map(|heading| heading.place.start).chain([text.len()]);
    let (mut number, mut counted) = (1 + count_lines(whole) - count_lines(rest), 0);
    // A line that was unindented for the parser has other characters at the same places.
    let boundary = |place: usize| (place..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
    let section = |(heading, end): (&Heading, usize)| {
        let start = boundary(heading.place.end);
        number += count_lines(&text[std::mem::replace(&mut counted, start)..start]);
        let lines = lines_of(&text[start..boundary(end).max(start)], number);
        Section { key: comparable(&heading.words), heading: heading.words.clone(), lines }
    };
    headings.iter().zip(ends).filter(|(heading, _)| heading.level == HeadingLevel::H2).map(section).collect()
}

/// Returns a copy's lines without the part that follows it: a tag that the reference lacks, and that opens after the last line which the two share.
pub(super) fn without_next_part<'a>(copy: &'a [SectionLine], reference: &[SectionLine]) -> &'a [SectionLine] {
    let mut missing: HashSet<_> = reference.iter().map(|line| &line.key).collect();
    let shared =
        copy.iter().enumerate().filter(|(_, line)| missing.remove(&line.key)).last().map_or(0, |(place, _)| place + 1);
    let start = shared.max(reference.len()).min(copy.len());
    let Some(tag) = copy[start..].iter().position(|line| matches!(tag_line(&line.key), Some(TagLine::Opens(_)))) else {
        return copy;
    };
    let end = copy[..start + tag].iter().rposition(|line| !is_a_rule(&line.key)).map_or(0, |last| last + 1);
    &copy[..end]
}
