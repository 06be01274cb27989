use std::fmt;

/// A whole percentage from 0 to 100.
///
/// ```
/// use mow_core::Percent;
///
/// assert_eq!(Percent::of(2, 3).to_string(), "67%");
/// assert_eq!(Percent::clamped(140.0), Percent::FULL);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(transparent)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("maximum" = 100)))]
pub struct Percent(u8);

impl Percent {
    /// 100%.
    pub const FULL: Self = Self(100);

    /// Drops the fraction and clamps to 0–100. NaN is 0.
    pub fn clamped(value: f64) -> Self {
        Self(value.clamp(0.0, 100.0) as u8)
    }

    /// Returns how full a context is that holds `used` tokens of `most`, rounded.
    pub(crate) fn of_tokens(used: f64, most: f64) -> Option<Self> {
        (most > 0.0).then(|| Self::clamped((used / most * 100.0).round()))
    }

    /// `done` over `total`, rounded, but 100% only when all is done. Nothing of nothing is 0%.
    pub fn of(done: usize, total: usize) -> Self {
        match total {
            0 => Self(0),
            _ if done >= total => Self::FULL,
            _ => Self::clamped((done as f64 * 100.0 / total as f64).round().min(99.0)),
        }
    }

    /// Returns the number.
    pub fn get(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.0)
    }
}

impl<'de> serde::Deserialize<'de> for Percent {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u8::deserialize(deserializer)? {
            number @ ..=100 => Ok(Self(number)),
            number => Err(serde::de::Error::custom(format!("a percentage must be from 0 to 100, not {number}"))),
        }
    }
}
