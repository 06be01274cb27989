use clap::Args;

use crate::{Context, failure::Outcome};

#[derive(Args)]
#[command(after_help = "Example:\n  mow completions bash > ~/.local/share/bash-completion/completions/mow")]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self, mut definition: clap::Command, context: &mut Context) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut definition, "mow", &mut script);
        context.print(&String::from_utf8_lossy(&script))
    }
}
