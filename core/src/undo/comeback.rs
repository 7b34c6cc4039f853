//! Undone changes that are in their files again, as after `git stash`, an undo and `git stash pop`.

use super::reverse::{Reversal, reverse};
use super::status_change::paths_of;
use super::{StatusChange, Workspace, lift_marks};
use crate::history::{Author, Edit, State, Status};
use crate::review::net_change::{NetChange, fold};
use crate::wire::{apply, wire};
use std::collections::{BTreeSet, HashSet};

#[apply(wire)]
pub struct Comebacks {
    /// With the statuses that they had before the undo.
    pub reopened: Vec<Edit>,
    /// Where a change may still come back.
    pub paths: Vec<String>,
}

fn is_back(net: &NetChange, workspace: &dyn Workspace) -> bool {
    let current = workspace.state(net.path);
    match net.from {
        Some(from) => current != State::Absent && workspace.state(from) == State::Absent,
        None => {
            let reversal = reverse(&current, &net.before, &net.after, workspace);
            matches!(reversal, Reversal::Clean { state, .. } if state != current)
        }
    }
}

/// Where an undo's changes can come back: where it wrote nothing, and where they were kept, since git has
/// those. Elsewhere the same lines can only be the user's own typing.
pub(super) fn comeback_paths<'a>(
    marks: &'a [StatusChange],
    written: impl Iterator<Item = &'a str>,
) -> BTreeSet<&'a str> {
    let written: HashSet<&str> = written.collect();
    let is_unwritten = |mark: &StatusChange| !mark.paths.iter().any(|path| written.contains(&**path));
    paths_of(
        marks.iter().filter(|mark| mark.listed && (mark.before.status == Status::Kept || is_unwritten(mark))),
    )
}

/// Of the `edits` that one undo marked. `written` is what it wrote, and `since` the latest edit at that time.
/// Where an agent has written since, the lines are that turn's.
pub fn comebacks(
    edits: &[Edit],
    marks: &[StatusChange],
    written: &[Edit],
    since: u32,
    workspace: &dyn Workspace,
) -> Comebacks {
    let awaited = comeback_paths(marks, written.iter().map(|edit| &*edit.path));
    let is_settled = |path: &str| {
        !awaited.contains(path)
            || workspace.edits_after(path, since).iter().any(|edit| edit.author != Author::Outside)
    };
    let nets = fold(edits.iter().filter(|edit| edit.review.status == Status::Undone), workspace);
    let (back, away): (Vec<&NetChange>, Vec<&NetChange>) = (nets.iter())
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
