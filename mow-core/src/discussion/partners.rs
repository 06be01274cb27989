//! Finds the partners that a line names.

/// Returns the part of a key such as `team/build` that prose uses.
pub(super) fn member_part(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

#[derive(Clone, Debug)]
pub(super) struct Partners {
    pub(super) ids: Vec<String>,
    /// For each byte, a bit for each id (modulo 8) that can have it first, in any letter case; and the same for second.
    starts: [[u8; 256]; 2],
}

/// Japanese and Chinese put no space between words, so their characters end one.
fn is_in_word(c: char) -> bool {
    c == '_' || (c < '\u{2e80}' && c.is_alphanumeric())
}

/// Whether the characters next to an id, nearest first, make it part of a longer word such as `build-2`.
fn continues(mut beside: impl Iterator<Item = char>) -> bool {
    match beside.next() {
        Some('-' | '_') => beside.next().is_some_and(|next| next != '_' && is_in_word(next)),
        other => other.is_some_and(is_in_word),
    }
}

/// `text` after `id`, if it starts with that in any letter case.
fn after<'a>(text: &'a str, id: &str) -> Option<&'a str> {
    if id.is_ascii() {
        return crate::text::strip_prefix_ci(text, id);
    }
    let mut chars = text.chars();
    id.chars()
        .all(|wanted| chars.next().is_some_and(|c| c.to_lowercase().eq(wanted.to_lowercase())))
        .then_some(chars.as_str())
}

impl Partners {
    pub(super) fn new<'a>(own: &str, keys: impl Iterator<Item = &'a str>) -> Self {
        let mut partners = Self { ids: Vec::new(), starts: [[0; 256]; 2] };
        for id in keys.map(member_part).filter(|id| !id.is_empty() && *id != member_part(own)) {
            if !partners.ids.iter().any(|known| known == id) {
                for spelling in [id, &id.to_lowercase(), &id.to_uppercase()] {
                    let ([first, second], bit) = (&mut partners.starts, 1 << (partners.ids.len() % 8));
                    first[usize::from(spelling.as_bytes()[0])] |= bit;
                    match spelling.as_bytes().get(1) {
                        Some(byte) => second[usize::from(*byte)] |= bit,
                        None => second.iter_mut().for_each(|any| *any |= bit),
                    }
                }
                partners.ids.push(id.to_owned());
            }
        }
        partners
    }

    /// Returns the index of each partner that stands in `text` as a word, in order.
    pub(super) fn named_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let may_start =
            |first: u8, second: u8| self.starts[0][usize::from(first)] & self.starts[1][usize::from(second)] != 0;
        let pairs = text.as_bytes().windows(2).enumerate().filter(move |(_, pair)| may_start(pair[0], pair[1]));
        let last = text.bytes().enumerate().next_back().filter(|(_, byte)| may_start(*byte, 0));
        pairs.map(|(at, _)| at).chain(last.map(|(at, _)| at)).filter_map(move |at| {
            let (before, from) = text.split_at(at);
            if continues(before.chars().rev()) {
                return None;
            }
            let stands = |id: &String| after(from, id).is_some_and(|rest| !continues(rest.chars()));
            self.ids
                .iter()
                .enumerate()
                .filter(|(_, id)| stands(id))
                .max_by_key(|(_, id)| id.len())
                .map(|(index, _)| index)
        })
    }
}
