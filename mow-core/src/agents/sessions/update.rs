//! The one way in which a session takes a fact from a report.

/// Keeps what is known, unless there is news.
pub(super) fn update<T: Clone>(known: &mut Option<T>, news: &Option<T>) {
    if news.is_some() {
        known.clone_from(news);
    }
}
