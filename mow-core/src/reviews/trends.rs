use std::collections::BTreeMap;

use jiff::civil::Date;

use super::{Calendar, Tally, Verdicts, Window, record::Fact};

/// The windows and weeks of one project, or of all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trends {
    /// All time comes last.
    pub(super) windows: Vec<Window>,
    /// By their Mondays.
    weeks: BTreeMap<Date, Verdicts>,
}

impl Trends {
    pub(super) fn empty(calendar: &Calendar) -> Self {
        let windows = calendar.windows.iter().copied().map(Some).chain([None]).map(Window::of).collect();
        Self { windows, weeks: calendar.mondays().map(|monday| (monday, Verdicts::default())).collect() }
    }

    pub(super) fn count(&mut self, tally: &Tally, calendar: &Calendar) {
        let named = |fact: Fact<u32>| fact.map(|number, _| tally.names[number as usize].as_str());
        let sum = |from: Date, to: Date| tally.days.range(from..=to).map(|(_, verdicts)| *verdicts).sum::<Verdicts>();
        for window in &mut self.windows {
            let Some(days) = window.days.map(i64::from) else {
                window.verdicts += sum(Date::MIN, Date::MAX);
                tally.totals.iter().for_each(|(fact, times)| window.count(named(*fact), *times));
                continue;
            };
            let span = calendar.days_ago(days - 1)..=calendar.today;
            window.verdicts += sum(*span.start(), *span.end());
            window.previous += sum(calendar.days_ago(2 * days - 1), calendar.days_ago(days));
            let inside = tally.recent.iter().filter(|((day, _), _)| span.contains(day));
            inside.for_each(|((_, fact), times)| window.count(named(*fact), (*times).into()));
        }
        for (monday, verdicts) in &mut self.weeks {
            *verdicts += sum(*monday, monday.saturating_add(jiff::Span::new().days(6)));
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.windows.iter_mut().zip(&other.windows).for_each(|(window, more)| window.add(more));
        self.weeks.values_mut().zip(other.weeks.values()).for_each(|(week, more)| *week += *more);
    }

    /// Returns the last `days` days, if the calendar has that window; with `None`, all time.
    pub fn window(&self, days: Option<u32>) -> Option<&Window> {
        self.windows.iter().find(|window| window.days == days)
    }

    /// Returns the last 8 ISO weeks by their Mondays, oldest first, empty ones included.
    pub(crate) fn weeks(&self) -> impl Iterator<Item = (Date, Verdicts)> {
        self.weeks.iter().map(|(monday, verdicts)| (*monday, *verdicts))
    }
}
