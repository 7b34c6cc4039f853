//! Undone changes that are in their files again, as after `git stash`, an undo and `git stash pop`.

use super::reverse::{Reversal, reverse};
use super::{Mark, Workspace, lift_marks};
use crate::history::{Author, Edit, State, Status};
use crate::review::net::{Net, fold};
use crate::wire::{apply, wire};
use std::collections::HashSet;

#[apply(wire)]
pub struct Comebacks {
    /// With the statuses that they had before the undo.
    pub reopened: Vec<Edit>,
    /// Where a change may still come back.
    pub paths: Vec<String>,
}

fn is_back(net: &Net, workspace: &dyn Workspace) -> bool {
    let current = workspace.state(net.path);
    match net.from {
        Some(from) => current != State::Absent && workspace.state(from) == State::Absent,
        None => {
            let reversal = reverse(&current, &net.before, &net.after, workspace);
            matches!(reversal, Reversal::Clean { state, .. } if state != current)
        }
    }
}

/// Of the `edits` that one undo marked. `written` is what it wrote, and `since` the latest edit at that time.
/// Where it did write, the same lines are now the user's own, and where an agent has written since, that turn's.
pub fn comebacks(
    edits: &[Edit],
    marks: &[Mark],
    written: &[Edit],
    since: u32,
    workspace: &dyn Workspace,
) -> Comebacks {
    let written: HashSet<&str> = written.iter().map(|edit| &*edit.path).collect();
    let is_settled = |path: &str| {
        written.contains(path)
            || workspace.edits_after(path, since).iter().any(|edit| edit.author != Author::Outside)
    };
    let nets = fold(edits.iter().filter(|edit| edit.review.status == Status::Undone), workspace);
    let (back, away): (Vec<&Net>, Vec<&Net>) = (nets.iter())
        .filter(|net| net.is_listed() && !net.paths().any(is_settled))
        .partition(|net| is_back(net, workspace));
    Comebacks {
        reopened: lift_marks(
            back.iter().flat_map(|net| &net.edits).map(|&edit| edit.clone()).collect(),
            marks,
        ),
        paths: away.iter().flat_map(|net| net.paths()).map(str::to_owned).collect(),
    }
}
