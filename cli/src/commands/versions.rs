//! The agent's history tools, as commands.

use crate::context::{current_folder, number, with_history};
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::terminal::{self, plain};
use serde::Serialize;
use turnback_engine::history::ToolContext;

const VERSION: &str = "A sha256, the start of one, or a number in the file's timeline";

macro_rules! runs_tool {
    ($($command:ty => $tool:literal),+ $(,)?) => {$(
        impl Run for $command {
            fn run(self) -> Result {
                run_tool($tool, &self)
            }
        }
    )+};
}

runs_tool! {
    Timeline => "timeline_versions",
    Compare => "diff_versions",
    Read => "read_version",
    Search => "search_versions",
    Check => "check_version",
    Revert => "revert_file",
}

fn run_tool(tool: &str, arguments: &impl Serialize) -> Result {
    let arguments = serde_json::to_value(arguments).expect("plain data serialises");
    let caller = ToolContext::of_user(Some(&current_folder()?));
    let answer = with_history(|workspace| Ok(workspace.run_tool(tool, arguments, &caller)?))?;
    terminal::page();
    terminal::print_all(answer.split('\n').map(plain));
    Ok(Exit::DONE)
}

/// List a file's versions, or all that a turn touched
#[derive(clap::Args, Serialize)]
pub struct Timeline {
    path: Option<String>,
    /// Only this turn
    #[arg(long, value_parser = number)]
    turn: Option<u32>,
    /// Add each version's syntax status
    #[arg(long)]
    check_syntax: bool,
    /// From 1
    #[arg(long, value_parser = number)]
    page: Option<u32>,
}

/// Diff two versions of a file
#[derive(clap::Args, Serialize)]
pub struct Compare {
    path: String,
    #[arg(help = VERSION)]
    from: String,
    /// The file on disk by default
    to: Option<String>,
    /// From 1
    #[arg(long, value_parser = number)]
    page: Option<u32>,
}

/// Print a version of a file, even of a deleted one
#[derive(clap::Args, Serialize)]
pub struct Read {
    path: String,
    #[arg(value_name = "VERSION", help = VERSION)]
    sha256: String,
    /// A range, such as 10-50
    #[arg(long)]
    lines: Option<String>,
}

/// Find lines in all versions, deleted code too
#[derive(clap::Args, Serialize)]
pub struct Search {
    /// Words that must all be on a line. Ignores case unless it has a capital
    query: String,
    /// Only this file or folder
    path: Option<String>,
    /// Only this version of the file
    #[arg(value_name = "VERSION")]
    sha256: Option<String>,
    /// The query is a regular expression
    #[arg(long)]
    regex: bool,
    /// From the previous answer, to go on
    #[arg(long)]
    cursor: Option<String>,
}

/// List the syntax errors in a version
#[derive(clap::Args, Serialize)]
pub struct Check {
    path: String,
    /// The file on disk by default
    #[arg(value_name = "VERSION")]
    sha256: Option<String>,
}

/// Give a file the contents of an earlier version
#[derive(clap::Args, Serialize)]
pub struct Revert {
    path: String,
    #[arg(value_name = "VERSION", help = VERSION)]
    sha256: String,
}
