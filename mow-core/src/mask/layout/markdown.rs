//! Markdown's tables, and its fenced blocks.

use super::Document;
use crate::mask::{
    format::Format,
    found::MASK,
    names::{Sign, is_in_name, is_listed, sign_of},
    values::is_unlike_a_variable,
};

/// The headings of a column that holds the values of the names to its left.
const VALUE_HEADINGS: &str = "value values default example secret password token setting";
/// A label announces the block below it if the secret's name is among this many of its last words.
const LABEL_WORDS: usize = 8;
/// A longer block is no lone secret.
const MOST_SECRET_LINES: usize = 3;

pub(super) fn in_blocks<'a>(lines: &[&'a str], document: &mut Document<'a>) {
    let mut index = 0;
    while let Some(line) = lines.get(index).map(|line| line.trim_start()) {
        let rest = &lines[index + 1..];
        if let Some(language) = line.strip_prefix("```").or(line.strip_prefix("~~~")) {
            let length = rest.iter().take_while(|inside| !inside.trim_start().starts_with(&line[..3])).count();
            let label = lines[..index].iter().rev().take(2).find(|above| !above.is_empty());
            in_fence(label.copied(), language.trim(), &rest[..length], document);
            index += length + 2;
        } else if line.starts_with('|') || rest.first().is_some_and(|next| is_rule_of_table(next)) {
            let length = rest.iter().take_while(|row| row.contains('|')).count();
            in_table(&lines[index..=index + length], document);
            index += length + 1;
        } else {
            below_label(line, rest, document);
            index += 1;
        }
    }
}

fn in_fence<'a>(label: Option<&str>, language: &str, lines: &[&'a str], document: &mut Document<'a>) {
    let named_file = label.and_then(|label| {
        let mut formats = label.split(['`', '*', ' ', ':']).filter(|word| word.contains('.')).map(Format::of_path);
        formats.find(|format| matches!(format, Format::Env | Format::Pgpass))
    });
    let format = Format::of_ending(&language.to_ascii_lowercase());
    match (format, named_file) {
        (Format::Unknown, Some(format)) => document.search(lines, format),
        (Format::Unknown | Format::Shell, _) => {}
        (format, _) => document.search(lines, format),
    }

    let Some(sign) = label.and_then(sign_of_label).filter(|_| lines.len() <= MOST_SECRET_LINES) else { return };
    for word in lines.iter().map(|line| line.trim()).filter(|line| !line.contains(' ') && !line.contains(MASK)) {
        // A lone word of letters is a program's name, unless the label says that it is the secret.
        let is_a_setting = word.trim_end_matches('=').contains('=');
        if !is_a_setting && (is_unlike_a_variable(word) || (sign > Sign::Weak && format != Format::Shell)) {
            document.hide_if_secret(word, sign);
        }
    }
}

/// Hides a generated word that stands alone below a label such as "Password:".
fn below_label<'a>(label: &str, next: &[&'a str], document: &mut Document<'a>) {
    if !label.trim_end_matches('*').ends_with(':') {
        return;
    }
    let Some(word) = next.iter().take(2).map(|line| line.trim().trim_matches('`')).find(|it| !it.is_empty()) else {
        return;
    };
    let is_a_setting = word.trim_end_matches('=').contains(['=', ':']);
    if is_unlike_a_variable(word) && !is_a_setting && sign_of_label(label) == Some(Sign::Strong) {
        document.hide_if_secret(word, Sign::Strong);
    }
}

/// How surely a line announces the block below it. It is sure only if it states the secret, as "The password is:" does.
fn sign_of_label(label: &str) -> Option<Sign> {
    let label = label.to_ascii_lowercase();
    let words: Vec<_> = label.split(|c| !is_in_name(c)).filter(|word| !word.is_empty()).collect();
    let place = words.iter().rev().take(LABEL_WORDS).position(|word| sign_of(word.trim_end_matches('.')).is_some())?;
    let states_it = words.last() == Some(&"is") || (place == 0 && words.len() <= 3);
    let is_an_order =
        words.first().is_some_and(|verb| is_listed("set reset change rotate get create print check", verb));
    Some(if states_it && !is_an_order { Sign::Strong } else { Sign::Weak })
}

fn is_rule_of_table(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}

fn cells(row: &str) -> Vec<&str> {
    let row = row.trim().trim_start_matches('|').trim_end_matches('|');
    row.split('|').map(|cell| cell.trim().trim_matches(['`', '*', '"'])).collect()
}

fn sign_of_cell(cell: &str) -> Option<Sign> {
    sign_of(&cell.replace(' ', "_")).filter(|_| cell.split(' ').count() <= 3)
}

fn in_table<'a>(rows: &[&'a str], document: &mut Document<'a>) {
    let has_headings = rows.get(1).is_some_and(|row| is_rule_of_table(row));
    let headings = if has_headings { cells(rows[0]) } else { Vec::new() };
    // A column that is headed only "Token" more often lists those of a parser.
    let sign_of_heading =
        |it: &&str| if it.eq_ignore_ascii_case("token") { Some(Sign::Weak) } else { sign_of_cell(it) };
    let column_signs: Vec<_> = headings.iter().map(sign_of_heading).collect();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| has_headings || row.trim_start().starts_with('|')) {
        let cells = cells(row);
        let is_headings = has_headings && index == 0;
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.contains(' ')) {
            let from_the_left = column.checked_sub(1).and_then(|left| sign_of_cell(cells[left]));
            let is_a_value = match headings.get(column) {
                Some(heading) => !is_headings && is_listed(VALUE_HEADINGS, &heading.to_ascii_lowercase()),
                None => column == 1,
            };
            let from_the_left = from_the_left.map(|sign| if is_a_value { sign } else { Sign::Weak });
            let from_above = column_signs.get(column).copied().flatten().filter(|_| !is_headings);
            // A column that is headed "Secret" may list the names of secrets.
            if let Some(sign) = from_the_left.max(from_above.filter(|_| column > 0 && sign_of(cell).is_none())) {
                document.hide_if_secret(cell, sign);
            }
        }
    }
}
