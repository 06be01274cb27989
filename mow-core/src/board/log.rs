use crate::Problem;

/// The text of a file with one JSON value a line. Lines are kept as written, so pruning changes none.
///
/// ```
/// use mow_core::{Event, board::Log};
///
/// let (events, problems) = Log::new("{\"type\":\"note\"}\n\noops\n{\"type\":\"no").read(Event::parse);
/// assert_eq!(events.len(), 1);
/// assert_eq!(problems.len(), 1); // The last line is still being written.
/// assert_eq!(problems[0].line(), Some(3));
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Log<'a>(&'a str);

impl<'a> Log<'a> {
    /// The event log is pruned when it has more lines than this...
    pub const PRUNE_PAST: usize = 100;
    /// ...and then keeps this many.
    pub const PRUNE_TO: usize = 50;

    /// Wraps a file's text.
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// Returns the lines that are not blank.
    pub fn lines(self) -> Vec<&'a str> {
        self.0.lines().filter(|line| !line.trim().is_empty()).collect()
    }

    /// Parses each line. One that cannot be read is reported, unless it is last and unfinished.
    pub fn read<T>(self, parse: impl Fn(&str) -> Result<T, Problem>) -> (Vec<T>, Vec<Problem>) {
        let (mut values, mut problems) = (Vec::new(), Vec::new());
        for entry in self.entries(parse) {
            match entry {
                Ok(value) => values.push(value),
                Err(problem) => problems.push(problem),
            }
        }
        (values, problems)
    }

    /// Works like [`read`](Self::read), but a line at a time.
    pub fn entries<T>(self, parse: impl Fn(&str) -> Result<T, Problem>) -> impl Iterator<Item = Result<T, Problem>> {
        let lines = self.0.split_inclusive('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty());
        lines.filter_map(move |(line, number)| match parse(line.trim()) {
            Ok(value) => Some(Ok(value)),
            Err(problem) => line.ends_with('\n').then(|| Err(Problem::at(number, problem.reason()))),
        })
    }
}
