//! The options that pick a turn, file, edit or hunk, shared by `diff`, `undo` and `keep`.

use crate::context::{number, paths_meant, paths_text, turn_meant};
use crate::exit::{Result, failure};
use crate::parts::follow_files;
use crate::terminal::plain;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;
use turnback_core::review::TurnSummary;
use turnback_core::undo::{Scope, Target};
use turnback_engine::Workspace;

#[derive(clap::Args)]
pub struct TargetFlags {
    /// Turns' numbers, or ranges such as 3..5
    #[arg(value_name = "TURN")]
    pub turns: Vec<TurnRange>,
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

/// `3`, or `3..5` with both its ends.
#[derive(Clone, Copy)]
pub struct TurnRange(u32, u32);

impl From<u32> for TurnRange {
    fn from(turn: u32) -> Self {
        TurnRange(turn, turn)
    }
}

impl FromStr for TurnRange {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let range = TurnRange(number(first)?, number(last)?);
        if range.0 <= range.1 {
            Ok(range)
        } else {
            Err("A range goes from the earlier turn to the later, as in 3..5.")
        }
    }
}

/// In order, each once. Inside a range, a turn that the history has dropped is passed over.
pub fn turns_in(workspace: &Workspace, ranges: &[TurnRange]) -> Result<Vec<u32>> {
    let (store, mut turns) = (&workspace.context.store, BTreeSet::new());
    for &TurnRange(first, last) in ranges {
        turns.extend(store.turns_between(store.existing_turn(first)?.turn, store.existing_turn(last)?.turn)?);
    }
    Ok(turns.into_iter().collect())
}

/// "turn 3", or "turns 1, 3..5".
pub fn turns_text(turns: &[u32]) -> String {
    let run_text = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
    };
    let runs: Vec<String> = turns.chunk_by(|one, next| one + 1 == *next).map(run_text).collect();
    format!("turn{} {}", if turns.len() == 1 { "" } else { "s" }, runs.join(", "))
}

fn paths_label(paths: &[String]) -> String {
    let is_everything = paths.iter().all(String::is_empty);
    if is_everything { String::new() } else { format!("{} in ", plain(&paths_text(paths))) }
}

pub struct Meant {
    pub target: Target,
    /// "hunk 2 of src/a.ts in turn 3"
    pub label: String,
    /// Nothing for an edit, or several turns.
    pub turn: Option<TurnSummary>,
}

impl TargetFlags {
    /// The other workspace that the files lie in, if one turn is meant. The flags then name its part there.
    pub fn follow(&mut self, here: &Workspace) -> Result<Option<Workspace>> {
        let mut turn = match self.turns[..] {
            [] => None,
            [TurnRange(first, last)] if first == last => Some(first),
            _ => return Ok(None),
        };
        let part = follow_files(here, &mut turn, &self.files)?;
        self.turns = turn.map(TurnRange::from).into_iter().collect();
        Ok(part)
    }

    /// All that is pending, in the files that are named.
    pub fn pending(&self, workspace: &Workspace) -> Result<Meant> {
        let paths = paths_meant(workspace, &self.files)?;
        let place =
            if paths.is_empty() { String::new() } else { format!(" in {}", plain(&paths_text(&paths))) };
        let target = Target { paths, ..Target::of(Scope::ALL_PENDING) };
        Ok(Meant { target, label: format!("all that was pending{place}"), turn: None })
    }

    pub fn meant(&self, workspace: &Workspace, hunk: Option<u32>) -> Result<Meant> {
        match (hunk, self.edit, self.files.len()) {
            (Some(_), None, 0) => return Err(failure("--hunk needs --file or --edit.")),
            (Some(_), _, 2..) => return Err(failure("--hunk goes with one --file.")),
            _ => {}
        }
        let paths = paths_meant(workspace, &self.files)?;
        let turns = turns_in(workspace, &self.turns)?;
        let (scope, whole, turn) = match self.edit {
            _ if turns.len() > 1 && (self.edit.is_some() || hunk.is_some()) => {
                return Err(failure("--edit and --hunk go with one turn."));
            }
            _ if turns.len() > 1 => (Scope::Turns { turns: turns.clone() }, turns_text(&turns), None),
            Some(edit) => {
                let found = workspace.context.store.edits_by_id(&[edit])?.pop();
                if let Some(turn) =
                    turns.first().copied().filter(|&turn| found.is_some_and(|found| found.turn != Some(turn)))
                {
                    return Err(failure(format!("Edit {edit} is not part of turn {turn}.")));
                }
                (Scope::Edit { edit }, format!("edit {edit}"), None)
            }
            None => {
                let summary = turn_meant(workspace, turns.first().copied(), &paths)?;
                let turn = summary.turn.turn;
                (Scope::Turn { turn }, format!("turn {turn}"), Some(summary))
            }
        };
        let of_hunk = hunk.map(|hunk| format!("hunk {hunk} of ")).unwrap_or_default();
        let of_paths = paths_label(&paths);
        Ok(Meant {
            target: workspace.review.with_recorded_names(Target { paths, hunk, ..Target::of(scope) })?,
            label: of_hunk + &of_paths + &whole,
            turn,
        })
    }
}
