//! A group of one name in `same_projects` confirms what was shown under that name. This remembers which folders those were.

use std::{collections::BTreeMap, path::Path};

use mow_core::reviews::ProjectSettings;

use crate::machine::Record;

/// The folders of each confirmed name, for each set of roots.
type Confirmed = BTreeMap<String, BTreeMap<String, Vec<String>>>;

/// Returns `settings` with the folders that each such group covers. `shown` gives the folders that a name has now.
pub(super) fn pin(
    state: &Path,
    roots: &str,
    settings: ProjectSettings,
    shown: impl Fn(&str) -> Vec<String>,
) -> ProjectSettings {
    let record = Record::new(state.join("confirmed-projects"));
    let known = record.json::<Confirmed>().unwrap_or_default().remove(roots).unwrap_or_default();
    let mut covered = BTreeMap::new();
    for name in settings.confirmed_names() {
        let folders = known.get(&name).cloned().unwrap_or_else(|| shown(&name));
        covered.extend((!folders.is_empty()).then_some((name, folders)));
    }
    if covered != known {
        // If this fails, the confirmation covers what shows at the next count.
        let _ = record.change_json(|all: &mut Confirmed| drop(all.insert(roots.to_owned(), covered.clone())));
    }
    settings.with_confirmed_folders(|name| covered.get(name).cloned().unwrap_or_default())
}
