//! The options that pick a turn, file, edit or hunk, shared by `diff`, `undo` and `keep`.

use crate::context::{number, paths_meant, paths_text, turn_meant};
use crate::exit::{Result, failure};
use crate::terminal::plain;
use std::collections::BTreeSet;
use std::path::PathBuf;
use turnback_core::review::TurnSummary;
use turnback_core::undo::{Scope, Target};
use turnback_engine::Workspace;

#[derive(clap::Args)]
pub struct TargetFlags {
    /// The turn's number
    #[arg(value_parser = number)]
    pub turn: Option<u32>,
    /// Only this file or folder; it may be given several times
    #[arg(long = "file", value_name = "PATH")]
    pub files: Vec<PathBuf>,
    /// Only this edit, as numbered by `turnback log TURN`
    #[arg(long, value_name = "ID", value_parser = number)]
    pub edit: Option<u32>,
}

#[derive(clap::Args)]
pub struct HunkFlag {
    /// Only this hunk of the file or edit, as numbered by `turnback diff`
    #[arg(long, value_name = "N", value_parser = number)]
    pub hunk: Option<u32>,
}

#[derive(clap::Args)]
pub struct MoreTurns {
    /// Other turns to take along with it
    #[arg(value_parser = number, value_name = "TURN", conflicts_with_all = ["edit", "hunk"])]
    more_turns: Vec<u32>,
}

impl MoreTurns {
    pub fn meant(&self, first: &TargetFlags, workspace: &Workspace, hunk: Option<u32>) -> Result<Meant> {
        let turns: BTreeSet<u32> = first.turn.iter().chain(&self.more_turns).copied().collect();
        if turns.len() < 2 {
            return first.meant(workspace, hunk);
        }
        let paths = paths_meant(workspace, &first.files)?;
        let numbers: Vec<String> = turns.iter().map(u32::to_string).collect();
        let label = format!("{}turns {}", paths_label(&paths), numbers.join(", "));
        let scope = Scope::Turns { turns: turns.into_iter().collect() };
        Ok(Meant { target: Target { paths, ..Target::of(scope) }, label, turn: None })
    }
}

fn paths_label(paths: &[String]) -> String {
    if paths.is_empty() { String::new() } else { format!("{} in ", plain(&paths_text(paths))) }
}

pub struct Meant {
    pub target: Target,
    /// "hunk 2 of src/a.ts in turn 3"
    pub label: String,
    /// Nothing for an edit.
    pub turn: Option<TurnSummary>,
}

impl TargetFlags {
    pub fn meant(&self, workspace: &Workspace, hunk: Option<u32>) -> Result<Meant> {
        match (hunk, self.edit, self.files.len()) {
            (Some(_), None, 0) => return Err(failure("--hunk needs --file or --edit.")),
            (Some(_), _, 2..) => return Err(failure("--hunk goes with one --file.")),
            _ => {}
        }
        let paths = paths_meant(workspace, &self.files)?;
        let (scope, whole, turn) = match self.edit {
            Some(edit) => {
                let found = workspace.context.store.edits_by_id(&[edit])?.pop();
                if let Some(turn) =
                    self.turn.filter(|&turn| found.is_some_and(|found| found.turn != Some(turn)))
                {
                    return Err(failure(format!("Edit {edit} is not part of turn {turn}.")));
                }
                (Scope::Edit { edit }, format!("edit {edit}"), None)
            }
            None => {
                let summary = turn_meant(workspace, self.turn, &paths)?;
                let turn = summary.turn.turn;
                (Scope::Turn { turn }, format!("turn {turn}"), Some(summary))
            }
        };
        let of_hunk = hunk.map(|hunk| format!("hunk {hunk} of ")).unwrap_or_default();
        let of_paths = paths_label(&paths);
        Ok(Meant {
            target: Target { paths, hunk, ..Target::of(scope) },
            label: of_hunk + &of_paths + &whole,
            turn,
        })
    }
}
