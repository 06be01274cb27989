//! The conversation with one window. One that has stopped reading holds up no question.

use std::{
    collections::HashMap,
    io::{self, Write},
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    thread,
};

use mow_store::panes::{EditorQuestion, EditorWindow};

use super::lines::{Line, WindowLine};

/// This many lines may wait for the editor to read them.
const MOST_UNREAD: usize = 16;

pub(super) struct Window {
    output: mpsc::SyncSender<String>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    told: EditorWindow,
    last_id: u64,
    /// Who waits for the answer to each question.
    askers: HashMap<u64, mpsc::Sender<EditorWindow>>,
}

fn text_of(line: &Line) -> String {
    serde_json::to_string(line).unwrap_or_default() + "\n"
}

impl Window {
    pub(super) fn start() -> io::Result<Self> {
        let (output, lines) = mpsc::sync_channel::<String>(MOST_UNREAD);
        thread::Builder::new().spawn(move || lines.iter().try_for_each(|it| io::stdout().write_all(it.as_bytes())))?;
        Ok(Self { output, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends a line, and says whether the editor is still there.
    pub(super) fn tell(&self, line: &Line) -> bool {
        self.output.send(text_of(line)).is_ok()
    }

    /// Takes in what the editor has written, and says whether the window may now show what it could not before.
    pub(super) fn take(&self, WindowLine { answers, window }: WindowLine) -> bool {
        let mut state = self.state();
        if let Some(asker) = answers.and_then(|id| state.askers.remove(&id)) {
            // It may have given up this very moment.
            let _ = asker.send(window.clone());
        }
        let was_focused = std::mem::replace(&mut state.told, window).focused;
        state.told.focused && !was_focused
    }

    pub(super) fn ask(&self, question: EditorQuestion) -> Option<EditorWindow> {
        let mut state = self.state();
        let id = state.last_id + 1;
        let line = match question {
            EditorQuestion::Recall => return Some(state.told.clone()),
            EditorQuestion::Look => Line::Look { id },
            EditorQuestion::Show { terminal } => Line::Show { id, terminal },
        };
        self.output.try_send(text_of(&line)).ok()?;
        let (asker, answer) = mpsc::channel();
        state.last_id = id;
        state.askers.insert(id, asker);
        drop(state);
        let answered = answer.recv_timeout(question.timeout()).ok();
        let mut state = self.state();
        if state.askers.remove(&id).is_some() {
            // Until it is heard from again, nobody need wait for it.
            state.told.focused = false;
        }
        answered
    }
}
