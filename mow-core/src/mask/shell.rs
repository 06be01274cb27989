//! Reads text as a shell would, and keeps the place of every word. It never fails: a quote with no end is a letter.

use std::{borrow::Cow, ops::Range};

/// Stands for each byte of a colour code.
const COLOUR: u8 = 1;
/// Stands for each byte of a literal `\n`, `\r` or `\t`.
const BREAK: u8 = 2;
pub(super) const WRITTEN_BREAK: char = BREAK as char;

pub(super) fn is_filler(c: char) -> bool {
    c == char::from(COLOUR) || c == char::from(BREAK)
}

/// `text` at the same length, with fillers for the escapes that would join or hide a secret's name.
pub(super) fn without_escapes(text: &str) -> Cow<'_, str> {
    const COLOUR_STARTS: [&str; 6] = ["\x1b[", "\\033[", "\\e[", "\\x1b[", "\\x1B[", "\\u001b["];
    if !text.contains(['\\', '\x1b']) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let colour = COLOUR_STARTS.iter().find_map(|start| {
            let after = rest.strip_prefix(start)?.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            after.strip_prefix(['m', 'K']).map(|after| rest.len() - after.len())
        });
        let (filler, length) = match (colour, rest.as_bytes()) {
            (Some(length), _) => (Some(COLOUR), length),
            (_, [b'\\', b'n' | b'r' | b't', ..]) => (Some(BREAK), 2),
            (_, [b'\\', b'\\', ..]) => (None, 2),
            _ => (None, next.len_utf8()),
        };
        match filler {
            Some(filler) => plain.extend(std::iter::repeat_n(char::from(filler), length)),
            None => plain.push_str(&rest[..length]),
        }
        rest = &rest[length..];
    }
    plain.into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// It is known to be a command.
    Shell,
    /// It may be a command, a file or a message, with apostrophes and Markdown.
    Prose,
    /// It is a line of source code, where a word with no quotes is most often a variable. It is parsed as prose is.
    Code,
    /// It is a line of YAML or JSON, whose fields the rules for its layout have judged. It is parsed as prose is.
    Fields,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Bare,
    Quoted,
    /// A variable or a command substitution.
    Expansion,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Its text, without the quotes around it.
    pub(super) range: Range<usize>,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) span: Range<usize>,
    pub(super) parts: Vec<Part>,
}

impl Word {
    pub(super) fn text<'a>(&self, text: &'a str) -> &'a str {
        &text[self.span.clone()]
    }

    /// Its text without the quotes and colour codes at its ends.
    pub(super) fn unquoted<'a>(&self, text: &'a str) -> &'a str {
        self.text(text).trim_matches(|c| matches!(c, '\'' | '"' | '\\') || is_filler(c))
    }

    pub(super) fn parts_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Part> {
        let (start, end) = (range.start, range.end);
        let first = self.parts.partition_point(|part| part.range.end <= start);
        self.parts[first..].iter().take_while(move |part| part.range.start < end && start < end)
    }
}

/// The words between two operators. The target of a redirection is none of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Command {
    pub(super) words: Vec<Word>,
    /// What a here-string or a here-document feeds it.
    pub(super) input: Vec<Word>,
    /// The file of its first redirection.
    pub(super) output: Option<Word>,
    /// The first byte of the operator that ends it, or zero.
    pub(super) ended_by: u8,
}

/// A region that is to be read again by itself.
#[derive(Clone, Debug)]
pub(super) struct Inner {
    pub(super) region: Range<usize>,
    pub(super) dialect: Dialect,
    pub(super) is_substitution: bool,
    /// The expansions that the shell around it makes there.
    pub(super) expansions: Vec<Range<usize>>,
}

#[derive(Debug, Default)]
pub(super) struct Script {
    pub(super) commands: Vec<Command>,
    pub(super) inner: Vec<Inner>,
    /// No quote was taken for an apostrophe.
    pub(super) is_exact: bool,
}

/// What the next word is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Argument,
    RedirectionTarget,
    HereString,
    HereDocumentEnd,
}

pub(super) fn parse(text: &str, region: Range<usize>, dialect: Dialect) -> Script {
    let script = Script { is_exact: true, ..Script::default() };
    let text = &text[..region.end];
    Parser { text, at: region.start, dialect, script, here_documents: Vec::new(), unclosed: Vec::new() }.run()
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    script: Script,
    /// The end mark and the command's index of each here-document that starts on the next line.
    here_documents: Vec<(&'a str, usize)>,
    /// The marks that are known to come no more, so that the rest is searched for each only once.
    unclosed: Vec<&'static str>,
}

fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, BREAK | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn run(mut self) -> Script {
        let (mut command, mut role) = (Command::default(), Role::Argument);
        loop {
            let (length, next_role) = match self.rest() {
                [b'\\', b'\n', ..] => (2, role),
                [b' ' | b'\t' | b'\r' | b'\x0c', ..] => (1, role),
                [b'<', b'<', b'<', ..] => (3, Role::HereString),
                [b'<', b'<', b'-', ..] => (3, Role::HereDocumentEnd),
                [b'<', b'<', ..] => (2, Role::HereDocumentEnd),
                [b'>' | b'<', b'&' | b'|', ..] => (2, Role::RedirectionTarget),
                // In a message, `>` is a prompt or a quotation.
                [b'>', b' ', ..] if self.dialect != Dialect::Shell && command.words.is_empty() => (1, role),
                [b'>' | b'<', ..] => (1, Role::RedirectionTarget),
                [b'#', ..] if self.dialect == Dialect::Shell => {
                    let end = self.line_end(self.at);
                    self.read_again(self.at + 1..end, Dialect::Prose, Vec::new());
                    (end - self.at, role)
                }
                [] | [b'\n' | BREAK | b';' | b'&' | b'|' | b'(' | b')', ..] => {
                    let Some(operator) = self.end_command(std::mem::take(&mut command)) else { return self.script };
                    if operator == b'\n' {
                        self.read_here_documents();
                    }
                    (0, Role::Argument)
                }
                _ => {
                    let word = self.word();
                    match role {
                        Role::Argument => command.words.push(word),
                        Role::HereString => command.input.push(word),
                        Role::HereDocumentEnd => {
                            self.here_documents.push((word.unquoted(self.text), self.script.commands.len()))
                        }
                        Role::RedirectionTarget => drop(command.output.get_or_insert(word)),
                    }
                    (0, Role::Argument)
                }
            };
            self.at += length;
            role = next_role;
        }
    }

    /// Ends `command` at the operator that comes next, and returns that. There is none at the end of the text.
    fn end_command(&mut self, command: Command) -> Option<u8> {
        let operator = self.rest().first().copied();
        self.script.commands.push(Command { ended_by: operator.unwrap_or(0), ..command });
        self.at += usize::from(operator.is_some());
        operator
    }

    fn line_end(&self, from: usize) -> usize {
        self.text[from..].find('\n').map_or(self.text.len(), |offset| from + offset)
    }

    fn read_again(&mut self, region: Range<usize>, dialect: Dialect, expansions: Vec<Range<usize>>) {
        self.script.inner.push(Inner { region, dialect, is_substitution: false, expansions });
    }

    /// Each line of a here-document is read by itself, since a file's quotes need not pair up.
    fn read_here_documents(&mut self) {
        for (end_mark, command) in std::mem::take(&mut self.here_documents) {
            while self.at < self.text.len() {
                let line = self.at..self.line_end(self.at);
                self.at = (line.end + 1).min(self.text.len());
                if self.text[line.clone()].trim() == end_mark {
                    break;
                }
                let parts = self.expanding_parts(line.clone());
                let substitutions =
                    parts.iter().filter(|part| part.kind == Kind::Expansion).map(|part| part.range.clone());
                // With a quoted end mark, backticks are Markdown or code, and nothing runs.
                let runs = |range: &Range<usize>| {
                    !self.text[range.clone()].starts_with('`') || self.text[range.clone()].contains(' ')
                };
                let expansions = substitutions.filter(runs).collect();
                self.read_again(line.clone(), Dialect::Prose, expansions);
                self.script.commands[command].input.push(Word { span: line, parts });
            }
        }
    }

    fn word(&mut self) -> Word {
        let (start, mut parts) = (self.at, Vec::<Part>::new());
        while let Some(byte) = self.rest().first().copied().filter(|byte| !ends_word(*byte)) {
            if let Some(end) = self.expansion_end(self.at) {
                self.read_substitution(self.at..end);
                parts.push(Part { range: self.at..end, kind: Kind::Expansion });
                self.at = end;
            } else if let Some(content) = self.quoted(start) {
                self.read_quoted(content, byte, &mut parts);
            } else {
                let escaped = usize::from(byte == b'\\' && self.rest().len() > 1);
                let end = self.text.ceil_char_boundary(self.at + escaped + 1);
                match parts.last_mut().filter(|last| last.kind == Kind::Bare && last.range.end == self.at) {
                    Some(last) => last.range.end = end,
                    None => parts.push(Part { range: self.at..end, kind: Kind::Bare }),
                }
                self.at = end;
            }
        }
        Word { span: start..self.at, parts }
    }

    fn read_quoted(&mut self, content: Range<usize>, mark: u8, parts: &mut Vec<Part>) {
        let own = match mark {
            b'"' | b'\\' => self.expanding_parts(content.clone()),
            _ => vec![Part { range: content.clone(), kind: Kind::Quoted }],
        };
        let expansions =
            own.iter().filter(|part| part.kind == Kind::Expansion).map(|part| part.range.clone()).collect();
        let dialect = if self.dialect == Dialect::Shell { Dialect::Shell } else { Dialect::Prose };
        self.read_again(content, dialect, expansions);
        parts.extend(own);
    }

    /// The parts of text in which variables and substitutions work.
    fn expanding_parts(&mut self, content: Range<usize>) -> Vec<Part> {
        let whole = self.text;
        self.text = &whole[..content.end];
        let unclosed = self.unclosed.clone();
        let (mut parts, mut start, mut at) = (Vec::new(), content.start, content.start);
        while at < content.end {
            match self.expansion_end(at) {
                Some(end) => {
                    parts.push(Part { range: start..at, kind: Kind::Quoted });
                    parts.push(Part { range: at..end, kind: Kind::Expansion });
                    (start, at) = (end, end);
                }
                None => at += 1 + usize::from(matches!(self.text.as_bytes()[at..], [b'\\', ..] | [b'$', b'$', ..])),
            }
        }
        parts.push(Part { range: start..content.end, kind: Kind::Quoted });
        (self.text, self.unclosed) = (whole, unclosed);
        parts
    }

    fn read_substitution(&mut self, range: Range<usize>) {
        let (region, dialect) = match self.text.as_bytes()[range.clone()] {
            [b'$', b'(', ..] => (range.start + 2..range.end, self.dialect),
            [b'`', _, ..] => (range.start + 1..range.end - 1, self.dialect),
            _ => return,
        };
        self.script.inner.push(Inner { region, dialect, is_substitution: true, expansions: Vec::new() });
    }

    /// The end of the variable or the substitution that starts at `at`, if one does.
    fn expansion_end(&mut self, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        match bytes[at..] {
            [b'$', b'(', ..] => Some(self.bracket_end(at + 1, b'(', b')')),
            [b'$', b'{', ..] => Some(self.bracket_end(at + 1, b'{', b'}')),
            [b'$', first, ..] if is_in_name(&first) => {
                Some(at + 1 + bytes[at + 1..].iter().take_while(|it| is_in_name(it)).count())
            }
            [b'`', ..] => self.closing("`", at + 1).map(|end| end + 1),
            _ => None,
        }
    }

    /// The end of the brackets that open at `at`. Those that never close take the rest.
    fn bracket_end(&self, at: usize, open: u8, close: u8) -> usize {
        let (mut depth, mut quote) = (0, None);
        let mut bytes = self.text.bytes().enumerate().skip(at);
        while let Some((index, byte)) = bytes.next() {
            match (byte, quote) {
                (b'\\', None | Some(b'"')) => drop(bytes.next()),
                (_, Some(mark)) if byte == mark => quote = None,
                (_, Some(_)) => {}
                (b'\'' | b'"', None) => quote = Some(byte),
                _ if byte == open => depth += 1,
                _ if byte == close && depth == 1 => return index + 1,
                _ if byte == close => depth -= 1,
                _ => {}
            }
        }
        self.text.len()
    }

    /// Passes over the quotes that open here, if any do, and returns what is inside them.
    fn quoted(&mut self, word_start: usize) -> Option<Range<usize>> {
        let mark = match self.rest() {
            [b'\'', ..] if self.is_apostrophe(word_start) => {
                self.script.is_exact = false;
                return None;
            }
            [b'\'', ..] => "'",
            [b'"', ..] => "\"",
            // Inside double quotes, and in JSON, this is how quotes are written.
            [b'\\', b'"', ..] => "\\\"",
            _ => return None,
        };
        let content = self.at + mark.len()..self.closing(mark, self.at + mark.len())?;
        self.script.is_exact &= mark.len() == 1;
        self.at = content.end + mark.len();
        Some(content)
    }

    fn is_apostrophe(&self, word_start: usize) -> bool {
        let before = &self.text.as_bytes()[word_start..self.at];
        let ending: Vec<_> = self.rest()[1..].iter().copied().take_while(u8::is_ascii_alphanumeric).take(3).collect();
        self.dialect != Dialect::Shell
            && before.last().is_some_and(u8::is_ascii_alphabetic)
            && before[0] != b'-'
            && matches!(&ending[..], b"" | b"s" | b"t" | b"d" | b"m" | b"re" | b"ve" | b"ll")
    }

    /// Where `mark` closes what opened before `from`.
    fn closing(&mut self, mark: &'static str, from: usize) -> Option<usize> {
        if self.unclosed.contains(&mark) {
            return None;
        }
        let (bytes, mut at) = (self.text.as_bytes(), from);
        while at < bytes.len() {
            match bytes[at..] {
                // In a message, a quote that is not closed on its line is no quote.
                [b'\n', ..] if self.dialect != Dialect::Shell => return None,
                _ if bytes[at..].starts_with(mark.as_bytes()) => return Some(at),
                [b'\\', ..] if mark != "'" => at += 2,
                [b'$', b'(', ..] if mark == "\"" => at = self.bracket_end(at + 1, b'(', b')'),
                _ => at += 1,
            }
        }
        self.unclosed.push(mark);
        None
    }
}
