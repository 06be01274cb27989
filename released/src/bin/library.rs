//! Validation, phase colours, a bar, banners and pruning, as release eef66c1 had them.

use mow_core::{
    Percent, PhaseId,
    board::prune,
    message::{Strictness, validate},
};
use mow_render::{ColorLevel, ProgressBar, banner, caution_banner};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let verdict = validate(r#"{"v":2,"type":"plan_started","phase":"7","plan":"07-03"}"#, Strictness::Strict);
    println!("{} with {} warnings", verdict.kind()?, verdict.warnings().len());
    if let Err(error) = validate(r#"{"v":2,"type":"plan_complete","phase":"7"}"#, Strictness::Strict).kind() {
        println!("{error}");
    }

    let color = "07".parse::<PhaseId>()?.color();
    let phase_banner: String = banner("PHASE 7", color.bg(), color.fg(), 20, ColorLevel::Ansi256);
    let warning: String = caution_banner("BUILD FAILED", 20, ColorLevel::None);
    let bar: String =
        ProgressBar::new(Percent::of(2, 5)).width(5).blocked(false).color(Some(color.bg())).paint(ColorLevel::Ansi256);
    println!("{phase_banner}\n{warning}\n{bar}");

    let kept: &[&str] = prune(&["claimed", "planned", "committed", "finished"], 2);
    println!("{}", kept.join(" "));
    Ok(())
}
