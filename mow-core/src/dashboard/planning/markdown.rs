//! A tolerant reader for the Markdown that models write, whose tables are often not valid CommonMark.

use std::borrow::Cow;

use crate::{
    Problem,
    fence::Fence,
    text::{strip_prefix_ci, words},
};

/// Further columns are ignored, so that finding a cell costs little in any table.
const MOST_COLUMNS: usize = 256;
/// Further lines of a file, and cells of a table, are not read, so that memory stays near the file's size.
const MOST_LINES: usize = 100_000;
const MOST_CELLS: usize = 1_000_000;

/// Returns the lines that can be structure, trimmed and numbered from 1: none from fenced code or a comment.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut fence = Fence::default();
    let mut in_comment = false;
    let numbered = text.trim_start_matches('\u{feff}').lines().take(MOST_LINES).enumerate();
    numbered.map(|(index, line)| (index + 1, line.trim())).filter(move |(_, line)| {
        if in_comment || (!fence.is_open() && line.starts_with("<!--")) {
            in_comment = !line.contains("-->");
            return false;
        }
        !fence.covers(line)
    })
}

/// Returns the lines whose meaning a control character hides, as in text pasted from a terminal, and those past the limit.
pub(super) fn garbled(text: &str) -> Vec<Problem> {
    let hidden = lines(text).filter(|(_, line)| line.starts_with(char::is_control));
    let too_long = (text.len() > MOST_LINES && text.lines().nth(MOST_LINES).is_some())
        .then(|| Problem::new(format!("lines past the limit of {MOST_LINES} are not read")));
    let hidden =
        hidden.map(|(number, _)| Problem::at(number, "it starts with a control character, such as a colour code"));
    too_long.into_iter().chain(hidden).collect()
}

/// Returns a heading's level and text.
pub(super) fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    ((1..=6).contains(&level) && !title.starts_with(['|', '!']) && !title.trim_start().starts_with('|'))
        .then(|| (level, title.trim().trim_end_matches('#').trim_end()))
}

/// `text` without bold, code and surrounding italic marks.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'*' | b'_' | b'`')) {
        return text.trim().into();
    }
    text.replace("**", "").replace('`', "").trim().trim_matches(['*', '_']).trim().to_owned().into()
}

/// Returns the value of a line such as `status: done` or `**Status:** Done`.
pub(super) fn field(line: &str, name: &str) -> Option<String> {
    let rest = strip_prefix_ci(line.trim_start_matches(['*', '_', '-', ' ']), name)?;
    let value = rest.trim_start_matches(['*', '_', ' ']).strip_prefix(':')?;
    Some(plain(value).trim_matches(['"', '\'']).to_owned())
}

fn front_matter_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut lines = text.trim_start_matches('\u{feff}').trim_start().lines();
    let opens = lines.next().is_some_and(|line| line.trim() == "---");
    lines.take_while(move |line| opens && line.trim() != "---")
}

/// Returns how many items a top-level list of the YAML front matter has.
pub(super) fn front_matter_items(text: &str, name: &str) -> usize {
    let is_key = |line: &&str| line.starts_with(char::is_alphabetic);
    let mut lines = front_matter_lines(text).skip_while(|line| !(is_key(line) && field(line, name).is_some()));
    let inline = lines.next().and_then(|line| crate::json::Json::parse(line.split_once(':')?.1).ok());
    let items = lines.take_while(|line| !is_key(line)).filter(|line| line.trim_start().starts_with('-'));
    let indents: Vec<_> = items.map(|line| line.len() - line.trim_start().len()).collect();
    inline.map_or(0, |list| list.items().len())
        + indents.iter().filter(|indent| Some(*indent) == indents.first()).count()
}

/// Returns a top-level field of the YAML front matter.
pub(super) fn front_matter(text: &str, name: &str) -> Option<String> {
    front_matter_lines(text)
        .filter(|line| line.starts_with(char::is_alphabetic))
        .find_map(|line| field(line.split(" #").next()?, name))
}

/// Returns whether a cell holds nothing, or a placeholder such as `--`.
pub(super) fn is_blank(cell: &str) -> bool {
    !cell.starts_with(|c: char| c.is_ascii_digit())
        && matches!(words(cell).as_str(), "" | "none" | "n a" | "tbd" | "none yet" | "no active phases")
}

/// The cells of a table's row.
pub(super) type Cells<'a> = Vec<Cow<'a, str>>;

pub(super) fn cells(line: &str) -> Cells<'_> {
    let mut previous = ' ';
    let is_border = |c| std::mem::replace(&mut previous, c) != '\\' && c == '|';
    let has_escapes = line.contains('\\');
    let cell =
        |text| if has_escapes { plain(&str::replace(text, "\\|", "|")).into_owned().into() } else { plain(text) };
    let mut cells = Vec::with_capacity(8);
    cells.extend(line.strip_prefix('|').unwrap_or(line).split_terminator(is_border).take(MOST_COLUMNS).map(cell));
    cells
}

pub(super) fn is_rule(line: &str) -> bool {
    line.bytes().all(|byte| b"|-: \t".contains(&byte)) && line.contains("--") && !line.contains("| -- |")
}

/// The table under one heading.
#[derive(Debug, Default)]
pub(super) struct Table<'a> {
    columns: Vec<String>,
    pub(super) rows: Vec<(usize, Cells<'a>)>,
    /// The first line of a table there that lacks the key column.
    stray: Option<usize>,
    header_line: usize,
}

impl<'a> Table<'a> {
    /// Reads the table that has a column `key`, under the heading that starts with `title`.
    pub(super) fn find(text: &'a str, title: &str, key: &str) -> Self {
        let mut lines = lines(text).filter(|(_, line)| !line.is_empty()).peekable();
        let mut table = Self::default();
        let is_title = |(_, line)| heading(line).filter(|(_, text)| words(text).starts_with(title));
        let Some((level, _)) = lines.find_map(is_title) else { return table };
        let (mut inside, mut kept_cells) = (false, 0);
        while let Some((number, line)) = lines.next() {
            if heading(line).is_some_and(|(deeper, _)| deeper <= level) || kept_cells > MOST_CELLS {
                break;
            }
            if !line.contains('|') || is_rule(line) {
                continue;
            }
            let cells = cells(line);
            let names = || cells.iter().map(|cell| words(cell)).collect::<Vec<_>>();
            let mut is_above_rule = || lines.peek().is_some_and(|(_, next)| next.contains('|') && is_rule(next));
            let has_digit = cells.iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
            if table.columns.is_empty() && cells.iter().any(|cell| words(cell) == key) {
                (table.columns, table.header_line, table.stray, inside) = (names(), number, None, true);
            } else if table.columns.is_empty() {
                table.stray.get_or_insert(number);
            } else if !has_digit && (is_above_rule() || names() == table.columns) {
                // The header of another table, or of this one again.
                inside = names() == table.columns;
            } else if inside
                && (line.starts_with(|c: char| c == '|' || c.is_ascii_digit())
                    || cells.len() + 1 >= table.columns.len())
            {
                kept_cells += cells.len();
                table.rows.push((number, cells));
            }
        }
        table
    }

    /// Says so if the table under `title` lacks its `key` column, or its Status column.
    pub(super) fn missing_column(&self, title: &str, key: &str) -> Option<Problem> {
        let lacks = |line, column| Problem::at(line, format!("the {title} table has no {column} column"));
        let has_no_status = !self.rows.is_empty() && !self.columns.iter().any(|column| column == "status");
        self.stray.map(|line| lacks(line, key)).or_else(|| has_no_status.then(|| lacks(self.header_line, "Status")))
    }

    /// Returns a row's cell in the first column with one of these names; empty if there is none.
    pub(super) fn cell<'r>(&self, row: &'r Cells<'_>, names: &[&str]) -> &'r str {
        let column = self.columns.iter().position(|column| names.contains(&column.as_str()));
        column.and_then(|column| row.get(column)).map_or("", |cell| cell)
    }
}
