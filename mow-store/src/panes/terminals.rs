//! Goes to the pane of an agent of this machine, or reads it, in whichever terminal that is.

use std::path::PathBuf;

use mow_core::{
    fleet::{Agent, Host, Multiplexer, Pane, Process, mask},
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

/// How far a jump has got, once the agent's pane is in front in its own window.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    InFront,
    WindowIsBehind,
}

impl Reach {
    fn arrival(self, agent: &Agent) -> Arrival {
        match self {
            Self::InFront => Arrival::There,
            Self::WindowIsBehind => Arrival::Elsewhere(format!(
                "{} is in front in its own window, which mow cannot raise. Switch to that window",
                agent.name()
            )),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Terminals {
    pub(crate) system: &'static dyn System,
    pub(crate) editors: Editors,
    /// The user's own settings, which may describe terminals.
    pub(crate) settings: PathBuf,
    /// What a click on a notification has given, with which a program may raise its own window on Wayland.
    pub(crate) activation_token: Option<String>,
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

    /// Goes to the process `pid` in a terminal that the user has described, or in an editor's. It returns `None` if there is neither.
    fn show_process(&self, pid: u32) -> Result<Option<Reach>, PaneError> {
        let described = DescribedPane::of(self.system, &self.settings, pid);
        described.as_ref().map(|pane| pane.focus(self.activation_token.as_deref())).transpose().map_err(PaneError)?;
        Ok(match self.editors.show(pid) {
            Some(window) if window.focused || window::raise(self.system, pid) => Some(Reach::InFront),
            Some(_) => Some(Reach::WindowIsBehind),
            None if described.is_some() => {
                // The person's own command may have raised the window already.
                window::raise(self.system, pid);
                Some(Reach::InFront)
            }
            None => None,
        })
    }

    /// Raises the terminal of the tmux client that shows `pane`.
    fn show_client_of(&self, pane: &Pane) -> Reach {
        let Some(pid) = tmux::client_of(pane) else { return Reach::InFront };
        if let Ok(Some(reach)) = self.show_process(pid) {
            return reach;
        }
        if self.show_device(pid) || window::raise(self.system, pid) {
            return Reach::InFront;
        }
        let clients = pane.server().map(tmux::clients).unwrap_or_default();
        let is_behind = match clients.iter().find(|client| client.pid == pid && client.tells_focus) {
            Some(client) => !client.is_focused,
            // A jump from outside tmux was not typed in that terminal.
            None => variable("TMUX").is_none() && window::is_on_a_desktop(),
        };
        if is_behind { Reach::WindowIsBehind } else { Reach::InFront }
    }

    /// WezTerm's own command chooses a pane, and leaves its window where it is.
    fn raise_wezterm(&self, agent: &Agent) -> Reach {
        let is_raised = self.viewer_of(agent).is_some_and(|pid| window::raise(self.system, pid));
        let is_behind = !is_raised && variable("WEZTERM_PANE").is_none() && window::is_on_a_desktop();
        if is_behind { Reach::WindowIsBehind } else { Reach::InFront }
    }

    /// Returns whether the agent's pane shows this very session. Codex runs several in one pane, and its title names the one on show.
    pub(crate) fn is_on_show(&self, agent: &Agent, agents: &[Agent]) -> bool {
        let shares_its_terminal = |other: &&Agent| {
            let has_its_pane = agent.pane().is_some() && other.pane() == agent.pane();
            let has_its_process =
                agent.process_in_terminal().is_some() && other.process_in_terminal() == agent.process_in_terminal();
            other.id() != agent.id()
                && other.host() == agent.host()
                && other.machine().is_none()
                && (has_its_pane || has_its_process)
        };
        let rivals: Vec<_> = agents.iter().filter(shares_its_terminal).collect();
        if rivals.is_empty() || agent.host() == Host::Custom {
            return true;
        }
        let title = self.pane_of(agent).and_then(|pane| self.system.pane_title(&pane)).unwrap_or_default();
        agent.is_named_in(&title) && !rivals.iter().any(|rival| rival.is_named_in(&title))
    }

    /// Returns the terminals in which the person sees the agent: those of its tmux server's clients, or else its own.
    pub(crate) fn screens_of(&self, agent: &Agent) -> Vec<tmux::ClientTerminal> {
        match self.pane_of(agent) {
            Some(pane) if pane.multiplexer() == Multiplexer::Tmux => {
                pane.server().map(|server| tmux::client_terminals(Some(server))).unwrap_or_default()
            }
            Some(pane) if pane.multiplexer() == Multiplexer::Zellij => Vec::new(),
            _ => {
                let names = |pid| {
                    ["TERM", "TERM_PROGRAM", "LC_TERMINAL"]
                        .map(|name| self.system.variable(pid, name).unwrap_or_default())
                        .join(" ")
                };
                let own = self.viewer_of(agent).and_then(|pid| {
                    Some(tmux::ClientTerminal { device: self.system.terminal(pid)?, names: names(pid) })
                });
                Vec::from_iter(own)
            }
        }
    }

    pub(crate) fn jump(&self, agent: &Agent) -> Result<Arrival, PaneError> {
        if let Some(command) = agent.resume().filter(|_| agent.is_detached()) {
            let is_there =
                tmux::show_window(agent.name(), &agent.tag(), &["/bin/sh", "-c", command]).map_err(PaneError)?;
            return Ok(if is_there { Arrival::There } else { Arrival::ByHand(command.to_owned()) });
        }
        // These are sure of their panes, whereas a multiplexer's variables may only have been inherited.
        if let Some(reach) = self.viewer_of(agent).map(|pid| self.show_process(pid)).transpose()?.flatten() {
            return Ok(reach.arrival(agent));
        }
        let arrival = match self.pane_of(agent).map(|pane| (pane.multiplexer(), pane)) {
            Some((Multiplexer::Tmux, pane)) => {
                let arrival = tmux::show(&pane, self.device_of(agent).as_deref()).map_err(PaneError)?;
                Some(if arrival == Arrival::There { self.show_client_of(&pane).arrival(agent) } else { arrival })
            }
            Some((Multiplexer::Kitty, pane)) => Some(kitty::show(&pane).map_err(PaneError)?),
            Some((Multiplexer::Zellij, pane)) => others::show_in_zellij(&pane).ok(),
            Some((_, pane)) => {
                others::wezterm(&pane, "activate-pane").ok().map(|_| self.raise_wezterm(agent).arrival(agent))
            }
            None => self.viewer_of(agent).is_some_and(|pid| self.show_device(pid)).then_some(Arrival::There),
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

    /// Selects the tab of the process `pid` in a Mac's terminal. Where its variables cannot be read, the person's own terminal is tried.
    fn show_device(&self, pid: u32) -> bool {
        let program = self.system.variable(pid, "TERM_PROGRAM").or_else(|| variable("TERM_PROGRAM"));
        program.zip(self.system.terminal(pid)).is_some_and(|(program, device)| others::show_device(&program, &device))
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
