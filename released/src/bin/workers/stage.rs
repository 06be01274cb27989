//! Shows one frame after another: in place on a terminal, else one below the other.

use std::{
    io::{self, IsTerminal, Write},
    thread,
    time::Duration,
};

use mow_render::{ColorLevel, Line, Style};

pub struct Stage {
    pub width: usize,
    level: ColorLevel,
    drawn: usize,
}

impl Stage {
    pub fn new(title: &str) -> io::Result<Self> {
        let level = ColorLevel::detect(|name| std::env::var(name).ok(), io::stdout().is_terminal());
        let width = terminal_size::terminal_size().map_or(80, |(width, _)| usize::from(width.0).min(110));
        writeln!(io::stdout(), "\n{}\n", Line::new().styled(title, Style::PLAIN.dim()).paint(level))?;
        Ok(Self { width, level, drawn: 0 })
    }

    pub fn show(&mut self, lines: &[Line]) -> io::Result<()> {
        let mut out = io::stdout();
        match std::mem::replace(&mut self.drawn, lines.len()) {
            0 => {}
            drawn if out.is_terminal() => write!(out, "\x1b[{drawn}A\x1b[J")?,
            _ => writeln!(out)?,
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", line.paint(self.level)))?;
        if out.is_terminal() {
            thread::sleep(Duration::from_millis(900));
        }
        Ok(())
    }
}
