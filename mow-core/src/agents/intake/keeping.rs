//! Keeps a session's whole texts, edited files and task list beside it, for as long as it needs them.

use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;

use super::store::Store;
use crate::{
    agents::{
        reports::{Change, Description, Report, WorkNews},
        sessions::{Session, Work},
        system::System,
    },
    json,
};

/// A larger file is not read to show what an edit replaces.
const OVERWRITTEN_BYTES: u64 = 1024 * 1024;
/// A longer path is no real one.
const PATH_BYTES: usize = 4096;

/// Returns the name under which the whole text with this key is kept.
pub(crate) fn text_name(key: u64) -> String {
    format!("{key:016x}")
}

fn absolute(path: &str, report: &Report, session: &Session) -> PathBuf {
    let start = report.cwd().or(session.identity.start_folder()).unwrap_or_default();
    let mut absolute = PathBuf::new();
    for part in Path::new(start).join(path).components() {
        match part {
            Component::ParentDir => drop(absolute.pop()),
            Component::CurDir => {}
            part => absolute.push(part),
        }
    }
    absolute
}

/// Lets a request to write a whole file show what that file has now, and so what would be lost.
pub(super) fn with_overwritten_text(system: &dyn System, mut report: Report, session: &Session) -> Report {
    let Some(new) = report.description.as_mut().and_then(|it| it.overwrite.take()) else { return report };
    let path = absolute(&new.path, &report, session);
    let mut change = Change::of_file(&new.path);
    let old = match system.size_and_time(&path) {
        None | Some((0, _)) => return report,
        Some((size, _)) => {
            Some(size).filter(|size| *size <= OVERWRITTEN_BYTES).and_then(|it| system.read_end(&path, it))
        }
    };
    if old.is_none() {
        change.add_heading("This replaces a file whose old text is not shown");
    }
    change.add_replacement(&old.unwrap_or_default(), &new.content);
    report.with_description(Description::of_change(&new.shown_path, &change))
}

/// The path of a file from the session's checkout on, if it is in there.
fn in_checkout(system: &dyn System, path: &Path, checkout: &Path) -> Option<String> {
    // The checkout's own path has no links in it. A file that has been removed is known by its folder.
    let real = || system.real_path(path).or_else(|| Some(system.real_path(path.parent()?)?.join(path.file_name()?)));
    let path = if path.starts_with(checkout) { path.to_owned() } else { real()? };
    let relative = path.strip_prefix(checkout).ok()?.to_str()?;
    (!relative.is_empty() && relative.len() <= PATH_BYTES).then(|| relative.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Adds the report's news to the stored work, and sums that up in the session.
pub(super) fn keep_work<S: Store>(
    system: &dyn System,
    store: &S,
    report: &Report,
    session: &mut Session,
    now: Timestamp,
) -> Result<(), S::Error> {
    let Some(news) = report.hook.work.as_ref().filter(|_| !session.has_ended()) else { return Ok(()) };
    let mut work = Work::from_stored(store.kept(&session.id(), Work::NAME).as_deref());
    match (news, session.place()) {
        (WorkNews::Edited(paths), Some(place)) => {
            let files =
                paths.iter().filter_map(|it| in_checkout(system, &absolute(it, report, session), place.folder()));
            work.add_files(place.folder().to_owned(), files.collect(), now);
        }
        (WorkNews::Edited(_), None) => return Ok(()),
        (WorkNews::AllTodos(all), _) => work.replace_todos(all),
        (WorkNews::SomeTodos(some), _) => work.change_todos(some),
    }
    work.sum_up(&mut session.work);
    store.keep(&session.id(), Work::NAME, &json::to_string(&work))
}

/// Keeps the report's texts that the session now names, and removes those that it named `before` and no longer does.
pub(super) fn keep_texts<S: Store>(
    store: &S,
    report: &Report,
    session: &Session,
    before: &[u64],
) -> Result<(), S::Error> {
    let named = session.text_keys();
    for key in before.iter().filter(|key| !named.contains(key)) {
        store.discard(&session.id(), &text_name(*key));
    }
    for (key, text) in report.whole_texts().map(|text| (text.key(), text)) {
        if named.contains(&key) && !before.contains(&key) {
            store.keep(&session.id(), &text_name(key), &text.to_stored())?;
        }
    }
    Ok(())
}
