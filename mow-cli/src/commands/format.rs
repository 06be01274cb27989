use clap::Subcommand;
use mow_core::{Percent, PhaseId, Timestamp};
use mow_render::{ProgressBar, Waiting, banner, caution_banner, event_line, prompt_line};

use super::dashboard::EventFields;
use crate::{
    Context, color_level,
    failure::Outcome,
    options::{Width, cells, not_empty},
};

#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  mow format banner --text 'Wave 2 of 3'
  mow format banner-phase --phase 7 --text 'PHASE 7: State Coherence'
  mow format banner-error --text 'BUILD FAILED'
  mow format progress --percent 60 --blocked
  mow format event --type commit_made --phase 7 --detail a1b2c3d
  mow format waiting --phase 7 --plan 07-03 --task 2 --question 'Which port?'
  mow format prompt --phase 7 --task 2 --text 'Bash: npm test'")]
pub(crate) enum Format {
    /// A banner, by default the orchestrator's
    Banner {
        /// What it says [default: MOW ORCHESTRATOR]
        #[arg(long, allow_hyphen_values = true)]
        text: Option<String>,
        /// Background colour, 0 to 255
        #[arg(long, default_value_t = 196, allow_hyphen_values = true)]
        bg: u8,
        /// Text colour, 0 to 255
        #[arg(long, default_value_t = 231, allow_hyphen_values = true)]
        fg: u8,
        #[command(flatten)]
        width: Width,
    },
    /// A banner in a phase's colours
    BannerPhase {
        /// The phase, such as 7 or 7.1
        #[arg(long, allow_hyphen_values = true)]
        phase: PhaseId,
        /// What it says [default: PHASE n, with its name]
        #[arg(long, allow_hyphen_values = true)]
        text: Option<String>,
        #[command(flatten)]
        width: Width,
    },
    /// A caution stripe
    BannerError {
        /// What it says
        #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
        text: String,
        #[command(flatten)]
        width: Width,
    },
    /// A progress bar
    Progress {
        /// How full it is; clamped to 0-100
        #[arg(long, value_parser = percent, allow_hyphen_values = true)]
        percent: Percent,
        /// Cells between the brackets
        #[arg(long, default_value_t = 10, value_parser = cells, allow_hyphen_values = true)]
        width: usize,
        /// Shade the filled part
        #[arg(long)]
        blocked: bool,
        /// Colour of the filled part, 0 to 255
        #[arg(long, value_name = "CODE", allow_hyphen_values = true)]
        color: Option<u8>,
    },
    /// One event line, as the dashboard shows it
    Event {
        #[command(flatten)]
        event: EventFields,
        #[command(flatten)]
        width: Width,
    },
    /// A waiting worker's notice and recap
    Waiting {
        /// The worker's phase
        #[arg(long, allow_hyphen_values = true)]
        phase: PhaseId,
        /// Its plan
        #[arg(long, allow_hyphen_values = true)]
        plan: Option<String>,
        /// Its task
        #[arg(long, allow_hyphen_values = true)]
        task: Option<String>,
        /// What it asks
        #[arg(long, allow_hyphen_values = true)]
        question: Option<String>,
        #[command(flatten)]
        width: Width,
    },
    /// A prompt that names its phase and task
    Prompt {
        /// The worker's phase
        #[arg(long, allow_hyphen_values = true)]
        phase: PhaseId,
        /// Its task
        #[arg(long, allow_hyphen_values = true)]
        task: Option<String>,
        /// The prompt
        #[arg(long, value_parser = not_empty, allow_hyphen_values = true)]
        text: String,
        #[command(flatten)]
        width: Width,
    },
}

#[derive(serde::Serialize)]
struct Rendered {
    rendered: String,
}

fn percent(text: &str) -> Result<Percent, &'static str> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).map(Percent::clamped).ok_or("it must be a number")
}

impl Format {
    pub(crate) fn run(self, context: &mut Context) -> Outcome {
        let level = color_level();
        let rendered = match self {
            Self::Banner { text, bg, fg, width } => banner(
                text.as_deref().filter(|text| !text.is_empty()).unwrap_or("MOW ORCHESTRATOR"),
                bg,
                fg,
                width.get(),
                level,
            ),
            Self::BannerPhase { phase, text, width } => {
                let text = text.filter(|text| !text.is_empty()).unwrap_or_else(|| {
                    let planning = context.project().read_planning(&mut Vec::new());
                    let phase = planning.resolve(phase.clone());
                    let name = planning.name_of(&phase).map(|name| format!(": {name}")).unwrap_or_default();
                    format!("PHASE {}{name}", phase.short())
                });
                mow_render::banner_line(&text, phase.color(), width.get()).paint(level)
            }
            Self::BannerError { text, width } => caution_banner(&text, width.get(), level),
            Self::Progress { percent, width, blocked, color } => {
                ProgressBar::new(percent).width(width).blocked(blocked).color(color).rounded_as_in_mowism().paint(level)
            }
            Self::Event { event, width } => {
                event_line(&event.build()?.with_ts(Timestamp::now()), &mow_store::system_zone(), width.get())
                    .paint(level)
            }
            Self::Waiting { phase, plan, task, question, width } => {
                let [plan, task, question] = [plan, task, question].map(Option::unwrap_or_default);
                let lines = Waiting::new(&phase).plan(&plan).task(&task).question(&question).lines(width.get());
                lines.iter().map(|line| line.paint(level)).collect::<Vec<_>>().join("\n")
            }
            Self::Prompt { phase, task, text, width } => {
                prompt_line(&phase, task.as_deref(), &text, width.get()).paint(level)
            }
        };
        if context.raw { context.print_json(&Rendered { rendered }) } else { context.print(&(rendered + "\n")) }
    }
}
