//! Enums whose variants are words in JSON and on the command line.

use crate::{Problem, text::quote};

/// Returns the variant that `text` names, in any letter case. `subject` begins the error, as in "the state must be…".
pub(crate) fn parse<T>(subject: &str, text: &str) -> Result<T, Problem>
where
    T: strum::VariantArray + Copy + Into<&'static str>,
{
    let names = || T::VARIANTS.iter().map(|variant| (*variant).into());
    match names().position(|name| name.eq_ignore_ascii_case(text.trim())) {
        Some(place) => Ok(T::VARIANTS[place]),
        None => Err(Problem::new(format!(
            "{subject} must be one of {}, not {}",
            names().collect::<Vec<_>>().join(", "),
            quote(text)
        ))),
    }
}

/// Gives an enum with strum's derives its `name`, and a `FromStr` whose error lists the words.
macro_rules! parse_as_word {
    ($type:ident, $subject:literal) => {
        impl $type {
            /// Returns the word that stands for it in JSON and on the command line.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Problem;

            fn from_str(text: &str) -> Result<Self, $crate::Problem> {
                $crate::words::parse($subject, text)
            }
        }
    };
}

pub(crate) use parse_as_word;
