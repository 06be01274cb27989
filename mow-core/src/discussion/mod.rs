//! A team's discussion, read while it streams: who answers whom, what is agreed, what is disputed.
//!
//! However the output is cut into chunks, the result is the same, and a chunk's cost does not grow with what came before.
//!
//! ```
//! use mow_core::{Timestamp, discussion::{MemberSpec, Stance, Stream, Team, Update}};
//!
//! let mut team = Team::new("Index", ["build", "review"].map(MemberSpec::new))?;
//! for chunk in ["DISCUS", "SION:\nOn @build:\nConcerns:\n- No inval", "idation.\nConsensus: cache it"] {
//!     team.apply(Update::Chunk("review", Stream::Stdout, chunk.as_bytes()), Timestamp::UNIX_EPOCH);
//! }
//! let review = team.members()[1].reading();
//! assert_eq!(review.consensus(), Some("cache it"));
//! assert!(review.references().eq([("build", Stance::Disagree)]));
//! # Ok::<(), mow_core::Problem>(())
//! ```

mod answer;
mod export;
mod feed;
mod grammar;
mod member;
mod output;
mod partners;
mod reading;
mod run;
mod split;
mod tail;
mod talk;
mod update;

use std::{borrow::Cow, collections::HashMap};

use jiff::Timestamp;

pub use member::Member;
pub use output::Output;
use partners::Partners;
pub use reading::Reading;
pub use tail::Mark;
pub use talk::Stance;
pub use update::{MemberPhase, MemberSpec, MemberStatus, Queue, Stream, Update};

use crate::{Problem, limits, text::quote};

/// Removes from one whole line what is not text, such as a terminal's colours. `mow-render` has one.
#[doc(hidden)]
pub type Cleaner = fn(&str) -> Cow<'_, str>;

/// The judge's decision.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[doc(hidden)]
pub struct Ruling {
    verdict: String,
    confidence: Option<f64>,
    reason: String,
}

impl Ruling {
    /// Reads `final judge finished: verdict=trusted confidence=90% u_sys=0.12`, which is all that pi says of it.
    fn announced(event: &str) -> Option<Self> {
        let facts = crate::text::strip_prefix_ci(event.trim_start(), "final judge finished")?;
        let fact = |name: &str| {
            facts.split([' ', ',', ':']).find_map(|fact| fact.strip_prefix(name)).filter(|value| !value.is_empty())
        };
        let verdict = crate::text::shorten(fact("verdict=")?, 100).into_owned();
        Some(Self { verdict, confidence: fact("confidence=").and_then(grammar::confidence), reason: String::new() })
    }

    /// Returns the verdict.
    pub fn verdict(&self) -> &str {
        &self.verdict
    }

    /// Returns the confidence, from 0 to 1.
    pub fn confidence(&self) -> Option<f64> {
        self.confidence
    }

    /// Returns the reason, which may be empty.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// A team's state: a fold over [`Update`]s.
#[derive(Clone, Debug)]
pub struct Team {
    title: String,
    members: Vec<Member>,
    by_key: HashMap<String, usize>,
    /// The member of the last update.
    latest: usize,
    clean: Cleaner,
    round: Option<u32>,
    ruling: Option<Ruling>,
    queue: Option<Queue>,
    closed: bool,
}

impl Default for Team {
    /// A team with no title and no members.
    fn default() -> Self {
        let clean: Cleaner = |line| Cow::Borrowed(line);
        Self {
            title: String::new(),
            members: Vec::new(),
            by_key: HashMap::new(),
            latest: 0,
            clean,
            round: None,
            ruling: None,
            queue: None,
            closed: false,
        }
    }
}

impl Team {
    /// Returns a team whose members have not started.
    ///
    /// # Errors
    ///
    /// When a key is empty or repeated, or there are more members or partners than [`limits::TEAM_MEMBERS`].
    #[doc(hidden)]
    pub fn new(title: &str, members: impl IntoIterator<Item = MemberSpec>) -> Result<Self, Problem> {
        let specs: Vec<_> = members.into_iter().take(limits::TEAM_MEMBERS + 1).collect();
        let partner_counts = specs.iter().filter_map(|spec| Some(spec.partners.as_ref()?.len()));
        if partner_counts.fold(specs.len(), usize::max) > limits::TEAM_MEMBERS {
            return Err(Problem::new(format!("a team is limited to {} members", limits::TEAM_MEMBERS)));
        }
        let mut team = Self { title: title.to_owned(), ..Self::default() };
        for spec in &specs {
            if spec.key.is_empty() || team.by_key.insert(spec.key.clone(), team.members.len()).is_some() {
                return Err(Problem::new(format!("the member key {} is empty or given twice", quote(&spec.key))));
            }
            let partners = match &spec.partners {
                Some(keys) => Partners::new(&spec.key, keys.iter().map(String::as_str)),
                None => Partners::new(&spec.key, specs.iter().map(|other| other.key.as_str())),
            };
            team.members.push(Member::new(spec.clone(), partners, team.clean));
        }
        Ok(team)
    }

    /// Passes each line through `clean` before it is read. This starts the members afresh, so call it first.
    #[must_use]
    #[doc(hidden)]
    pub fn with_cleaner(self, clean: Cleaner) -> Self {
        let members = self.members.into_iter().map(|member| Member::new(member.spec, member.partners, clean)).collect();
        Self { members, clean, ..self }
    }

    /// Takes in one update, and says whether it counted. It does not for an unknown key, or after `Close`.
    #[doc(hidden)]
    pub fn apply(&mut self, update: Update<'_>, now: Timestamp) -> bool {
        !self.closed && self.try_apply(update, now).is_some()
    }

    fn try_apply(&mut self, update: Update<'_>, now: Timestamp) -> Option<()> {
        match update {
            Update::Chunk(key, stream, chunk) => self.member(key)?.chunk(stream, Some(chunk)),
            Update::Started(key) => self.member(key)?.start(now),
            Update::Phase(key, phase, round) => {
                let member = self.member(key)?;
                member.enter(phase, round, now);
                self.round = member.round().max(self.round);
            }
            Update::Event(key, text) => self.member(key)?.event(text, now),
            Update::Broadcast(text) => {
                self.members.iter_mut().for_each(|member| member.event(text, now));
                self.ruling = Ruling::announced(&(self.clean)(text)).or(self.ruling.take());
            }
            Update::Queue(queue) => self.queue = queue,
            Update::Discussion(key, text) => self.member(key)?.discussion(text),
            Update::Finished(key, status, summary, error) => self.member(key)?.finish(status, summary, error, now),
            Update::Ruling(verdict, confidence, reason) => {
                let [verdict, reason] = [verdict, reason].map(|text| (self.clean)(text).into_owned());
                let confidence = confidence.filter(|confidence| (0.0..=1.0).contains(confidence));
                self.ruling = Some(Ruling { verdict, confidence, reason });
            }
            Update::Close => self.closed = true,
        }
        Some(())
    }

    fn member(&mut self, key: &str) -> Option<&mut Member> {
        // Chunks come in runs from one member, and comparing a key is much cheaper than hashing it.
        if self.members.get(self.latest).is_none_or(|member| member.key() != key) {
            self.latest = *self.by_key.get(key)?;
        }
        self.members.get_mut(self.latest)
    }

    /// Returns the team's title.
    #[doc(hidden)]
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Returns the team's members, in the order given.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Returns the latest round that any member has entered.
    #[doc(hidden)]
    pub fn round(&self) -> Option<u32> {
        self.round
    }

    /// Returns the judge's decision.
    #[doc(hidden)]
    pub fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }

    /// Returns how it waits for room to run, if it does.
    #[doc(hidden)]
    pub fn queue(&self) -> Option<Queue> {
        self.queue
    }

    /// Returns whether any member runs.
    #[doc(hidden)]
    pub fn is_running(&self) -> bool {
        !self.closed && self.members.iter().any(|member| member.status() == MemberStatus::Running)
    }

    /// Returns whether the team has been closed.
    #[doc(hidden)]
    pub fn is_closed(&self) -> bool {
        self.closed
    }
}
