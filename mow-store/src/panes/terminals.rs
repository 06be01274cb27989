//! Goes to the pane of an agent of this machine, or reads it, in whichever terminal that is.

use std::path::PathBuf;

use mow_core::{
    fleet::{Agent, Multiplexer, Pane, Process, mask},
    intake::pane_of_agent,
    system::System,
};

use super::{
    arrival::{Arrival, PaneError},
    described::{self, DescribedPane},
    editors::Editors,
    kitty, others, tmux,
    variables::variable,
    window,
};

/// Returns the pane that this process runs in, which is where the person is when they run a command.
#[doc(hidden)]
pub fn current_pane() -> Option<Pane> {
    tmux::current().or_else(|| Pane::from_env(variable))
}

#[derive(Clone, Debug)]
pub(crate) struct Terminals {
    pub(crate) system: &'static dyn System,
    pub(crate) editors: Editors,
    /// The user's own settings, which may describe terminals.
    pub(crate) settings: PathBuf,
}

impl Terminals {
    pub(crate) fn pane_of(&self, agent: &Agent) -> Option<Pane> {
        pane_of_agent(self.system, agent)
    }

    /// Returns the terminal device of a living process.
    pub(crate) fn device(&self, process: Process) -> Option<PathBuf> {
        self.system.terminal(self.system.find(process)?.pid)
    }

    fn device_of(&self, agent: &Agent) -> Option<PathBuf> {
        self.device(agent.process_in_terminal()?)
    }

    /// Returns the living process that shows an agent of this machine in a terminal.
    pub(super) fn viewer_of(&self, agent: &Agent) -> Option<u32> {
        let process = self.system.find(agent.process_in_terminal().filter(|_| agent.machine().is_none())?)?;
        self.system.has_terminal(process).then_some(process.pid)
    }

    /// Returns why a terminal that the settings describe cannot be used, for each such.
    pub(crate) fn problems(&self) -> Vec<String> {
        described::read(&self.settings).into_values().filter_map(Result::err).collect()
    }

    /// Goes to the process `pid` in a terminal that the user has described, or in an editor's. It says whether there was one.
    fn show_process(&self, pid: u32) -> Result<bool, PaneError> {
        let described = DescribedPane::of(self.system, &self.settings, pid);
        described.as_ref().map(DescribedPane::focus).transpose().map_err(PaneError)?;
        let window = self.editors.windows().show(pid);
        let is_shown = described.is_some() || window.is_some();
        if is_shown && window.is_none_or(|window| !window.focused) {
            window::raise(self.system, pid);
        }
        Ok(is_shown)
    }

    pub(crate) fn jump(&self, agent: &Agent) -> Result<Arrival, PaneError> {
        if let Some(command) = agent.resume().filter(|_| agent.is_detached()) {
            let is_there =
                tmux::show_window(agent.name(), &agent.tag(), &["/bin/sh", "-c", command]).map_err(PaneError)?;
            return Ok(if is_there { Arrival::There } else { Arrival::ByHand(command.to_owned()) });
        }
        // These are sure of their panes, whereas a multiplexer's variables may only have been inherited.
        if self.viewer_of(agent).map(|pid| self.show_process(pid)).transpose()? == Some(true) {
            return Ok(Arrival::There);
        }
        let arrival = match self.pane_of(agent).map(|pane| (pane.multiplexer(), pane)) {
            Some((Multiplexer::Tmux, pane)) => {
                let arrival = tmux::show(&pane, self.device_of(agent).as_deref()).map_err(PaneError)?;
                if let Some(client) = tmux::client_of(&pane).filter(|_| arrival == Arrival::There) {
                    // The pane is in front in its terminal, whether or not that can be raised.
                    if self.show_process(client) != Ok(true) {
                        window::raise(self.system, client);
                    }
                }
                Some(arrival)
            }
            Some((Multiplexer::Kitty, pane)) => Some(kitty::show(&pane).map_err(PaneError)?),
            Some((Multiplexer::Zellij, pane)) => others::show_in_zellij(&pane).ok(),
            Some((_, pane)) => others::wezterm(&pane, "activate-pane").ok().map(|_| Arrival::There),
            None => self.show_device(agent),
        };
        Ok(arrival.unwrap_or_else(|| self.come_near(agent)))
    }

    /// Raises the agent's terminal, in which mow cannot choose a tab, and says where the agent is.
    fn come_near(&self, agent: &Agent) -> Arrival {
        let mut sentences = vec![self.whereabouts(agent)];
        let is_raised = self.viewer_of(agent).is_some_and(|pid| window::raise(self.system, pid));
        if is_raised {
            sentences.push("Its terminal is raised, which is as near as mow can get".to_owned());
        }
        sentences.extend(self.problems().into_iter().map(|problem| format!("The setting {problem}")));
        let whereabouts = sentences.join(". ");
        if is_raised { Arrival::Near(whereabouts) } else { Arrival::Elsewhere(whereabouts) }
    }

    pub(crate) fn peek(&self, agent: &Agent) -> Result<Option<String>, PaneError> {
        let described = self.viewer_of(agent).and_then(|pid| DescribedPane::of(self.system, &self.settings, pid));
        if let Some(text) = described.and_then(|pane| pane.print()) {
            return Ok(Some(mask(&text.map_err(PaneError)?).into_owned()));
        }
        let Some(pane) = self.pane_of(agent) else { return Ok(None) };
        let text = match pane.multiplexer() {
            Multiplexer::Kitty => kitty::peek(&pane),
            Multiplexer::Zellij => others::peek_in_zellij(&pane),
            Multiplexer::WezTerm => others::wezterm(&pane, "get-text"),
            _ => tmux::peek(&pane, self.device_of(agent).as_deref()),
        };
        Ok(Some(mask(&text.map_err(PaneError)?).into_owned()))
    }

    /// The agent's process names its terminal. Where its variables cannot be read, the person's own terminal is tried.
    fn show_device(&self, agent: &Agent) -> Option<Arrival> {
        let process = self.system.find(agent.process_in_terminal()?)?;
        let program = self.system.variable(process.pid, "TERM_PROGRAM").or_else(|| variable("TERM_PROGRAM"))?;
        others::show_device(&program, &self.device_of(agent)?).then_some(Arrival::There)
    }

    fn whereabouts(&self, agent: &Agent) -> String {
        let folder = Some(agent.place().folder()).filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.map(|folder| format!("in {}", folder.display()));
        let device = self.device_of(agent).map(|device| format!("on {}", device.display()));
        let parts: Vec<_> = folder.into_iter().chain(device).collect();
        if parts.is_empty() {
            format!("no terminal or folder is known for {}", agent.name())
        } else {
            format!("{} is {}", agent.name(), parts.join(", "))
        }
    }
}
