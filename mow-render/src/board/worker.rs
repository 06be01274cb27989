//! What a worker prints in its own terminal.

use mow_core::PhaseId;

use crate::{Line, MAX_WIDTH, Style};

/// The notice and recap of a worker that waits for a person.
///
/// ```
/// let lines = mow_render::Waiting::new(&7.into()).plan("07-03").question("Which port?").lines(60);
/// let text: Vec<_> = lines.iter().map(ToString::to_string).collect();
/// assert_eq!(text[1..], ["━━━ Context ━━━", "Phase 7, Plan 07-03", "Which port?"]);
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Waiting<'a> {
    phase: &'a PhaseId,
    plan: &'a str,
    task: &'a str,
    question: &'a str,
}

impl<'a> Waiting<'a> {
    /// Returns a recap that names only the phase.
    pub fn new(phase: &'a PhaseId) -> Self {
        Self { phase, plan: "", task: "", question: "" }
    }

    /// Names the plan.
    #[must_use]
    pub fn plan(self, plan: &'a str) -> Self {
        Self { plan, ..self }
    }

    /// Names the task.
    #[must_use]
    pub fn task(self, task: &'a str) -> Self {
        Self { task, ..self }
    }

    /// Sets the question. It wraps, since the person needs all of it.
    #[must_use]
    pub fn question(self, question: &'a str) -> Self {
        Self { question, ..self }
    }

    /// Returns the lines, each at most `width` cells wide.
    pub fn lines(&self, width: usize) -> Vec<Line> {
        let width = width.min(MAX_WIDTH);
        let color = Style::of(self.phase);
        let mut lines = vec![
            Line::new().styled("▶ Orchestrator notified — waiting for input", color.bold()).fit(width),
            Line::new().styled("━━━ Context ━━━", color).fit(width),
        ];
        let place = place(self.phase, &[("Plan", self.plan), ("Task", self.task)]);
        lines.extend(
            [&*place].into_iter().chain(self.question.lines()).flat_map(|text| Line::new().text(text).wrap(width)),
        );
        lines
    }
}

fn place(phase: &PhaseId, parts: &[(&str, &str)]) -> String {
    let named = parts.iter().filter(|(_, value)| !value.is_empty());
    named.fold(phase.label(), |place, (name, value)| format!("{place}, {name} {value}"))
}

/// Returns a prompt that says where it comes from: `[Phase 7, Task 2] Bash: npm test`.
#[doc(hidden)]
pub fn prompt_line(phase: &PhaseId, task: Option<&str>, text: &str, width: usize) -> Line {
    let place = place(phase, &[("Task", task.unwrap_or_default())]);
    Line::new().styled(&format!("[{place}]"), Style::of(phase).bold()).text(" ").text(text).fit(width)
}
