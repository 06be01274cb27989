//! A full-screen command in a pseudo-terminal, and what it costs.

use std::{fs, io::Read, num::NonZeroU16, path::Path, sync::mpsc, thread, time::Duration};

use portable_pty::{Child, CommandBuilder, PtyPair, PtySize};

use crate::{
    Result,
    measure::{idle_percent, mow, percent_while, private_megabytes},
};

pub struct Screen {
    _pty: PtyPair,
    child: Box<dyn Child + Send + Sync>,
    pid: u32,
    chunks: mpsc::Receiver<Vec<u8>>,
    terminal: vt100::Parser,
}

impl Screen {
    /// Starts `mow` with `folder` as its home, and waits for its first frame.
    pub fn start(folder: &Path, args: &[&str]) -> Result<Self> {
        let pty = portable_pty::native_pty_system().openpty(PtySize { rows: 40, cols: 100, ..PtySize::default() })?;
        let mut command = CommandBuilder::new(mow());
        command.args(args);
        command.cwd(folder);
        command.env_clear();
        command.env("HOME", folder);
        command.env("MOW_DISCOVER", "0");
        // It has a sequence for notifications, so that the desktop's own notifier stays quiet.
        command.env("TERM", "xterm-kitty");
        let child = pty.slave.spawn_command(command)?;
        let (sender, chunks) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader()?;
        thread::spawn(move || {
            let mut buffer = [0; 16384];
            while let Ok(read @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..read].to_vec());
            }
        });
        let [rows, cols] = [40, 100].map(|cells| NonZeroU16::new(cells).unwrap_or(NonZeroU16::MIN));
        let pid = child.process_id().ok_or("no process id")?;
        let mut screen = Self { _pty: pty, child, pid, chunks, terminal: vt100::Parser::new(rows, cols, 0) };
        screen.shows("q quit")?;
        Ok(screen)
    }

    pub fn shows(&mut self, text: &str) -> Result {
        while !self.terminal.screen().contents().contains(text) {
            self.terminal.process(&self.chunks.recv_timeout(Duration::from_secs(10))?);
        }
        Ok(())
    }

    /// How much of a core it takes while nothing happens.
    pub fn idle_percent(&self) -> Result<f64> {
        idle_percent(self.pid)
    }

    /// How much of a core it takes while `work` goes on.
    pub fn percent_while(&self, work: impl FnOnce() -> Result) -> Result<f64> {
        percent_while(self.pid, work)
    }

    pub fn megabytes(&self) -> Result<f64> {
        private_megabytes(self.pid)
    }

    pub fn watches(&self) -> Result<usize> {
        let count = |file: std::io::Result<fs::DirEntry>| -> Result<usize> {
            Ok(fs::read_to_string(file?.path())?.matches("inotify wd:").count())
        };
        fs::read_dir(format!("/proc/{}/fdinfo", self.pid))?.map(count).sum()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
