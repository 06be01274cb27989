use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use clap::Args;
use mow_core::{
    Problem, TimeZone, Timestamp,
    discussion::{MemberSpec, MemberStatus, Stream, Team, Update},
};
use mow_render::{Key, Line, TeamView, clean_output};
use mow_store::{GrowingFile, Growth, file};

use crate::{
    Context,
    failure::{Failure, Outcome},
    live::{self, App, Inbox},
    options::Width,
    stdin,
};

const FEED_LINE_BYTES: usize = 16 * 1024 * 1024;
/// A feed may be all bad lines, for ever. The others are only counted.
const KEPT_ERRORS: usize = 20;

#[derive(Args)]
#[command(after_help = "\
Examples:
  mow team .pi/agent-teams/runs/RUN.json    A saved run
  mow team build=a.log review=b.log         Growing text files, one for each member
  my-runner | mow team -                    A JSON object a line, one for each controller call
  mow team RUN.json --json                  The snapshot, for other tools")]
pub(crate) struct TeamCommand {
    /// RUN.json, or NAME=FILE for each member, or - for a feed on standard input
    #[arg(required = true)]
    input: Vec<String>,
    /// Print the discussion view of all input so far, and end; the default with no terminal
    #[arg(long)]
    once: bool,
    /// Print the snapshot as JSON, and end
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    width: Width,
}

/// The team and the feed's errors, which the feed's thread shares with the screen.
#[derive(Default)]
struct Shared {
    team: Team,
    errors: Vec<String>,
    error_count: usize,
    unshown: Option<String>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read_feed(shared: &Mutex<Shared>, changed: impl Fn()) {
    for (number, line) in stdin::lines(FEED_LINE_BYTES) {
        let mut shared = lock(shared);
        if let Err(cause) =
            line.and_then(|line| shared.team.feed(&line, Timestamp::now()).map_err(|problem| problem.to_string()))
        {
            let error = format!("standard input: line {number}: {cause}");
            shared.error_count += 1;
            shared.unshown = Some(format!("Error: {error}"));
            if shared.errors.len() < KEPT_ERRORS {
                shared.errors.push(error);
            }
        }
        changed();
        if shared.team.is_closed() {
            break;
        }
    }
}

fn read_run(path: &Path, context: &mut Context) -> Outcome<Team> {
    let text = file::read_checked(path, &mut context.warnings)?
        .ok_or_else(|| Failure::new(format!("cannot read {}: there is no such file", path.display())))?;
    Team::from_run(&text, clean_output)
        .map_err(|problem: Problem| Failure::new(format!("{}: {problem}", path.display())))
}

/// Each member's key and file.
struct Files(Vec<(String, GrowingFile)>);

impl Files {
    fn open(inputs: &[String]) -> Outcome<(Self, Team)> {
        let pair = |input: &String| match input.split_once('=') {
            Some((name, path)) if !path.is_empty() => Ok((name.to_owned(), GrowingFile::new(path))),
            _ => Err(Failure::new(format!("'{input}' must be NAME=FILE; a run file or - stands alone"))),
        };
        let files = Self(inputs.iter().map(pair).collect::<Outcome<_>>()?);
        let mut team = Team::new("", files.0.iter().map(|(key, _)| MemberSpec::new(key)))?.with_cleaner(clean_output);
        for (key, _) in &files.0 {
            team.apply(Update::Started(key), Timestamp::now());
        }
        Ok((files, team))
    }

    fn problems(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|(_, file)| Some(format!("{}: {}", file.path().display(), file.problem()?)))
    }

    /// Reads every file, and gives the first error.
    fn read(&mut self, team: &mut Team) -> Result<(), mow_store::Error> {
        let now = Timestamp::now();
        let read = |(key, file): &mut (String, GrowingFile)| {
            file.read(|growth| match growth {
                Growth::Text(text) => {
                    team.apply(Update::Chunk(key, Stream::Stdout, text.as_bytes()), now);
                }
                // A file that starts again holds the member's next answer.
                _ => {
                    team.apply(Update::Finished(key, MemberStatus::Completed, "", None), now);
                    team.apply(Update::Started(key), now);
                }
            })
        };
        self.0.iter_mut().map(read).collect::<Vec<_>>().into_iter().collect()
    }
}

impl TeamCommand {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let is_live = !self.once && !self.json && live::has_screen();
        let is_feed = self.input == ["-"];
        let (mut files, mut team) = match &self.input[..] {
            _ if is_feed => (Files(Vec::new()), Team::default().with_cleaner(clean_output)),
            [path] if !path.contains('=') || Path::new(path).is_file() => {
                (Files(Vec::new()), read_run(Path::new(path), context)?)
            }
            pairs => Files::open(pairs)?,
        };
        if is_feed && is_live && std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            return Err(Failure::new("standard input is the terminal; pipe a feed into `mow team -`"));
        }
        if !is_live {
            files.read(&mut team)?;
            files.problems().for_each(|problem| context.warn(problem));
        }
        let shared = Arc::new(Mutex::new(Shared { team, ..Shared::default() }));

        if is_live {
            let inbox = Inbox::new();
            if is_feed {
                let (shared, waker) = (shared.clone(), inbox.waker.clone());
                thread::Builder::new().spawn(move || read_feed(&shared, || waker.refresh()))?;
            }
            let changes = inbox.waker.on_changes(files.0.is_empty());
            let (zone, width) = (mow_store::system_zone(), self.width.width);
            live::show(
                &mut Monitor { shared: &shared, view: TeamView::new(), files, changes, zone, width, missing: None },
                inbox,
                context,
            )?;
        } else if is_feed {
            read_feed(&shared, || {});
        }

        let shared = lock(&shared);
        if self.json {
            context.print_json_line(context.json(&shared.team)?)?;
        } else if !is_live || shared.team.is_closed() {
            // A feed that closes the screen leaves its outcome behind.
            context.print_lines(&mow_render::discussion(&shared.team, self.width.get()))?;
        }
        shared.errors.iter().for_each(|error| context.complain("Error", error));
        match shared.error_count - shared.errors.len() {
            _ if shared.errors.is_empty() => Ok(()),
            0 => Err(Failure::Exit(1)),
            more => Err(Failure::new(format!("standard input: {more} more lines cannot be read"))),
        }
    }
}

struct Monitor<'a> {
    shared: &'a Mutex<Shared>,
    view: TeamView,
    files: Files,
    changes: mow_store::changes::Changes,
    zone: TimeZone,
    width: Option<usize>,
    /// Why a file could not be read at the last look. It may yet come.
    missing: Option<String>,
}

impl App for Monitor<'_> {
    fn refresh(&mut self) -> String {
        self.changes.take();
        self.changes.watch(self.files.0.iter().map(|(_, file)| PathBuf::from(file.path())));
        let mut shared = lock(self.shared);
        let missing = self.files.read(&mut shared.team).err().map(|error| format!("Error: {error}"));
        let missing = missing.or_else(|| Some(format!("Warning: {}", self.files.problems().next()?)));
        if missing != self.missing {
            self.view.notify(missing.clone().unwrap_or_default());
            self.missing = missing;
        }
        if let Some(error) = shared.unshown.take() {
            self.view.notify(error);
        }
        String::new()
    }

    fn tick(&self) -> Duration {
        self.changes.tick()
    }

    fn press(&mut self, key: Key) -> bool {
        self.view.press(key, &lock(self.shared).team)
    }

    fn is_done(&self) -> bool {
        lock(self.shared).team.is_closed()
    }

    fn lines(&mut self, width: usize, height: usize) -> Vec<Line> {
        let width = self.width.map_or(width, |asked| asked.min(width));
        self.view.lines(&lock(self.shared).team, Timestamp::now(), &self.zone, width, Some(height))
    }
}
