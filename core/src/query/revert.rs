//! What `revert_file` is to write, and what to say once it has.

use super::History;
use super::file::{FileHistory, Name};
use super::wording::{count, status};
use crate::history::State;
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
