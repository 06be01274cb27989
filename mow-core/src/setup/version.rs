//! A host's version, as its `--version` prints it.

pub(super) fn numbers(version: &str) -> Option<Vec<u64>> {
    version.split('.').map(|number| number.parse().ok()).collect()
}

pub(super) fn version_in(printed: &str) -> Option<&str> {
    let mut candidates = printed.split(|c: char| !c.is_ascii_digit() && c != '.').map(|word| word.trim_matches('.'));
    candidates.find(|word| numbers(word).is_some_and(|numbers| numbers.len() == 3))
}

pub(super) fn is_at_least(printed: &str, first: &str) -> bool {
    version_in(printed).is_some_and(|version| numbers(version) >= numbers(first))
}
