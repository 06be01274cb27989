//! The start of each part of a JSON text, for payloads in which a part can be huge and little of it matters.

use std::{cell::Cell, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{Json, Object};
use crate::Problem;

const TEXT_BYTES: usize = 1024 * 1024;
const MEMBERS: usize = 256;
const DEPTH: usize = 6;
/// The most values that are kept of each member of the top object.
const VALUES: usize = 4096;

/// Reads `text` in memory near its own size, and at any depth. What is past the bounds above is skipped.
pub(crate) fn excerpt(text: &str) -> Result<Json, Problem> {
    let text = super::repair(text);
    let mut input = serde_json::Deserializer::from_str(&text);
    let value = Excerpt { depth: 0, budget: &Cell::new(VALUES) }.deserialize(&mut input);
    value.and_then(|value| input.end().map(|()| value)).map_err(|error| super::problem(&error, &text))
}

/// A field of any shape, of which only an excerpt is kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part(Json);

impl<'de> Deserialize<'de> for Part {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Excerpt { depth: 1, budget: &Cell::new(VALUES) }.deserialize(deserializer).map(Self)
    }
}

impl std::ops::Deref for Part {
    type Target = Json;

    fn deref(&self) -> &Json {
        &self.0
    }
}

#[derive(Clone, Copy)]
struct Excerpt<'a> {
    depth: usize,
    budget: &'a Cell<usize>,
}

impl Excerpt<'_> {
    fn inside(self) -> Self {
        if self.depth == 0 {
            self.budget.set(VALUES);
        }
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Excerpt<'_> {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        match self.budget.get().checked_sub(1).filter(|_| self.depth <= DEPTH) {
            Some(left) => {
                self.budget.set(left);
                deserializer.deserialize_any(self)
            }
            None => deserializer.deserialize_ignored_any(IgnoredAny).map(|_| Json::Null),
        }
    }
}

impl<'de> Visitor<'de> for Excerpt<'_> {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    super::visit_scalars!();

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(crate::text::both_ends(text, TEXT_BYTES).as_ref().into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        let mut kept = Vec::new();
        while let Some(item) = items.next_element_seed(self.inside())? {
            kept.extend((kept.len() < MEMBERS).then_some(item));
        }
        Ok(Json::Array(kept))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Json, A::Error> {
        let mut kept = Object::with_capacity(if self.depth == 0 { 14 } else { 3 });
        while let Some(key) = members.next_key::<String>()? {
            let value = members.next_value_seed(self.inside())?;
            kept.extend((kept.len() < MEMBERS).then_some((key, value)));
        }
        Ok(Json::Object(kept))
    }
}
