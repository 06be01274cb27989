//! `mow editor`: one window of an editor, joined over standard input and output. `docs/editor.md` has the lines.

mod lines;
mod route;
mod window;

use std::{io::BufRead, sync::Arc, thread, time::Duration};

use lines::{BoardLine, Line, WindowLine};
use mow_store::{Dispatcher, Machine, RouteOptions};
use route::EditorRoute;
use window::Window;

use crate::failure::Outcome;

/// With no change, the board is sent again this often, so that its ages go on.
const AGES_GAP: Duration = Duration::from_secs(15);

/// Runs until the editor closes the standard input.
pub(crate) fn run() -> Outcome {
    let (machine, window) = (Machine::from_env(), Arc::new(Window::start()?));
    let asked = window.clone();
    let listener = machine.join_as_editor(move |question| asked.ask(question));
    let unreachable = listener.as_ref().err().map(|error| format!("mow cannot reach this window's terminals: {error}"));

    let mut dispatcher = Dispatcher::new(&machine);
    dispatcher
        .add(RouteOptions::new("editor").at_the_desk().expecting(route::NO_FOCUS), EditorRoute::new(window.clone()))?;
    let (mut watcher, dispatcher) = (dispatcher.watch()?, Arc::new(dispatcher));
    let (board_window, board_dispatcher) = (window.clone(), dispatcher.clone());
    thread::Builder::new().spawn(move || {
        let mut latest = None;
        loop {
            if let Some(update) = watcher.next_timeout(AGES_GAP) {
                board_dispatcher.take(&update);
                latest = Some(update);
            }
            let Some(update) = &latest else { continue };
            let warnings = update.other_warnings().map(ToString::to_string).chain(unreachable.clone());
            board_window.tell(&Line::Board(BoardLine::of(update.fleet(), warnings.collect())));
        }
    })?;

    for line in std::io::stdin().lock().split(b'\n') {
        match serde_json::from_slice::<WindowLine>(&line?) {
            Ok(line) => {
                if window.take(line) {
                    dispatcher.retry_now();
                }
            }
            Err(error) => eprintln!("mow: a line from the editor is skipped: {error}"),
        }
    }
    Ok(())
}
