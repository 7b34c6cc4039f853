//! What a shell command would write. It reads the command and nothing else, so it is no sandbox: a script
//! that the command starts can still write anywhere.

mod aims;
mod archives;
mod arguments;
mod inline_code;
mod places;
mod programs;
mod walk;

use crate::wire::{apply, wire};
pub use aims::Aim;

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

fn walk(command: &ShellCommand) -> walk::Shell {
    let mut shell = walk::Shell::new(command);
    shell.script(&command.command);
    shell
}

/// Those that the command spells out. It has none if it does not parse.
pub fn aims(command: &ShellCommand) -> Vec<Aim> {
    walk(command).aims.into_list()
}

/// The guard, which steers an agent from shell rewrites to its file tools: what to tell the model if the
/// command must not run. A command that does not parse is let through.
pub fn denial(command: &ShellCommand) -> Option<String> {
    let Rewrite { how, path } = walk(command).rewrite?;
    let target = path.unwrap_or_else(|| "files in the workspace".into());
    Some(format!(
        "Turnback's shell guard did not run this command: {how} would rewrite {target}. Change source files with \
         your file tools (such as Edit, Write or apply_patch). Shell commands may still write to build and \
         temporary folders."
    ))
}
