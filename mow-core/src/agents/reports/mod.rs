//! News of a session, in words that no longer depend on its host.

mod call;
mod change;
mod description;
pub(crate) mod excerpt;
mod facts;
mod host;
mod ids;
mod limit;
mod markdown;
mod own;
mod prompt;
mod reply;
mod report;
mod schedule;
mod sighting;
mod signal;
mod status;
mod status_file;
mod vocabulary;
mod whole_text;
mod work;

pub(crate) use call::{Call, SHELL};
pub(crate) use change::Change;
pub(crate) use description::{Description, Overwrite};
pub(crate) use facts::HookFacts;
pub use host::Host;
pub(crate) use host::with_all_hosts;
pub use limit::Limit;
pub(crate) use limit::{current_limits, latest_limits, reset_after};
pub use own::OwnAgent;
pub(crate) use prompt::is_from_host;
pub(crate) use reply::{COMPACTED, Reply};
pub use report::Report;
pub(crate) use report::SUFFIX_MARK;
pub(crate) use schedule::Schedule;
pub(crate) use sighting::{Sighting, Sign, is_the_same_question};
pub(crate) use signal::{
    Ask, Background, Ending, Finished, HostActivity, OverdueCommand, Purpose, Signal, Subagent, TeamNews, WORKFLOW,
    WORKFLOW_AGENT, is_same_agent, named,
};
pub use status::Status;
pub(crate) use status::{LOOP_FAILURES, ShownState, Source, Usage};
pub use status_file::StatusFile;
pub(crate) use status_file::{Duty, StartTime};
pub use vocabulary::{Answer, Reason, RequestKind, State};
pub use whole_text::TextFormat;
pub(crate) use whole_text::WholeText;
pub use work::TodoState;
pub(crate) use work::{TodoNews, WorkNews, keeps_todos};
