//! A command in a pseudo-terminal, and what an emulator shows of it.

use std::{
    io::{Read, Write},
    num::NonZeroU16,
    process::Command,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};

use crate::sandbox::eventually;

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    reader: Option<JoinHandle<()>>,
    first_modes: String,
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).unwrap()
}

impl Terminal {
    pub fn start(command: &Command, cols: u16, rows: u16) -> Self {
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env_clear();
        builder.env("TERM", "xterm-256color");
        command.get_envs().for_each(|(name, value)| builder.env(name, value.unwrap()));

        let pty = portable_pty::native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let first_modes = format!("{:?}", pty.master.get_termios().unwrap().local_flags);
        let child = pty.slave.spawn_command(builder).unwrap();
        let output = Arc::new(Mutex::new((vt100::Parser::new(cells(rows), cells(cols), 0), Vec::new())));
        let (mut source, sink) = (pty.master.try_clone_reader().unwrap(), output.clone());
        let reader = thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(read @ 1..) = source.read(&mut buffer) {
                let (parser, bytes) = &mut *sink.lock().unwrap();
                parser.process(&buffer[..read]);
                bytes.extend(&buffer[..read]);
            }
        });
        Self {
            keys: pty.master.take_writer().unwrap(),
            master: pty.master,
            child,
            output,
            reader: Some(reader),
            first_modes,
        }
    }

    pub fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().0.screen().clone()
    }

    pub fn text(&self) -> String {
        let screen = self.screen();
        screen
            .rows(0, screen.size().1.get())
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect::<String>()
            .trim_end()
            .to_owned()
    }

    pub fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().1).into_owned()
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn(&str) -> bool) {
        eventually(|| {
            Some(self.text())
                .filter(|text| !holds(text))
                .map_or(Ok(()), |text| Err(format!("the screen stayed:\n{text}")))
        });
    }

    #[track_caller]
    pub fn shows(&self, wanted: &str) {
        self.until(|text| text.contains(wanted));
    }

    #[track_caller]
    pub fn hides(&self, unwanted: &str) {
        self.until(|text| !text.contains(unwanted));
    }

    pub fn press(&mut self, keys: &str) -> &Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.output.lock().unwrap().0.set_size(cells(rows), cells(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        let pid = rustix::process::Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap();
        rustix::process::kill_process(pid, signal).unwrap();
    }

    /// Stops its output, as Ctrl-S or a stalled link does.
    pub fn freeze(&self) {
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY;
        let device = rustix::fs::open(self.master.tty_name().unwrap(), flags, rustix::fs::Mode::empty()).unwrap();
        rustix::termios::tcflow(device, rustix::termios::Action::OOff).unwrap();
    }

    #[track_caller]
    pub fn exits(&mut self) {
        eventually(|| self.child.try_wait().unwrap().map(drop).ok_or_else(|| "it did not end".to_owned()));
    }

    /// Waits for the end, checks that the terminal is as it was found, and gives the exit code.
    #[track_caller]
    pub fn ends(&mut self) -> u32 {
        self.exits();
        self.reader.take().unwrap().join().unwrap();
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        assert_eq!(format!("{:?}", self.master.get_termios().unwrap().local_flags), self.first_modes);
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.signal(rustix::process::Signal::KILL);
        }
    }
}
