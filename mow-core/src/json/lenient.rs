//! Fields for the payloads of other programs. One that is missing or of another type is empty, and never an error,
//! so that a host's next version cannot cost an alert.

use std::{fmt, marker::PhantomData, ops::Deref};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};

/// Longer text is cut.
const TEXT_BYTES: usize = 1024 * 1024;
/// Further items of a list are skipped.
const MOST_ITEMS: usize = 4096;

/// A type that is made from one kind of JSON value, and is empty for any other.
trait Lenient<'de>: Default {
    fn from_text(_: &str) -> Self {
        Self::default()
    }

    fn from_number(_: f64) -> Self {
        Self::default()
    }

    fn from_flag(_: bool) -> Self {
        Self::default()
    }

    fn from_list<A: SeqAccess<'de>>(items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Self::default())
    }

    fn from_object<A: MapAccess<'de>>(members: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(members).map(|_| Self::default())
    }
}

struct AnyValue<T>(PhantomData<T>);

impl<'de, T: Lenient<'de>> Visitor<'de> for AnyValue<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<T, E> {
        Ok(T::default())
    }

    fn visit_bool<E>(self, value: bool) -> Result<T, E> {
        Ok(T::from_flag(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<T, E> {
        Ok(T::from_number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<T, E> {
        Ok(T::from_number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<T, E> {
        Ok(T::from_number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<T, E> {
        Ok(T::from_text(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        T::from_list(items)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
        T::from_object(members)
    }
}

macro_rules! deserialize_leniently {
    ($($type:ident $(<$item:ident>)?),*) => {$(
        impl<'de $(, $item: Deserialize<'de> + Default)?> Deserialize<'de> for $type $(<$item>)? {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(AnyValue(PhantomData))
            }
        }
    )*};
}

deserialize_leniently!(Text, Number, Flag, Nested<T>, List<T>);

/// A string. It dereferences to the empty one if there is none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text(String);

impl Text {
    /// Returns the string, unless it is empty.
    pub(crate) fn get(&self) -> Option<&str> {
        Some(&*self.0).filter(|text| !text.is_empty())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Lenient<'_> for Text {
    fn from_text(text: &str) -> Self {
        Self(crate::text::both_ends(text, TEXT_BYTES).into_owned())
    }
}

/// A number, or a string that holds one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Number(pub(crate) Option<f64>);

impl Lenient<'_> for Number {
    fn from_text(text: &str) -> Self {
        Self(text.trim().parse().ok().filter(|number: &f64| number.is_finite()))
    }

    fn from_number(number: f64) -> Self {
        Self(Some(number))
    }
}

/// Whether the value is `true`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flag(pub(crate) bool);

impl Lenient<'_> for Flag {
    fn from_flag(flag: bool) -> Self {
        Self(flag)
    }
}

/// An object. It dereferences to an empty one if there is none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nested<T> {
    value: T,
    pub(crate) is_present: bool,
}

impl<T> Nested<T> {
    pub(crate) fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<'de, T: Deserialize<'de> + Default> Lenient<'de> for Nested<T> {
    fn from_object<A: MapAccess<'de>>(members: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(members)).map(|value| Self { value, is_present: true })
    }
}

/// A list of objects.
#[derive(Clone, Debug, Default)]
pub(crate) struct List<T>(pub(crate) Option<Vec<T>>);

impl<T> List<T> {
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.0.iter().flatten()
    }
}

impl<'de, T: Deserialize<'de> + Default> Lenient<'de> for List<T> {
    fn from_list<A: SeqAccess<'de>>(mut items: A) -> Result<Self, A::Error> {
        let mut kept = Vec::new();
        while let Some(item) = items.next_element::<Nested<T>>()? {
            if item.is_present && kept.len() < MOST_ITEMS {
                kept.push(item.value);
            }
        }
        Ok(Self(Some(kept)))
    }
}
