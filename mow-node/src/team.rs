//! The state and views behind `TeamMonitor`.

use mow_core::{
    Timestamp,
    discussion::{Stream, Team, Update},
};
use mow_render::{Key, MAX_WIDTH, TeamView, clean_output};
use napi::Result;
use napi_derive::napi;

use crate::{
    convert::{self, Code, invalid, whole},
    render::ZONE,
};

#[napi]
#[derive(Debug)]
pub struct NativeTeam {
    team: Team,
    view: TeamView,
}

/// Each call that changes the team says whether it counted.
#[napi]
impl NativeTeam {
    #[napi(constructor, catch_unwind)]
    pub fn new(options: String) -> Result<Self, Code> {
        let team =
            Team::from_json(&convert::json("options", &options)?).map_err(|problem| invalid("options", problem))?;
        Ok(Self { team: team.with_cleaner(clean_output), view: TeamView::new() })
    }

    fn apply(&mut self, update: Update<'_>) -> bool {
        self.team.apply(update, Timestamp::now())
    }

    #[napi(catch_unwind)]
    pub fn started(&mut self, key: String) -> bool {
        self.apply(Update::Started(&key))
    }

    #[napi(catch_unwind)]
    pub fn phase(&mut self, key: String, phase: String, round: Option<f64>) -> Result<bool, Code> {
        let round = round.map(|round| whole("round", round, 0..=u32::MAX as usize)).transpose()?;
        let phase = phase.parse().map_err(|problem| invalid("markPhase", problem))?;
        Ok(self.apply(Update::Phase(&key, phase, round.map(|round| round as u32))))
    }

    #[napi(catch_unwind)]
    pub fn event(&mut self, key: Option<String>, text: String) -> bool {
        self.apply(key.as_ref().map_or(Update::Broadcast(&text), |key| Update::Event(key, &text)))
    }

    #[napi(catch_unwind)]
    pub fn text(&mut self, key: String, stderr: bool, text: String) -> bool {
        self.bytes(key, stderr, text.as_bytes())
    }

    #[napi(catch_unwind)]
    pub fn bytes(&mut self, key: String, stderr: bool, bytes: &[u8]) -> bool {
        self.apply(Update::Chunk(&key, if stderr { Stream::Stderr } else { Stream::Stdout }, bytes))
    }

    #[napi(catch_unwind)]
    pub fn discussion(&mut self, key: String, text: String) -> bool {
        self.apply(Update::Discussion(&key, &text))
    }

    #[napi(catch_unwind)]
    pub fn finished(
        &mut self,
        key: String,
        status: String,
        summary: String,
        error: Option<String>,
    ) -> Result<bool, Code> {
        let status = status.parse().map_err(|problem| invalid("markFinished", problem))?;
        Ok(self.apply(Update::Finished(&key, status, &summary, error.as_deref())))
    }

    #[napi(catch_unwind)]
    pub fn queue(&mut self, status: String) -> Result<bool, Code> {
        let call = format!(r#"{{"call":"updateQueueStatus","status":{status}}}"#);
        self.team.feed(&call, Timestamp::now()).map_err(|problem| invalid("status", problem))?;
        Ok(!self.team.is_closed())
    }

    #[napi(catch_unwind)]
    pub fn close(&mut self) -> bool {
        self.apply(Update::Close)
    }

    #[napi(catch_unwind)]
    pub fn is_running(&self) -> bool {
        self.team.is_running()
    }

    #[napi(catch_unwind)]
    pub fn snapshot(&self) -> String {
        serde_json::to_string(&self.team).unwrap_or_default()
    }

    /// Whether the view stays open, or `null` if the input held no key press.
    #[napi(catch_unwind)]
    pub fn input(&mut self, data: String) -> Option<bool> {
        let keys = Some(Key::decode(&data)).filter(|keys| !keys.is_empty() && !self.team.is_closed())?;
        Some(keys.into_iter().all(|key| self.view.press(key, &self.team)))
    }

    #[napi(catch_unwind)]
    pub fn render(&mut self, width: f64, height: Option<f64>) -> Result<Vec<String>, Code> {
        let height = height.map(|height| whole("height", height, 0..=MAX_WIDTH)).transpose()?;
        let lines = self.view.lines(&self.team, Timestamp::now(), &ZONE, convert::width(Some(width))?, height);
        let level = mow_cli::color_level();
        Ok(lines.iter().map(|line| line.paint(level)).collect())
    }
}
