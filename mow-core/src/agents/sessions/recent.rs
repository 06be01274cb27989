//! A session's last signals, which a bug report needs.

use jiff::Timestamp;

use crate::{
    agents::reports::{Report, Signal, named},
    text::shorten,
};

const MOST: usize = 10;
const MOST_CHARS: usize = 72;

/// A line for each signal, oldest first: its time in milliseconds, a space, and its words.
/// They stay one text, since every list reads them and only an explanation looks at them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RecentSignals(pub(super) String);

impl RecentSignals {
    pub(super) fn add(&mut self, report: &Report, now: Timestamp) {
        if report.signal == Signal::FactsOnly {
            return;
        }
        let words = named(report.hook.subagent.as_ref(), &describe(report)).replace('\n', " ");
        let dropped = (self.0.lines().count() + 1).saturating_sub(MOST);
        self.0 = self.0.split_inclusive('\n').skip(dropped).collect();
        self.0 += &format!("{} {}\n", now.as_millisecond(), shorten(&words, MOST_CHARS));
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (Timestamp, &str)> {
        self.0.lines().filter_map(|line| {
            let (time, words) = line.split_once(' ')?;
            Some((Timestamp::from_millisecond(time.parse().ok()?).ok()?, words))
        })
    }
}

/// The texts in a signal are masked already.
fn describe(report: &Report) -> String {
    let words = match &report.signal {
        Signal::ToolStarted(call) => return format!("started {}", call.describe()),
        Signal::ToolAllowed(call) => return format!("was allowed {}", call.describe()),
        Signal::ToolFinished(finished) => return format!("ran {}", finished.call.describe()),
        Signal::Asked(ask) => return format!("asked {}", ask.detail),
        Signal::Notified(ask) => return format!("notified {}", ask.detail),
        Signal::Failed(cause) | Signal::Limited(cause, _) => return format!("failed: {cause}"),
        Signal::Stated(state, _) => return format!("stated {state}"),
        Signal::Sighted(sighting) => return format!("showed {:?}", sighting.sign),
        Signal::Compacted => "compacted its context",
        Signal::Rested(_) => "went idle with no reply",
        Signal::Opened => "opened",
        Signal::Prompted if report.hook.is_wakeup => "woke",
        Signal::Prompted => "was prompted",
        Signal::Working => "worked",
        Signal::HostActivityBegan(_) => "began a retry or a compaction",
        Signal::HostActivityEnded => "ended a retry or a compaction",
        Signal::CallsOver(_) => "ended its calls",
        Signal::Answered { .. } => "was answered",
        Signal::TurnEnded(..) | Signal::TurnEndedOrFailed => "ended its turn",
        Signal::WentIdle(_) => "went idle",
        Signal::Reminded => "reminded the person",
        Signal::Interrupted(_) => "was interrupted",
        Signal::SubagentStarted => "started a subagent",
        Signal::SubagentEnded => "ended a subagent",
        Signal::Closed => "was quit",
        Signal::Ended => "ended its session",
        Signal::RunCompleted => "completed its run",
        Signal::FactsOnly => "told facts",
        Signal::Dismissed => "was dismissed",
        Signal::Read(_) => "was read",
    };
    words.to_owned()
}
