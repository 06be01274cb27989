//! Every coding agent on a machine, the most urgent first.
//!
//! A host's payload becomes a [`Report`], and reports add up to the [`Agent`]s of a [`Fleet`].
//! `mow_store::Machine` does that for a real machine, where it also looks at the processes and the hosts' own files.
//!
//! ```
//! use mow_core::{Timestamp, fleet::{Fleet, Report, State}};
//!
//! let now = Timestamp::UNIX_EPOCH;
//! let reports = [
//!     Report::custom("build", State::Working),
//!     Report::custom("deploy", State::Waiting).with_detail("Promote to production?"),
//! ];
//! let fleet = Fleet::from_reports(reports.iter().map(|report| (report, now)), now);
//! assert_eq!((fleet.agents()[0].name(), fleet.count(State::Waiting)), ("deploy", 1));
//! ```

#[doc(hidden)]
pub use crate::agents::list::{Cursor, Mutes, Renames};
pub use crate::{
    agents::{
        list::{
            Agent, Conflict, Details, EndedAgent, EndedAgents, Explanation, Fleet, Health, LineCount, LinkState,
            MachineStatus, Pause, Trouble, WholeRequest,
        },
        reports::{Answer, Host, Limit, OwnAgent, Reason, Report, RequestKind, State, Status, TextFormat, TodoState},
        rules::Request,
        sessions::{Todo, Wait},
        system::{Multiplexer, Pane, Place, Process},
    },
    mask::mask,
};
