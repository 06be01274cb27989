//! A rule that keeps its name at run time, so that a decision can say why.

pub(super) struct Rule<F> {
    pub(super) name: &'static str,
    pub(super) apply: F,
}

/// A list of rules, each named after its function.
macro_rules! rules {
    ($($function:ident),* $(,)?) => {
        &[$(Rule { name: stringify!($function), apply: $function }),*]
    };
}
pub(super) use rules;
