//! One line each way over a Unix socket. Other systems have none, so no editor is found there.

#[cfg(not(unix))]
pub(super) use elsewhere::{call, listen};
#[cfg(unix)]
pub(super) use unix::{call, listen};

#[cfg(unix)]
mod unix {
    use std::{
        io::{self, BufRead, BufReader, Read, Write},
        os::unix::net::{UnixListener, UnixStream},
        path::Path,
        sync::Arc,
        thread,
        time::Duration,
    };

    const LONGEST_LINE: u64 = 1024 * 1024;
    /// A caller that sends nothing for this long is dropped.
    const CALLER_TIMEOUT: Duration = Duration::from_secs(1);

    fn read_line(stream: &UnixStream) -> io::Result<String> {
        let mut line = String::new();
        BufReader::new(stream.take(LONGEST_LINE)).read_line(&mut line)?;
        Ok(line)
    }

    pub(in super::super) fn call(path: &Path, line: &str, timeout: Duration) -> io::Result<String> {
        let mut stream = UnixStream::connect(path)?;
        // macOS refuses to set a timeout once the peer has closed, as it does right after its answer.
        stream.set_read_timeout(Some(timeout))?;
        stream.write_all(format!("{line}\n").as_bytes())?;
        read_line(&stream)
    }

    /// Answers each caller on a thread of its own, until the process ends.
    pub(in super::super) fn listen(
        path: &Path,
        answer: impl Fn(&str) -> String + Send + Sync + 'static,
    ) -> io::Result<()> {
        let (listener, answer) = (UnixListener::bind(path)?, Arc::new(answer));
        thread::Builder::new().spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let answer = answer.clone();
                // A caller that gets no answer goes on without this window.
                let _ = thread::Builder::new().spawn(move || {
                    // This fails on macOS if the caller has closed already. Its line is still there, and no read can block.
                    let _ = stream.set_read_timeout(Some(CALLER_TIMEOUT));
                    let question = read_line(&stream)?;
                    stream.write_all((answer(&question) + "\n").as_bytes())
                });
            }
        })?;
        Ok(())
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::{io, path::Path, time::Duration};

    pub(in super::super) fn call(_: &Path, _: &str, _: Duration) -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(in super::super) fn listen(_: &Path, _: impl Fn(&str) -> String) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
