//! The first `mow` on a terminal, which offers to set things up before it opens the board.

use std::io::{self, IsTerminal};

use mow_core::{fleet::Host, setup::Hooks};
use mow_store::{Machine, background::Background, replace::replace_private};

use super::{
    alerts,
    setup::{SettingsFile, Setup, hosts},
};
use crate::{
    Context,
    failure::{Failure, Outcome},
};

/// Prints `prompt`, and returns the line that the person types. It is `None` once the input has ended.
fn read_answer(prompt: &str, context: &mut Context) -> Outcome<Option<String>> {
    context.print(prompt)?;
    Ok(io::stdin().lines().next().transpose()?.map(|line| line.trim().to_lowercase()))
}

fn agrees(question: &str, context: &mut Context) -> Outcome<bool> {
    loop {
        match read_answer(&format!("\n{question} [Y/n] "), context)?.as_deref() {
            Some("" | "y" | "yes") => return Ok(true),
            None | Some("n" | "no") => return Ok(false),
            Some(_) => {}
        }
    }
}

/// A step that fails says so, and the next is still offered.
fn go_on_after(step: Outcome, context: &Context) {
    if let Err(Failure::Message(cause)) = step {
        context.complain("Error", &cause);
    }
}

/// Whether the person's own settings for `host` have mow's hooks.
fn is_hooked(host: Host, machine: &Machine) -> bool {
    let hooks = Hooks::new(host);
    let file = machine.settings_folder(host).and_then(|folder| SettingsFile::read(folder.join(hooks.file())).ok());
    file.is_some_and(|file| hooks.are_in(&file.text))
}

/// Makes the offer once, and only to someone who has set nothing up.
pub(crate) fn offer(context: &mut Context) -> Outcome {
    let machine = Machine::from_env();
    let (mark, background) = (machine.state_folder().join("welcomed"), Background::of(&machine));
    if mark.exists() || !io::stdin().is_terminal() || background.is_on() {
        return Ok(());
    }
    let installed = hosts::installed(&machine);
    if installed.iter().any(|host| is_hooked(*host, &machine)) {
        return Ok(());
    }

    context.print("mow tells you when a coding agent needs you. `mow uninstall` undoes all that follows.\n")?;
    if installed.is_empty() {
        context.print("\nNo agent host is installed. Once one is, run `mow setup --write --user`.\n")?;
    } else if agrees(&format!("Add mow's hooks to the settings of {}?", hosts::titles(&installed)), context)? {
        let changes = Setup::default().hook(&installed, &machine, context);
        go_on_after(changes.and_then(|changes| changes.print(&[], &machine, context)), context);
    }
    if agrees("Turn alerts on, with a process in the background?", context)? {
        go_on_after(alerts::turn_on(&machine, context), context);
        if background.is_running() && agrees("Send a trial alert?", context)? {
            go_on_after(alerts::trial::run(&machine, context), context);
        }
    }
    // The board warns of a state folder that cannot be written.
    let _ = replace_private(&mark, "");
    read_answer("\nPress Enter to open the board. ", context).map(drop)
}
