//! Standard input, read within limits of size and time.

use std::{
    io::{self, BufRead, IsTerminal, Read},
    time::{Duration, Instant},
};

use mow_core::text;
use mow_store::file::MAX_BYTES;

use crate::failure::{Failure, Outcome};

/// How long the rest of a value that has begun may take.
const REST_WITHIN: Duration = Duration::from_secs(2);

/// The text of the first complete JSON value, without waiting for the input's end. `None` if nothing comes within `patience`.
pub(crate) fn first_value(patience: Duration) -> Outcome<Option<String>> {
    if io::stdin().is_terminal() {
        return Ok(None);
    }
    let mut deadline = Instant::now() + patience;
    let (mut bytes, mut extent) = (Vec::new(), Extent::default());
    while let Some(chunk) = next_chunk(deadline.saturating_duration_since(Instant::now())) {
        if bytes.is_empty() {
            deadline = Instant::now() + REST_WITHIN;
        }
        let end = chunk.iter().position(|byte| extent.ends_with(*byte));
        bytes.extend_from_slice(&chunk[..end.map_or(chunk.len(), |end| end + 1)]);
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Failure::new(format!("the input is over the limit of {MAX_BYTES} bytes")));
        }
        if end.is_some() {
            break;
        }
    }
    Ok(Some(text::decode(&bytes).into_owned()).filter(|text| !text.trim().is_empty()))
}

fn read_chunk() -> Option<Vec<u8>> {
    let mut input = io::stdin().lock();
    let chunk = input.fill_buf().ok().filter(|chunk| !chunk.is_empty())?.to_vec();
    input.consume(chunk.len());
    Some(chunk)
}

/// The next bytes, unless the input ends or stays silent for `patience`.
#[cfg(unix)]
fn next_chunk(patience: Duration) -> Option<Vec<u8>> {
    use rustix::event::{PollFd, PollFlags, poll};

    let ready = poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&patience.try_into().ok()?));
    if ready == Ok(1) { read_chunk() } else { None }
}

/// The thread may stay blocked on a silent pipe; it ends with the process.
#[cfg(not(unix))]
fn next_chunk(patience: Duration) -> Option<Vec<u8>> {
    let (sender, chunk) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(read_chunk())).ok()?;
    chunk.recv_timeout(patience).ok()?
}

/// Finds where a JSON object or array ends. Any other text ends with its line.
#[derive(Default)]
struct Extent {
    depth: usize,
    begun: bool,
    quoted: bool,
    escaped: bool,
}

impl Extent {
    fn ends_with(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' => self.escaped = true,
            b'"' => self.quoted = !self.quoted,
            b'{' | b'[' if !self.quoted => self.depth += 1,
            b'}' | b']' if !self.quoted => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            b'\n' => return self.begun && self.depth == 0,
            _ => self.begun |= byte.is_ascii_graphic(),
        }
        false
    }
}

/// Each line that is not blank, with its number. One over `limit` bytes is skipped and reported.
pub(crate) fn lines(limit: usize) -> impl Iterator<Item = (usize, Result<String, String>)> {
    let mut input = io::stdin().lock();
    let mut failed = false;
    let read = move || {
        let mut line = Vec::new();
        match input.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut line) {
            _ if failed => None,
            Ok(0) => None,
            Ok(length) if length > limit && !line.ends_with(b"\n") => {
                failed = input.skip_until(b'\n').is_err();
                Some(Err(format!("it is over the limit of {limit} bytes")))
            }
            Ok(_) if text::is_utf16(&line) => {
                failed = true;
                Some(Err("it is UTF-16; send UTF-8".to_owned()))
            }
            Ok(_) => Some(Ok(text::decode(&line).trim().to_owned())),
            Err(error) => {
                failed = true;
                Some(Err(error.to_string()))
            }
        }
    };
    (1..).zip(std::iter::from_fn(read)).filter(|(_, line)| !line.as_ref().is_ok_and(String::is_empty))
}
