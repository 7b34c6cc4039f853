use crate::exit::{Exit, Result};
use crate::frame::{Run, program};
use crate::terminal;
use clap_complete::Shell;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example, for ~/.bashrc:\n  source <(turnback completions bash)")]
pub struct Completions {
    shell: Shell,
}

impl Run for Completions {
    fn run(self) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program(), "turnback", &mut script);
        terminal::print_bytes(&script);
        Ok(Exit::DONE)
    }
}
