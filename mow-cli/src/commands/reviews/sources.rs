use std::path::{Path, PathBuf};

use clap::Args;
use mow_store::Reviews;

use crate::failure::{Failure, Outcome};

// The options that say what `mow reviews` and `mow serve` read.
#[derive(Args)]
pub(crate) struct Sources {
    /// A projects folder; may be repeated [default: projects under CLAUDE_CONFIG_DIR, else under ~/.claude]
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    pub(crate) root: Vec<PathBuf>,
    /// A team's member and their projects folder; may be repeated
    #[arg(long, value_name = "NAME=DIR", value_parser = member, allow_hyphen_values = true)]
    pub(crate) member: Vec<(String, PathBuf)>,
    /// The squad's folder, for drift [default: ./agents if it has a _shared, else agents under CLAUDE_CONFIG_DIR or ~/.claude]
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    pub(crate) agents: Option<PathBuf>,
}

fn member(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, folder) = text
        .split_once('=')
        .filter(|(name, folder)| !name.trim().is_empty() && !folder.is_empty())
        .ok_or("it must be NAME=DIR")?;
    // A shell leaves the tilde of `me=~/folder` as it is.
    let in_home = folder.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Ok((name.trim().to_owned(), in_home.unwrap_or_else(|| folder.into())))
}

impl Sources {
    pub(crate) fn reviews(&self, cwd: &Path) -> Outcome<Reviews> {
        if let Some(folder) = self.agents.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Failure::new(format!("--agents {} is not a folder", folder.display())));
        }
        let reviews = Reviews::new(self.root.clone())
            .with_settings_of(&mow_store::Machine::from_env())
            .with_agents(self.agents.clone().unwrap_or_else(|| mow_store::agents_folder(cwd)));
        Ok(self.member.iter().fold(reviews, |reviews, (name, root)| reviews.with_member(name, root.clone())))
    }
}
