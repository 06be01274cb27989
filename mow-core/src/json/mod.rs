//! JSON that keeps the order of its keys, and reads all that JavaScript writes.
//!
//! `serde_json`'s own `preserve_order` would change that crate for every other user in a build.

mod excerpt;
mod lenient;
mod shallow;

use std::{borrow::Cow, fmt};

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{MapAccess, SeqAccess, Visitor},
};

pub(crate) use excerpt::{Part, excerpt};
pub(crate) use lenient::{Flag, List, Nested, Number, Text};
pub(crate) use shallow::Shallow;

use crate::{Problem, limits, time};

/// Any JSON value. `Display` writes it compactly, and `{:#}` indents it.
///
/// ```
/// use mow_core::json::Json;
///
/// // JavaScript's `slice` can leave half of an emoji behind.
/// let value = Json::parse(r#"{"b": "cut \ud83d", "a": 1}"#)?;
/// assert_eq!(value.to_string(), "{\"b\":\"cut \u{fffd}\",\"a\":1}");
/// # Ok::<(), mow_core::Problem>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Json {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(serde_json::Number),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object.
    Object(Object),
}

/// A JSON object, in the order in which its keys were first set.
#[doc(hidden)]
pub type Object = IndexMap<String, Json>;

impl Json {
    /// Reads `text`. A byte order mark is skipped, and a lone surrogate becomes U+FFFD.
    ///
    /// # Errors
    ///
    /// When the text is not JSON, nests deeper than [`limits::NESTING`], or has more than [`limits::JSON_VALUES`] values.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        check_size(text)?;
        serde_json::from_str(&repair(text)).map_err(|error| problem(&error, text))
    }

    /// Returns what `value` serializes to, with its keys in order.
    pub(crate) fn of(value: &impl Serialize) -> Self {
        serde_json::from_str(&to_string(value)).unwrap_or_default()
    }

    /// Returns a time in any spelling that [`time::parse`] reads, or as a count since 1970.
    pub(crate) fn to_time(&self) -> Option<jiff::Timestamp> {
        match self {
            Self::Number(count) => time::from_epoch(count.as_f64()?),
            _ => time::parse(self.as_str()?),
        }
    }

    /// Returns an object with these members.
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Json)>) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// Returns an object's member, in any letter case, unless it is `null`.
    pub fn get(&self, key: &str) -> Option<&Json> {
        let Self::Object(members) = self else { return None };
        let any_case = || members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
        members.get(key).or_else(any_case).filter(|value| **value != Self::Null)
    }

    /// Returns the text of the string that these keys lead to, unless it is empty.
    pub(crate) fn str_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.as_str().filter(|text| !text.is_empty())
    }

    /// Returns the value that these keys lead to.
    pub(crate) fn at(&self, path: &[&str]) -> Option<&Json> {
        path.iter().try_fold(self, |value, key| value.get(key))
    }

    /// Returns the text of a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// Returns the items of an array; none for any other value.
    #[doc(hidden)]
    pub fn items(&self) -> &[Json] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// Returns a number, or a string that holds one.
    #[doc(hidden)]
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number) => number.as_f64(),
            _ => self.as_str()?.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// Returns the value for a person: a string without quotes, nothing for `null`, and anything else as JSON.
    #[doc(hidden)]
    pub fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::String(text) => text.into(),
            _ => self.to_string().into(),
        }
    }

    /// Returns a member as [text](Self::to_text), unless that is empty.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(|value| value.to_text().into_owned()).filter(|text| !text.is_empty())
    }

    /// Sets an object's member, unless `value` is `None`.
    #[doc(hidden)]
    pub fn set(&mut self, key: &str, value: Option<impl Into<Json>>) {
        if let (Self::Object(members), Some(value)) = (self, value) {
            members.insert(key.to_owned(), value.into());
        }
    }
}

/// Compact JSON. It is for this crate's own types, whose keys are all text, so that writing cannot fail.
pub(crate) fn to_string(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// Deserializes a value through the reader that checks it.
pub(crate) fn checked<'de, D: Deserializer<'de>, T, E: fmt::Display>(
    deserializer: D,
    read: impl FnOnce(&Json) -> Result<T, E>,
) -> Result<T, D::Error> {
    read(&Json::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// Returns what is wrong with `text`, naming the usual slips where `serde_json` says only that it expected something else.
pub(crate) fn problem(error: &serde_json::Error, text: &str) -> Problem {
    let (message, line) = (error.to_string(), error.line().max(1));
    let found =
        text.lines().nth(line - 1).and_then(|line| line.get(error.column().checked_sub(1)?..)).unwrap_or_default();
    let cause = match found.as_bytes() {
        _ if !error.is_syntax() => None,
        [b'/', b'/' | b'*', ..] => Some("a comment, which JSON does not allow,"),
        [b'`', b'`', ..] => Some("a Markdown code fence"),
        _ => None,
    };
    let cause = cause.unwrap_or_else(|| message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause));
    let heading = if error.is_data() { "" } else { "Invalid JSON: " };
    Problem::at(line, format!("{heading}{} at column {}", crate::text::shorten(cause, 200), error.column()))
}

/// Refuses text whose tree would take too much stack or memory.
pub(crate) fn check_size(text: &str) -> Result<(), Problem> {
    let may_be_deep = || memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(limits::NESTING).is_some();
    if text.len() <= 2 * limits::NESTING || (text.len() <= 2 * limits::JSON_VALUES && !may_be_deep()) {
        return Ok(());
    }
    let (mut depth, mut commas, mut quoted, mut escaped) = (0_usize, 0, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b',' if !quoted => commas += 1,
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > limits::NESTING {
            return Err(Problem::new(format!("Invalid JSON: nested deeper than the limit of {}", limits::NESTING)));
        }
        if commas >= limits::JSON_VALUES {
            return Err(Problem::new(format!("Invalid JSON: more values than the limit of {}", limits::JSON_VALUES)));
        }
    }
    Ok(())
}

/// Drops a byte order mark, and respells each escaped lone surrogate, which `serde_json` rejects, as U+FFFD.
pub(crate) fn repair(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = Cow::Borrowed(text);
    let mut next = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit(at) {
            Some(0xd800..0xdc00) if matches!(unit(at + 6), Some(0xdc00..0xe000)) => next = at + 12,
            Some(0xd800..0xe000) => repaired.to_mut().replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    repaired
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if f.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

macro_rules! conversions {
    ($($source:ty => |$value:ident| $json:expr,)*) => {$(
        impl From<$source> for Json {
            fn from($value: $source) -> Self {
                $json
            }
        }
    )*};
}

conversions! {
    bool => |value| Self::Bool(value),
    &str => |value| Self::String(value.to_owned()),
    String => |value| Self::String(value),
    u32 => |value| Self::Number(value.into()),
    u64 => |value| Self::Number(value.into()),
    usize => |value| Self::Number(value.into()),
    f64 => |value| serde_json::Number::from_f64(value).map_or(Self::Null, Self::Number),
    jiff::Timestamp => |value| Self::String(time::format(value)),
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Self {
        Self::deserialize(value).unwrap_or_default()
    }
}

impl From<Json> for serde_json::Value {
    fn from(value: Json) -> Self {
        serde_json::to_value(value).unwrap_or_default()
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

/// The methods of a visitor that makes [`Json`] for `null`, booleans and numbers.
macro_rules! visit_scalars {
    () => {
        fn visit_unit<E>(self) -> Result<Json, E> {
            Ok(Json::Null)
        }

        fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
            Ok(value.into())
        }

        fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
            Ok(Json::Number(value.into()))
        }

        fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
            Ok(value.into())
        }

        fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
            Ok(value.into())
        }
    };
}
use visit_scalars;

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    visit_scalars!();

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element::<Json>().transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Json, A::Error> {
        let mut object = Object::with_capacity(7);
        while let Some((key, value)) = members.next_entry()? {
            object.insert(key, value);
        }
        Ok(Json::Object(object))
    }
}
