//! Standard input, read within limits of size and time.

use std::{
    io::{self, BufRead, BufReader, IsTerminal, Read},
    time::Duration,
};

use mow_core::text::{self, Decoder};
use mow_store::file::MAX_BYTES;
use serde::de::IgnoredAny;

use crate::failure::{Failure, Outcome};

/// How long a value that has begun may pause.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// About this much of the input is taken in at once, where it has already arrived.
const BATCH_BYTES: usize = 128 * 1024;

/// The text of the first complete JSON value, without waiting for the input's end. `None` if nothing comes within `timeout`.
pub(crate) fn first_value(timeout: Duration) -> Outcome<Option<String>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let mut input = Input { timeout, decoder: Decoder::default(), text: String::new(), taken: 0 };
    let mut values = serde_json::Deserializer::from_reader(&mut input).into_iter::<IgnoredAny>();
    // Text that is no JSON is passed on as far as it has come, for its reader to say what is wrong.
    let end = values.next().and_then(Result::ok).map(|_| values.byte_offset());
    if input.text.len() as u64 > MAX_BYTES {
        return Err(Failure::new(format!("the input is over the limit of {MAX_BYTES} bytes")));
    }
    input.text.truncate(end.unwrap_or(usize::MAX));
    Ok(Some(input.text).filter(|text| !text.trim().is_empty()))
}

/// Standard input as UTF-8 that is kept. It ends with a silence, or past the limit.
struct Input {
    timeout: Duration,
    decoder: Decoder,
    text: String,
    taken: usize,
}

impl Read for Input {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.text.len() && self.text.len() as u64 <= MAX_BYTES {
            let Some(chunk) = next_chunk(self.timeout) else {
                // The parser asks again after the end, and must not wait again.
                self.timeout = Duration::ZERO;
                break;
            };
            self.timeout = LONGEST_PAUSE;
            self.text.push_str(&self.decoder.push(&chunk));
        }
        let read = (&self.text.as_bytes()[self.taken..]).read(buffer)?;
        self.taken += read;
        Ok(read)
    }
}

fn read_chunk() -> Option<Vec<u8>> {
    let mut input = io::stdin().lock();
    let chunk = input.fill_buf().ok().filter(|chunk| !chunk.is_empty())?.to_vec();
    input.consume(chunk.len());
    Some(chunk)
}

/// Whether the input has bytes, or ends, within `timeout`.
#[cfg(unix)]
pub(crate) fn speaks_within(timeout: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};

    poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], timeout.try_into().ok().as_ref()) == Ok(1)
}

/// Here it cannot be known beforehand.
#[cfg(all(not(unix), feature = "screen"))]
pub(crate) fn speaks_within(_: Duration) -> bool {
    true
}

/// The next bytes, unless the input ends or stays silent for `timeout`.
#[cfg(unix)]
fn next_chunk(timeout: Duration) -> Option<Vec<u8>> {
    if speaks_within(timeout) { read_chunk() } else { None }
}

/// The thread may stay blocked on a silent pipe; it ends with the process.
#[cfg(not(unix))]
fn next_chunk(timeout: Duration) -> Option<Vec<u8>> {
    let (sender, chunk) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(read_chunk())).ok()?;
    chunk.recv_timeout(timeout).ok()?
}

/// One line of the input with its number, or why it cannot be read.
pub(crate) type NumberedLine = (usize, Result<String, String>);

/// The lines of standard input that are not blank. One over the limit is skipped and reported.
pub(crate) struct Lines {
    input: BufReader<io::StdinLock<'static>>,
    limit: usize,
    number: usize,
    has_failed: bool,
}

pub(crate) fn lines(limit: usize) -> Lines {
    Lines { input: BufReader::with_capacity(BATCH_BYTES, io::stdin().lock()), limit, number: 0, has_failed: false }
}

impl Lines {
    /// Waits for one line, and returns it with the further lines that have already arrived. It is empty at the end.
    pub(crate) fn next_batch(&mut self) -> Vec<NumberedLine> {
        let mut batch = Vec::from_iter(self.next());
        while self.input.buffer().contains(&b'\n') {
            let Some(line) = self.read() else { break };
            if !is_blank(&line) {
                batch.push(line);
            }
        }
        batch
    }

    fn read(&mut self) -> Option<NumberedLine> {
        if self.has_failed {
            return None;
        }
        // A byte order mark and the line's ending do not count.
        let (limit, most) = (self.limit, self.limit + "\u{feff}\r\n".len());
        let too_long = || Err(format!("it is over the limit of {limit} bytes"));
        let mut bytes = Vec::new();
        let line = match self.input.by_ref().take(most as u64).read_until(b'\n', &mut bytes) {
            Ok(0) => return None,
            Ok(length) if length == most && !bytes.ends_with(b"\n") => {
                self.has_failed = self.input.skip_until(b'\n').is_err();
                too_long()
            }
            Ok(_) if text::is_utf16(&bytes) => {
                self.has_failed = true;
                Err("it is UTF-16; send UTF-8".to_owned())
            }
            Ok(_) => match text::decode(&bytes).trim() {
                line if line.len() > limit => too_long(),
                line => Ok(line.to_owned()),
            },
            Err(error) => {
                self.has_failed = true;
                Err(error.to_string())
            }
        };
        self.number += 1;
        Some((self.number, line))
    }
}

fn is_blank((_, line): &NumberedLine) -> bool {
    line.as_ref().is_ok_and(String::is_empty)
}

impl Iterator for Lines {
    type Item = NumberedLine;

    fn next(&mut self) -> Option<NumberedLine> {
        std::iter::from_fn(|| self.read()).find(|line| !is_blank(line))
    }
}
