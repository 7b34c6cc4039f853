//! Which turn a request means when it names none.

use crate::history::Status;
use crate::paths;
use crate::review::{FileSummary, TurnSummary};
use crate::wire::{apply, wire};

/// Whether a turn has changes that are not yet undone.
#[apply(wire)]
#[derive(Copy)]
pub enum Remainder {
    Some,
    None,
    /// Only a plan can tell: all that is left may be an ignored file that its undo had to leave alone.
    Unknown,
}

/// With `path`, of the changes to that file or folder, whoever made them.
pub fn remainder(summary: &TurnSummary, path: Option<&str>) -> Remainder {
    let changes = &summary.changes;
    let remains = match path {
        _ if summary.turn.source.is_some() => false,
        Some(path) => changes
            .files
            .iter()
            .chain(&changes.outside)
            .chain(&changes.ignored)
            .any(|file| remains_at(file, path)),
        None if changes.undoable && changes.status == Some(Status::Mixed) => return Remainder::Unknown,
        None => changes.undoable,
    };
    if remains { Remainder::Some } else { Remainder::None }
}

fn remains_at(file: &FileSummary, wanted: &str) -> bool {
    file.status != Status::Undone
        && file.from.iter().chain([&file.path]).any(|own| paths::is_within(own, wanted))
}
