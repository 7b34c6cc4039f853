//! Steers an agent from shell rewrites to its file tools. It reads the command and nothing else, so it is
//! no sandbox: a script or a formatter that the command starts can still write.

mod inline_code;
mod places;
mod programs;
mod walk;

use crate::wire::{apply, wire};

/// Stands in a word for a part that is known only once the command runs.
const UNKNOWN: char = '\0';

#[apply(wire)]
pub struct ShellCommand {
    pub command: String,
    /// Absolute paths.
    pub cwd: String,
    pub root: String,
    pub home: String,
}

struct Rewrite {
    how: String,
    /// Relative to the root. Missing if the command does not spell it out.
    path: Option<String>,
}

/// `Err` at the first rewrite of a source file.
type Checked = Result<(), Rewrite>;

/// What to tell the model if the command must not run. A command that does not parse is let through.
pub fn denial(command: &ShellCommand) -> Option<String> {
    let Rewrite { how, path } = walk::Shell::new(command).script(&command.command).err()?;
    let target = path.unwrap_or_else(|| "files in the workspace".into());
    Some(format!(
        "Turnback's shell guard did not run this command: {how} would rewrite {target}. Change source files with \
         your file tools (such as Edit, Write or apply_patch). Shell commands may still write to build and \
         temporary folders."
    ))
}
