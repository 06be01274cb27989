//! The keys of well-known services, which their first letters give away.

/// How well-known keys start.
const PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- \
    xoxb- xoxp- xoxa- xoxr- xoxs- xapp- AKIA ASIA AIza GOCSPX- ya29. npm_ hf_ pypi- dop_v1_ dckr_pat_ SG. eyJ hvs. \
    shpat_ lin_api_ gsk_ xai- pplx- sbp_ tskey- ntn_ AGE-SECRET-KEY-";
/// A shorter word is no key, whatever its start.
pub(super) const SHORTEST_KEY: usize = 16;

/// Returns whether `name` starts as a well-known key does, and is long enough for one.
pub(super) fn has_a_known_start(name: &str) -> bool {
    name.len() >= SHORTEST_KEY
        && PREFIXES.as_bytes().split(|byte| *byte == b' ').any(|prefix| name.as_bytes().starts_with(prefix))
}
