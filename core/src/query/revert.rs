//! What `revert_file` is to write, and what to say once it has.

use super::file::{FileHistory, Name};
use super::wording::{count, status};
use super::{Answer, History};
use crate::history::State;
use crate::undo::{ObstacleReason, Outcome, Verdict};
use crate::wire::{apply, wire};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RevertArgs {
    path: String,
    sha256: Name,
}

#[apply(wire)]
pub struct Revert {
    pub path: String,
    pub state: State,
    /// The file and the version, in words.
    pub target: String,
    /// The version's syntax, the later versions and the best clean one.
    pub report: String,
}

pub fn prepare_revert(args: &RevertArgs, history: &dyn History) -> Result<Revert, String> {
    let file = FileHistory::open(&args.path, history)?;
    file.current()?;
    let version = file.resolve(Some(&args.sha256))?;
    file.bytes(&version)?;
    let later = version.number.map_or(0, |number| file.latest() - number);
    let report = [
        format!("Syntax: {}", status(&file.syntax(&version.state))),
        format!("The history keeps {}.", count(later as usize, "later version")),
        file.best_clean(),
    ];
    let target = format!("{} to {}", file.name(), version.label());
    Ok(Revert { path: file.path, state: version.state, target, report: report.join("\n") })
}

/// What to tell the caller once the write has been tried.
pub fn revert_answer(Revert { state, target, report, .. }: &Revert, outcome: &Outcome) -> Answer {
    let why = match (outcome.verdict, outcome.obstacles.first().map(|obstacle| obstacle.reason)) {
        (Verdict::Done, _) => {
            return Ok(format!(
                "Reverted {target}. [sha256: {}]\n{report}",
                state.hash().unwrap_or_default()
            ));
        }
        (Verdict::Nothing, _) => {
            return Ok(format!("No need to revert {target}: the file has those contents.\n{report}"));
        }
        (_, Some(ObstacleReason::Uncaptured)) => {
            "what is on disk is too large or unreadable, so it could not be saved first"
        }
        (_, Some(ObstacleReason::Obstructed)) => "a link or a file stands where a folder above it should be",
        (_, Some(ObstacleReason::Damaged)) => "that version is damaged in the store",
        _ => "the file changed meanwhile",
    };
    Err(format!("Cannot revert {target}: {why}. Nothing was written."))
}

/// A turn that is running.
pub struct RevertCaller {
    pub turn: u32,
    pub session: String,
    /// Its latest call of the tool, of those that have written nothing.
    pub call: Option<u32>,
}

/// The turn that asked: the one in a call of this tool, or else the latest of the `session` that is known to
/// be calling. `running` has the most recently active last.
pub fn revert_caller(running: Vec<RevertCaller>, session: Option<&str>) -> Option<RevertCaller> {
    let may_ask =
        |turn: &RevertCaller| session.map_or(turn.call.is_some(), |session| turn.session == session);
    running.into_iter().filter(may_ask).max_by_key(|turn| turn.call)
}
