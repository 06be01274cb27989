use mow_core::{Pin, PinKind};

use super::event::tag;
use crate::{Line, Style};

/// A shorter heading is tried before the detail is cut to fewer cells than this.
const LEAST_DETAIL: usize = 12;

/// One pin. In a tight line the detail is cut, never where to answer.
///
/// ```
/// use mow_core::{Event, Pin, Timestamp};
///
/// let asked = Event::new("input_needed", Timestamp::UNIX_EPOCH).with_phase(Some(7.into())).with_detail("Bash: npm test");
/// let pin = Pin::from_event(&asked).unwrap();
/// assert_eq!(mow_render::pin_line(&pin, 42).to_string(), "⚠ Bash: npm … — Switch to Phase 7 terminal");
/// ```
pub fn pin_line(pin: &Pin, width: usize) -> Line {
    let (icon, heading, style) = match pin.kind() {
        PinKind::Error => ("✗ ", "ERROR", Style::BAD),
        PinKind::Blocker => ("✗ ", "BLOCKER", Style::BAD),
        _ => ("⚠ ", "INPUT NEEDED", Style::WARN),
    };
    let icon = Line::new().styled(icon, style.bold());
    let detail = Line::new().text(&wording(pin));
    let headed = |start: Line| start.styled(heading, Style::BOLD).text(if detail.width() > 0 { ": " } else { "" });
    let full = headed(tag(icon.clone(), pin.phase()));
    let Some(phase) = pin.phase().filter(|_| pin.kind() == PinKind::InputNeeded) else {
        return full.append(&detail).fit(width);
    };

    let switch = Line::new().styled(&format!("Switch to {} terminal", phase.label()), Style::BOLD);
    let ending = Line::new().text(" — ").append(&switch);
    let least = detail.width().min(LEAST_DETAIL);
    for (start, least) in [(full, least), (headed(icon.clone()), least), (icon.clone(), 4)] {
        if let Some(room) = width.checked_sub(start.width() + ending.width()).filter(|room| *room >= least) {
            return start.append(&detail.fit_ends(room)).append(&ending).fit(width);
        }
    }
    if icon.width() + switch.width() <= width { icon.append(&switch) } else { switch.fit(width) }
}

fn wording(pin: &Pin) -> String {
    let detail = pin.short_detail();
    let input_type = pin.input_type().unwrap_or_default();
    let name = match input_type {
        "error_resolution" => "Action needed",
        "worker_failed" => "Worker failed",
        _ if pin.detail().is_empty() => input_type,
        _ => return detail.to_owned(),
    };
    if detail.is_empty() || detail == input_type { name.to_owned() } else { format!("{name} ({detail})") }
}
