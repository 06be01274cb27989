//! Fenced code in Markdown.

/// Follows fenced code from line to line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fence(Option<(u8, usize)>);

impl Fence {
    pub(crate) fn is_open(self) -> bool {
        self.0.is_some()
    }

    /// Returns whether the next line, without its indentation, is code or a fence itself.
    pub(crate) fn covers(&mut self, line: &str) -> bool {
        let Some(mark @ (b'`' | b'~')) = line.bytes().next() else { return self.is_open() };
        let length = line.bytes().take_while(|byte| *byte == mark).count();
        let rest = &line[length..];
        match self.0 {
            Some((open, least)) if open == mark && length >= least && rest.trim().is_empty() => self.0 = None,
            Some(_) => {}
            None if length >= 3 && !rest.contains('`') => self.0 = Some((mark, length)),
            None => return false,
        }
        true
    }
}
