//! The documents inside a command: its here-documents, and its text in quotes.

use std::ops::Range;

use super::{
    format::Format,
    found::Found,
    layout,
    names::is_listed,
    programs::{self, Role},
    shell::{Command, Kind, Script, Word},
};

pub(super) fn in_script(script: &Script, text: &str, secrets: &mut Vec<Range<usize>>) {
    // A file that the command writes may be run by its next line, and is then no mere data.
    let runs_code = script.commands.iter().any(|it| programs::role(text, programs::invocation(text, it)) == Role::Runs);
    for (index, command) in script.commands.iter().enumerate() {
        let piped_to = script.commands.get(index + 1).filter(|_| command.ended_by == b'|');
        let format = match format_of_output(text, command, piped_to) {
            Format::Env | Format::Settings if runs_code => Format::Unknown,
            format => format,
        };
        if let (Some(first), Some(last)) = (command.input.first(), command.input.last())
            && !programs::runs_its_input(text, command)
            && !piped_to.is_some_and(|next| programs::runs_its_input(text, next))
        {
            search(text, first.span.start..last.span.end, &command.input, format, secrets);
        }
        if programs::acts_on_files(text, command) || programs::searches_files(text, command) {
            continue;
        }
        let prints_its_words = is_listed("echo printf", programs::program(text, command));
        for word in &command.words {
            let mut quoted = word.parts.iter().filter(|part| part.kind == Kind::Quoted);
            let Some(first) = quoted.next() else { continue };
            let region = first.range.start..quoted.next_back().unwrap_or(first).range.end;
            // Between two pairs of quotes stand the command's own words.
            if word.parts_in(&region).all(|part| part.kind != Kind::Bare) {
                let format = if prints_its_words { format } else { Format::Unknown };
                search(text, region, std::slice::from_ref(word), format, secrets);
            }
        }
    }
}

/// The format of the text that `command` passes on, by the file that gets it or the program that reads it.
fn format_of_output(text: &str, command: &Command, piped_to: Option<&Command>) -> Format {
    if !is_listed("cat tee echo printf kubectl oc", programs::program(text, command)) {
        return Format::Unknown;
    }
    let reader = piped_to.unwrap_or(command);
    let file = match programs::program(text, reader) {
        "kubectl" | "oc" => return Format::Yaml,
        "tee" => reader.words.last(),
        _ => command.output.as_ref(),
    };
    match file.map(|word| Format::of_path(word.unquoted(text))) {
        None | Some(Format::Shell) => Format::Unknown,
        Some(format) => format,
    }
}

/// Hides the secrets of the document in `region`, but for the variables and substitutions of its `words`.
fn search(text: &str, region: Range<usize>, words: &[Word], format: Format, secrets: &mut Vec<Range<usize>>) {
    let in_document = layout::secrets(text, region, format);
    if in_document.is_empty() {
        return;
    }
    let parts = words.iter().flat_map(|word| &word.parts).filter(|part| part.kind == Kind::Expansion);
    let mut expansions: Vec<_> = parts.map(|part| part.range.clone()).collect();
    expansions.sort_by_key(|expansion| expansion.start);
    let mut found = Found { text, expansions: &expansions, is_exact: true, secrets };
    in_document.into_iter().for_each(|secret| found.hide_literal(secret));
}
