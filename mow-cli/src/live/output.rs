//! Standard output, written by a thread of its own. A terminal that is frozen, or a pipe that is full, then holds up nothing else.

use std::{
    io::{self, Write},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use super::{Wake, Waker};
use crate::context::write_all;

/// While nothing is read, further text is dropped.
const MOST_QUEUED: usize = 1024 * 1024;

#[derive(Default)]
struct Queue {
    text: String,
    is_writing: bool,
    /// Someone found it busy, and is to be woken when it is done.
    is_awaited: bool,
}

pub(crate) struct Output(Arc<(Mutex<Queue>, Condvar)>);

impl Output {
    pub(crate) fn start(waker: Waker) -> io::Result<Self> {
        let (own, handle) = (Self(Arc::default()), stdout()?);
        let shared = Self(own.0.clone());
        thread::Builder::new().spawn(move || shared.drain(handle, &waker))?;
        Ok(own)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain(&self, mut handle: impl Write, waker: &Waker) {
        loop {
            let mut queue = self
                .0
                .1
                .wait_while(self.queue(), |queue| queue.text.is_empty())
                .unwrap_or_else(PoisonError::into_inner);
            let text = std::mem::take(&mut queue.text);
            queue.is_writing = true;
            drop(queue);
            if let Err(error) = write_all(&mut handle, &text) {
                waker.send(Wake::Exit(u8::from(error.kind() != io::ErrorKind::BrokenPipe)));
            }
            let mut queue = self.queue();
            queue.is_writing = false;
            if queue.text.is_empty() && std::mem::take(&mut queue.is_awaited) {
                waker.send(Wake::Draw);
            }
            self.0.1.notify_all();
        }
    }

    pub(crate) fn write(&self, text: &str) {
        let mut queue = self.queue();
        if !text.is_empty() && (queue.text.len() < MOST_QUEUED || text.len() < 64) {
            queue.text.push_str(text);
            self.0.1.notify_all();
        }
    }

    /// Whether all has been written. If not, a [`Wake::Draw`] comes when it has.
    pub(super) fn is_free(&self) -> bool {
        let mut queue = self.queue();
        queue.is_awaited = queue.is_writing || !queue.text.is_empty();
        !queue.is_awaited
    }

    /// Waits a moment for all to be written.
    pub(crate) fn flush(&self) {
        let is_busy = |queue: &mut Queue| queue.is_writing || !queue.text.is_empty();
        drop(self.0.1.wait_timeout_while(self.queue(), Duration::from_millis(500), is_busy));
    }
}

/// A handle of its own, so that a write which never ends holds no lock that the exit needs.
#[cfg(unix)]
fn stdout() -> io::Result<std::fs::File> {
    Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn stdout() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}
