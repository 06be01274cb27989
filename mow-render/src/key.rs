/// A key press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Key {
    /// A character.
    Char(char),
    /// `↑`.
    Up,
    /// `↓`.
    Down,
    /// Home.
    Home,
    /// End.
    End,
    /// Page Up.
    PageUp,
    /// Page Down.
    PageDown,
    /// Enter.
    Enter,
    /// Tab.
    Tab,
    /// Escape.
    Escape,
    /// Ctrl-C.
    Interrupt,
    /// Backspace.
    Backspace,
}

const SHIFT: u32 = 1;
const CONTROL: u32 = 4;
const CAPS_LOCK: u32 = 64;
const NUM_LOCK: u32 = 128;

impl Key {
    /// Returns the presses in a terminal's input, in the legacy encoding or the Kitty protocol. Releases and unknown keys are skipped.
    ///
    /// ```
    /// use mow_render::Key;
    ///
    /// assert_eq!(Key::decode("j\x1b[A\x1b[103;2u\x1b[103;2:3u"), [Key::Char('j'), Key::Up, Key::Char('G')]);
    /// ```
    pub fn decode(mut input: &str) -> Vec<Self> {
        let mut keys = Vec::new();
        while let Some(first) = input.chars().next() {
            let sequence = input.strip_prefix("\x1b[").or_else(|| input.strip_prefix("\x1bO"));
            if let Some(body) = sequence {
                let Some(end) = body.find(|c| ('@'..='~').contains(&c)) else { break };
                keys.extend(Self::from_sequence(&body[..end], body.as_bytes()[end]));
                input = &body[end + 1..];
            } else {
                keys.extend(Self::from_char(first));
                input = input.strip_prefix("\r\n").unwrap_or(&input[first.len_utf8()..]);
            }
        }
        keys
    }

    fn from_char(c: char) -> Option<Self> {
        match c {
            '\r' | '\n' => Some(Self::Enter),
            '\t' => Some(Self::Tab),
            '\x1b' => Some(Self::Escape),
            '\x03' => Some(Self::Interrupt),
            '\x7f' | '\x08' => Some(Self::Backspace),
            _ => (!c.is_control()).then_some(Self::Char(c)),
        }
    }

    /// Reads `code[:shifted] ; modifiers[:event]` and its final byte.
    fn from_sequence(parameters: &str, end: u8) -> Option<Self> {
        let number =
            |field: usize, part: usize| parameters.split(';').nth(field)?.split(':').nth(part)?.parse::<u32>().ok();
        let modifiers = number(1, 0).unwrap_or(1).saturating_sub(1);
        let released = number(1, 1) == Some(3);
        let code = match (end, number(0, 0)) {
            _ if released => return None,
            (b'A', _) | (b'u', Some(57419)) => return Some(Self::Up),
            (b'B', _) | (b'u', Some(57420)) => return Some(Self::Down),
            (b'H', _) | (b'~', Some(1 | 7)) => return Some(Self::Home),
            (b'F', _) | (b'~', Some(4 | 8)) => return Some(Self::End),
            (b'~', Some(5)) => return Some(Self::PageUp),
            (b'~', Some(6)) => return Some(Self::PageDown),
            (b'u', Some(57414)) => return Some(Self::Enter),
            (b'u', code) => code?,
            // xterm's modifyOtherKeys.
            (b'~', Some(27)) => number(2, 0)?,
            _ => return None,
        };
        let key = char::from_u32(code)?;
        match modifiers & !(CAPS_LOCK | NUM_LOCK) {
            0 if modifiers & CAPS_LOCK != 0 => Self::from_char(key.to_ascii_uppercase()),
            0 => Self::from_char(key),
            SHIFT => Self::from_char(number(0, 1).and_then(char::from_u32).unwrap_or(key.to_ascii_uppercase())),
            CONTROL if key == 'c' => Some(Self::Interrupt),
            _ => None,
        }
    }
}
