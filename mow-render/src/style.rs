use std::fmt::Write;

use mow_core::PhaseId;
use owo_colors::{AnsiColors, DynColors};

pub(crate) const RESET: &str = "\x1b[0m";

/// How much colour a terminal gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorLevel {
    /// No escape sequence at all.
    None,
    /// The nearest of the 16 named colours.
    Ansi16,
    /// The 256-colour palette.
    Ansi256,
}

impl ColorLevel {
    /// Chooses by `NO_COLOR`, `FORCE_COLOR`, whether the output is a terminal, `TERM` and `COLORTERM`, in that order.
    ///
    /// ```
    /// use mow_render::ColorLevel;
    ///
    /// let env = |name: &str| (name == "TERM").then(|| "xterm-256color".to_owned());
    /// assert_eq!(ColorLevel::detect(env, true), ColorLevel::Ansi256);
    /// assert_eq!(ColorLevel::detect(env, false), ColorLevel::None);
    /// ```
    pub fn detect(env: impl Fn(&str) -> Option<String>, is_terminal: bool) -> Self {
        let set = |name| env(name).filter(|value| !value.is_empty());
        if set("NO_COLOR").is_some() {
            return Self::None;
        }
        match set("FORCE_COLOR") {
            Some(off) if off == "0" || off.eq_ignore_ascii_case("false") => Self::None,
            Some(_) => Self::Ansi256,
            None if !is_terminal => Self::None,
            None => match set("TERM").unwrap_or_default().as_str() {
                "dumb" => Self::None,
                "xterm-kitty" | "xterm-ghostty" | "alacritty" | "foot" | "wezterm" => Self::Ansi256,
                term if term.contains("256") || term.contains("direct") => Self::Ansi256,
                _ if set("COLORTERM").is_some() || set("WT_SESSION").is_some() => Self::Ansi256,
                _ => Self::Ansi16,
            },
        }
    }

    fn color(self, code: u8) -> DynColors {
        use AnsiColors::*;
        const NAMED: [[AnsiColors; 8]; 2] = [
            [Black, Red, Green, Yellow, Blue, Magenta, Cyan, White],
            [BrightBlack, BrightRed, BrightGreen, BrightYellow, BrightBlue, BrightMagenta, BrightCyan, BrightWhite],
        ];
        if self == Self::Ansi256 {
            return DynColors::Xterm(code.into());
        }
        let nearest = anstyle_lossy::xterm_to_ansi(code.into(), anstyle_lossy::palette::VGA);
        DynColors::Ansi(NAMED.as_flattened()[usize::from(anstyle::Ansi256Color::from_ansi(nearest).index())])
    }
}

/// How text looks. Colours are entries of the 256-colour palette.
///
/// ```
/// let style = mow_render::Style::PLAIN.fg(33).bold();
/// assert_eq!((style.get_fg(), style.get_bg(), style.is_bold(), style.is_dim()), (Some(33), None, true, false));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    fg: Option<u8>,
    bg: Option<u8>,
    bold: bool,
    dim: bool,
}

impl Style {
    /// The terminal's own look.
    pub const PLAIN: Self = Self { fg: None, bg: None, bold: false, dim: false };

    pub(crate) const BOLD: Self = Self::PLAIN.bold();
    pub(crate) const DIM: Self = Self::PLAIN.dim();
    // The first palette entries follow the terminal's theme, so they read well on light and dark alike.
    pub(crate) const BAD: Self = Self::PLAIN.fg(1);
    pub(crate) const GOOD: Self = Self::PLAIN.fg(2);
    pub(crate) const WARN: Self = Self::PLAIN.fg(3);

    /// Sets the text's colour.
    #[must_use]
    pub const fn fg(self, code: u8) -> Self {
        Self { fg: Some(code), ..self }
    }

    /// Sets the background's colour.
    #[must_use]
    pub const fn bg(self, code: u8) -> Self {
        Self { bg: Some(code), ..self }
    }

    /// Makes it bold.
    #[must_use]
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Makes it faint.
    #[must_use]
    pub const fn dim(self) -> Self {
        Self { dim: true, ..self }
    }

    /// Returns the text's colour.
    pub const fn get_fg(self) -> Option<u8> {
        self.fg
    }

    /// Returns the background's colour.
    pub const fn get_bg(self) -> Option<u8> {
        self.bg
    }

    /// Returns whether the style is bold.
    pub const fn is_bold(self) -> bool {
        self.bold
    }

    /// Returns whether the style is faint.
    pub const fn is_dim(self) -> bool {
        self.dim
    }

    pub(crate) fn of(phase: &PhaseId) -> Self {
        Self::PLAIN.fg(phase.color().bg())
    }

    /// Writes one sequence for each attribute, in the order in which `mow-tools.cjs` does.
    pub(crate) fn open(self, level: ColorLevel, out: &mut String) {
        if self == Self::PLAIN {
            return;
        }
        let plain = owo_colors::Style::new();
        let attributes = [
            self.bg.map(|code| plain.on_color(level.color(code))),
            self.fg.map(|code| plain.color(level.color(code))),
            self.bold.then(|| plain.bold()),
            self.dim.then(|| plain.dimmed()),
        ];
        for attribute in attributes.iter().flatten() {
            // Writing to a `String` cannot fail.
            let _ = write!(out, "{}", attribute.prefix_formatter());
        }
    }
}
