//! Finds the partners that a line names.

/// The part of a key such as `team/build` that prose uses.
pub(super) fn member_part(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}

#[derive(Clone, Debug)]
pub(super) struct Partners {
    pub(super) ids: Vec<String>,
    /// The bytes with which some id can start, in any letter case.
    starts: [bool; 256],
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
        let mut partners = Self { ids: Vec::new(), starts: [false; 256] };
        for id in keys.map(member_part).filter(|id| !id.is_empty() && *id != member_part(own)) {
            if !partners.ids.iter().any(|known| known == id) {
                for spelling in [id, &id.to_lowercase(), &id.to_uppercase()] {
                    partners.starts[usize::from(spelling.as_bytes()[0])] = true;
                }
                partners.ids.push(id.to_owned());
            }
        }
        partners
    }

    /// The index of each partner that stands in `text` as a word, in order.
    pub(super) fn named_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let candidates = text.bytes().enumerate().filter(|(_, byte)| self.starts[usize::from(*byte)]);
        candidates.filter_map(move |(at, _)| {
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
