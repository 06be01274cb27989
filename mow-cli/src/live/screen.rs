//! The full-screen loop. It draws only the lines that changed, and restores the terminal however it ends.

use std::{fmt::Write as _, thread, time::Duration};

use crossterm::{
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    terminal,
};
use mow_render::{Key, Line};

use super::{Inbox, Output, Wake, Waker};
use crate::{
    Context, color_level,
    failure::{Failure, Outcome},
};

/// Save the title, use the alternate screen, hide the cursor, and do not wrap.
const ENTER: &str = "\x1b[22;2t\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l\x1b[23;2t";

/// A program on the full screen.
pub(crate) trait App {
    /// Takes in what has changed. Returns any sequences for the terminal itself, such as an alert.
    fn refresh(&mut self) -> String;
    /// The longest time between refreshes.
    fn tick(&self) -> Duration;
    /// Answers a key, and says whether to go on.
    fn press(&mut self, key: Key) -> bool;
    /// Whether it has ended by itself.
    fn is_done(&self) -> bool {
        false
    }
    fn lines(&mut self, width: usize, height: usize) -> Vec<Line>;
}

/// The terminal in full-screen mode. Dropping it restores the terminal, in a panic too.
struct Mode {
    output: Output,
    is_on: bool,
}

impl Mode {
    fn enter(&mut self) -> Outcome {
        // After a stop the shell may have changed the terminal, whatever was set before.
        let _ = terminal::disable_raw_mode();
        terminal::enable_raw_mode()
            .map_err(|error| Failure::new(format!("cannot read keys from the terminal: {error}")))?;
        if !std::mem::replace(&mut self.is_on, true) {
            self.output.write(ENTER);
        }
        Ok(())
    }

    fn leave(&mut self) {
        if std::mem::take(&mut self.is_on) {
            self.output.write(LEAVE);
            self.output.flush();
            let _ = terminal::disable_raw_mode();
        }
    }

    /// Stops this process, or with Ctrl-Z its whole pipeline, until the shell continues it.
    #[cfg_attr(not(unix), allow(unused_variables))]
    fn suspend(&mut self, whole_job: bool) {
        #[cfg(unix)]
        {
            use rustix::process::{Signal, getpid, kill_current_process_group, kill_process};

            self.leave();
            let _ =
                if whole_job { kill_current_process_group(Signal::STOP) } else { kill_process(getpid(), Signal::STOP) };
        }
    }
}

impl Drop for Mode {
    fn drop(&mut self) {
        self.leave();
    }
}

/// Shows `app` until it, a signal or a closed terminal ends it.
pub(crate) fn show(app: &mut dyn App, mut inbox: Inbox, context: &mut Context) -> Outcome {
    context.flush_warnings();
    #[cfg(unix)]
    forward_signals(inbox.waker.clone())?;
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    let mut mode = Mode { output: Output::start(inbox.waker.clone())?, is_on: false };
    mode.enter()?;
    let waker = inbox.waker.clone();
    // Keys come from the terminal itself, so standard input is free to carry data.
    thread::Builder::new().spawn(move || forward_keys(&waker))?;

    let mut frame = Frame::default();
    let mut alerts = app.refresh();
    mode.output.flush();
    while !app.is_done() {
        // A terminal that is behind gets the latest frame once it has caught up, and no others.
        if mode.is_on && mode.output.is_free() {
            let (width, height) = terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or((80, 24));
            let size = (width.into(), height.into());
            mode.output.write(&frame.update(&app.lines(size.0, size.1), size));
        }
        mode.output.write(&std::mem::take(&mut alerts));
        match inbox.wait(app.tick()) {
            Wake::Refresh => alerts = app.refresh(),
            Wake::Key(key) if !app.press(key) => return Ok(()),
            Wake::Key(_) | Wake::Draw => {}
            Wake::Resize => frame = Frame::default(),
            Wake::Suspend { whole_job } => mode.suspend(whole_job),
            Wake::Resume => {
                mode.enter()?;
                frame = Frame::default();
            }
            Wake::Exit(code) => return Err(Failure::Exit(code)),
        }
    }
    Ok(())
}

/// What is on the screen.
#[derive(Default)]
struct Frame {
    rows: Vec<String>,
    size: (usize, usize),
}

impl Frame {
    /// The output that turns the screen into `lines`.
    fn update(&mut self, lines: &[Line], size: (usize, usize)) -> String {
        let mut out = String::new();
        if self.size != size {
            *self = Self { rows: vec![String::new(); size.1], size };
            out.push_str("\x1b[2J");
        }
        let (level, blank) = (color_level(), Line::new());
        for (index, row) in self.rows.iter_mut().enumerate() {
            let line = lines.get(index).unwrap_or(&blank);
            let painted = line.paint(level);
            if *row != painted {
                // After a full line the cursor is still on its last cell, which erasing would take.
                let _ =
                    write!(out, "\x1b[{};1H{painted}{}", index + 1, if line.width() < size.0 { "\x1b[K" } else { "" });
                *row = painted;
            }
        }
        // Terminals that know synchronized output show the frame all at once.
        if out.is_empty() { out } else { format!("\x1b[?2026h{out}\x1b[?2026l") }
    }
}

fn forward_keys(waker: &Waker) {
    while let Ok(event) = event::read() {
        let press = match event {
            Event::Key(press) if press.kind != KeyEventKind::Release => press,
            Event::Resize(..) => {
                waker.send(Wake::Resize);
                continue;
            }
            _ => continue,
        };
        // Escape and a quick next key arrive as that key with Alt.
        if press.modifiers.contains(KeyModifiers::ALT) {
            waker.send(Wake::Key(Key::Escape));
        }
        waker.send(Wake::Key(match (press.code, press.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('z'), true) => {
                waker.send(Wake::Suspend { whole_job: true });
                continue;
            }
            (KeyCode::Char('c'), true) => Key::Interrupt,
            (KeyCode::Char('j'), true) | (KeyCode::Enter, _) => Key::Enter,
            (KeyCode::Char(c), false) => Key::Char(c),
            (KeyCode::Up, _) => Key::Up,
            (KeyCode::Down, _) => Key::Down,
            (KeyCode::Home, _) => Key::Home,
            (KeyCode::End, _) => Key::End,
            (KeyCode::PageUp, _) => Key::PageUp,
            (KeyCode::PageDown, _) => Key::PageDown,
            (KeyCode::Tab, _) => Key::Tab,
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => Key::Backspace,
            (KeyCode::Esc, _) => Key::Escape,
            _ => continue,
        }));
    }
    waker.send(Wake::Exit(1));
}

#[cfg(unix)]
fn forward_signals(waker: Waker) -> std::io::Result<()> {
    use signal_hook::{consts, iterator::Signals};

    let mut signals = Signals::new([
        consts::SIGTERM,
        consts::SIGINT,
        consts::SIGHUP,
        consts::SIGQUIT,
        consts::SIGTSTP,
        consts::SIGCONT,
    ])?;
    let wake = |signal| match signal {
        consts::SIGTSTP => Wake::Suspend { whole_job: false },
        consts::SIGCONT => Wake::Resume,
        _ => Wake::Exit(128 + signal as u8),
    };
    let forward = move || signals.forever().for_each(|signal| waker.send(wake(signal)));
    thread::Builder::new().spawn(forward).map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use super::*;

    struct Panics(bool);

    impl App for Panics {
        fn refresh(&mut self) -> String {
            assert!(!std::mem::replace(&mut self.0, true), "a fault in the view");
            String::new()
        }
        fn tick(&self) -> Duration {
            Duration::ZERO
        }
        fn press(&mut self, _: Key) -> bool {
            true
        }
        fn lines(&mut self, _: usize, _: usize) -> Vec<Line> {
            vec![Line::new().text("first frame")]
        }
    }

    /// Runs itself again inside a pseudo-terminal, where it shows a view that panics.
    #[test]
    fn a_panic_restores_the_terminal() {
        if std::env::var_os("MOW_TEST_PANIC").is_some() {
            show(&mut Panics(false), Inbox::new(), &mut Context::from_process()).unwrap();
        }
        let pty = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
        let modes = pty.master.get_termios().unwrap().local_flags;
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.arg("a_panic_restores_the_terminal");
        command.env("MOW_TEST_PANIC", "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = Vec::new();
        let _ = pty.master.try_clone_reader().unwrap().read_to_end(&mut output);
        assert!(!child.wait().unwrap().success());

        let output = String::from_utf8_lossy(&output);
        let after_frame = output.split_once("first frame").unwrap().1;
        assert!(after_frame.split_once(LEAVE).unwrap().1.contains("a fault in the view"));
        assert_eq!(pty.master.get_termios().unwrap().local_flags, modes);
    }
}
