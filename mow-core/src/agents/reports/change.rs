//! A change to a file, as a masked diff with its counts.

use std::fmt::Write;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::whole_text::WholeText;
use crate::mask::mask_file;

/// How many lines that stay are shown around a change.
const CONTEXT_LINES: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Change {
    /// The file's path, which tells by the rules of which format it is masked.
    path: String,
    text: String,
    added: usize,
    removed: usize,
}

impl Change {
    /// Returns a change to the file at `path`, with no lines yet.
    pub(crate) fn of_file(path: &str) -> Self {
        Self { path: path.to_owned(), text: String::new(), added: 0, removed: 0 }
    }

    fn add_lines(&mut self, sign: char, lines: &[String]) {
        for line in lines {
            self.text.push(sign);
            self.text.push_str(line);
            self.text.push('\n');
        }
        match sign {
            '+' => self.added += lines.len(),
            '-' => self.removed += lines.len(),
            _ => {}
        }
    }

    /// Adds the change from `old` to `new`. The lines are compared before they are masked, so a changed secret shows as a change.
    pub(crate) fn add_replacement(&mut self, old: &str, new: &str) {
        let mut input = InternedInput::default();
        input.update_before(old.lines());
        input.update_after(new.lines());
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_no_heuristic(&input);
        let (old, new) = (mask_file(&self.path, old), mask_file(&self.path, new));

        let mut shown_until = None;
        for hunk in diff.hunks() {
            let (removed, added) = (hunk.before.start as usize..hunk.before.end as usize, hunk.after);
            let context = removed.start.saturating_sub(CONTEXT_LINES);
            match shown_until {
                Some(end) if context <= end + CONTEXT_LINES => self.add_lines(' ', &old[end..removed.start]),
                _ => {
                    shown_until.inspect(|end| self.add_lines(' ', &old[*end..end + CONTEXT_LINES]));
                    if context > 0 || !self.text.is_empty() {
                        self.text.push_str("@@\n");
                    }
                    self.add_lines(' ', &old[context..removed.start]);
                }
            }
            self.add_lines('-', &old[removed.clone()]);
            self.add_lines('+', &new[added.start as usize..added.end as usize]);
            shown_until = Some(removed.end);
        }
        if let Some(end) = shown_until {
            self.add_lines(' ', &old[end..old.len().min(end + CONTEXT_LINES)]);
        }
    }

    /// Returns a change that the host has made a patch of: a unified diff, or the `*** Begin Patch` of OpenAI's models.
    /// The second kind names its own files, in place of `path`.
    pub(crate) fn of_patch(path: &str, patch: &str) -> Self {
        let is_unified = !patch.trim_start().starts_with("***");
        // The header of a unified diff ends at its first hunk, and names the file that the line names too.
        let lines = patch.lines().skip_while(|line| is_unified && !line.starts_with("@@"));
        let is_noise = |line: &&str| line.starts_with("\\ ") || matches!(*line, "*** Begin Patch" | "*** End Patch");
        Self::of_lines(path, lines.filter(|line| !is_noise(line)))
    }

    /// Returns a change that another machine has made with this type.
    pub(crate) fn of_relayed(path: &str, diff: &str) -> Self {
        Self::of_lines(path, diff.lines())
    }

    fn of_lines<'a>(path: &str, lines: impl Iterator<Item = &'a str>) -> Self {
        let lines: Vec<_> = lines.collect();
        let mut change = Self::of_file(path);
        for section in lines.chunk_by(|_, next| file_in_heading(next).is_none()) {
            if let Some(path) = file_in_heading(section[0]) {
                change.path = path.to_owned();
            }
            change.add_section(section);
        }
        change
    }

    /// Adds the lines of a patch that are about one file.
    fn add_section(&mut self, lines: &[&str]) {
        let (signs, texts): (Vec<_>, Vec<_>) = lines
            .iter()
            .map(|line| match line.chars().next() {
                Some(sign @ ('+' | '-' | ' ')) => (Some(sign), &line[1..]),
                _ => (None, *line),
            })
            .unzip();
        for (sign, line) in signs.into_iter().zip(mask_file(&self.path, &(texts.join("\n") + "\n"))) {
            match sign {
                Some(sign) => self.add_lines(sign, &[line]),
                None => self.add_heading(line.strip_prefix("*** ").or(line.strip_prefix("@@")).unwrap_or(&line)),
            }
        }
    }

    /// Adds a line that is no part of a file.
    pub(crate) fn add_heading(&mut self, text: &str) {
        let _ = writeln!(self.text, "{}", format!("@@ {}", text.trim()).trim_end());
    }

    /// Returns the lines added and removed: `+3 -1`.
    pub(crate) fn counts(&self) -> String {
        format!("+{} -{}", self.added, self.removed)
    }

    pub(crate) fn to_whole_text(&self) -> WholeText {
        WholeText::diff(&self.text)
    }
}

/// The path in a line such as `*** Update File: PATH`, which begins a file's part of a patch.
fn file_in_heading(line: &str) -> Option<&str> {
    let heading = line.strip_prefix("*** ").or(line.strip_prefix("@@ "))?;
    heading.strip_prefix("Update File: ").or(heading.strip_prefix("Add File: ")).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(change: &Change) -> (String, String) {
        (change.counts(), change.to_whole_text().text.replace('\n', "|"))
    }

    #[test]
    fn a_replacement_shows_three_lines_around_each_change() {
        let old: String = (1..=20).map(|line| format!("{line}\n")).collect();
        let mut change = Change::of_file("notes");
        change
            .add_replacement(&old, &old.replace("\n5\n", "\nfive\n").replace("\n8\n", "\n").replace("19\n", "19\nx\n"));
        let wanted = "@@| 2| 3| 4|-5|+five| 6| 7|-8| 9| 10| 11|@@| 17| 18| 19|+x| 20";
        assert_eq!(shown(&change), ("+2 -2".to_owned(), wanted.to_owned()));
    }

    #[test]
    fn a_secret_that_changes_is_a_change_and_a_key_is_masked_far_from_its_first_line() {
        let key = |last: &str| {
            format!("-----BEGIN PRIVATE KEY-----\n{}{last}\n", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n".repeat(9))
        };
        let mut change = Change::of_file("notes");
        change.add_replacement("API_TOKEN=abc123def", "API_TOKEN=xyz789uvw");
        change.add_replacement(&key("AAAAAAAAAAAAAAAAAAAA"), &key("BBBBBBBBBBBBBBBBBBBB"));
        assert_eq!(shown(&change).1, "-API_TOKEN=***|+API_TOKEN=***|@@| ***| ***| ***|-***|+***");
    }

    #[test]
    fn each_file_of_a_patch_is_masked_by_its_own_format() {
        let patch = "*** Begin Patch\n*** Add File: .env\n+PASSWORD=a1&b2\n*** Update File: a.sh\n+PASSWORD=a1&b2";
        let wanted = "@@ Add File: .env|+PASSWORD=***|@@ Update File: a.sh|+PASSWORD=***&b2";
        assert_eq!(shown(&Change::of_patch("", patch)).1, wanted);
    }

    #[test]
    fn a_patch_keeps_its_files_and_loses_its_frame() {
        let unified =
            "Index: a\n===\n--- a\n+++ a\n@@ -1 +1 @@\n--- old\n+password = 'hunter22'\n\\ No newline at end of file\n";
        assert_eq!(
            shown(&Change::of_patch("a", unified)),
            ("+1 -1".to_owned(), "@@ -1 +1 @@|--- old|+password = '***'".to_owned())
        );
        let own = "*** Begin Patch\n*** Add File: a\n+one\n*** Delete File: b\n*** End Patch";
        assert_eq!(shown(&Change::of_patch("", own)).1, "@@ Add File: a|+one|@@ Delete File: b");
    }
}
