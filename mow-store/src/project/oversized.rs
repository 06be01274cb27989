//! Reading an event log that is too large to hold, so that it can still be pruned.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufRead, BufReader, ErrorKind, Read},
    path::Path,
};

use mow_core::{Board, Event, text};

use crate::{Error, file};

/// A board's size follows the number of different phases and agents, so that is limited.
const MOST_SUBJECTS: usize = 200_000;

/// Replays the whole log over `board`, and gives the number of its lines with the last `keep` of them.
/// Lines that are too long to be events are not kept, nor more than fit in half of the limit.
pub(crate) fn fold(
    path: &Path,
    board: &mut Board,
    keep: usize,
    resolve: impl Fn(Event) -> Event,
) -> Result<(usize, VecDeque<String>), Error> {
    let failed = Error::to("prune", path);
    let mut input = BufReader::new(File::open(path).map_err(&failed)?);
    if text::is_utf16(input.fill_buf().map_err(&failed)?) {
        return Err(failed(io::Error::other("it is saved as UTF-16; save it as UTF-8")));
    }
    let (mut count, mut kept, mut kept_bytes) = (0, VecDeque::new(), 0);
    let (mut bytes, mut subjects) = (Vec::new(), std::collections::HashSet::new());
    let mut next_event = || -> io::Result<Option<Event>> {
        loop {
            bytes.clear();
            if input.by_ref().take(file::LINE_BYTES as u64 + 3).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(None);
            }
            if bytes.len() > file::LINE_BYTES && !bytes.ends_with(b"\n") {
                count += 1;
                input.skip_until(b'\n')?;
                continue;
            }
            let line = text::decode(&bytes).trim().to_owned();
            if line.is_empty() {
                continue;
            }
            let event = line.starts_with('{').then(|| Event::parse(&line).ok()).flatten();
            (count, kept_bytes) = (count + 1, kept_bytes + line.len());
            kept.push_back(line);
            while kept.len() > keep || kept_bytes as u64 > file::MAX_BYTES / 2 {
                kept_bytes -= kept.pop_front().map_or(0, |line: String| line.len());
            }
            let Some(event) = event else { continue };
            subjects.insert((event.phase().cloned(), event.agent().map(str::to_owned)));
            if subjects.len() > MOST_SUBJECTS {
                let cause = format!("it names more phases and agents than the limit of {MOST_SUBJECTS}");
                return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
            }
            return Ok(Some(resolve(event)));
        }
    };
    let mut outcome = Ok(());
    board.replay_each(std::iter::from_fn(|| next_event().map_err(|cause| outcome = Err(cause)).ok()?));
    outcome.map(|()| (count, kept)).map_err(failed)
}
