//! What happened to a file after the change that is being taken back.

use super::draft::Draft;
use super::reverse::{Reversal, reverse};
use super::{Culprit, Workspace};
use crate::history::{Edit, State};
use crate::review::net::fold;

const MAX_RENAMES: usize = 16;
const MAX_SUSPECTS: usize = 50;

/// Where a file that is gone from `path` lives now, or `path` if it was not renamed.
pub(super) fn follow_renames(
    path: &str,
    after_edit: u32,
    workspace: &dyn Workspace,
    draft: &mut Draft,
) -> String {
    let (mut current, mut since) = (path.to_owned(), after_edit);
    for _ in 0..MAX_RENAMES {
        let Some(removal) = workspace.edits_after(&current, since).pop() else { break };
        let siblings = workspace.siblings(&removal);
        let nets = fold(&siblings, workspace);
        let Some(renamed) = nets.iter().find(|net| net.from == Some(&current)) else { break };
        (current, since) = (renamed.path.to_owned(), removal.id);
        if draft.slot(&current).state != State::Absent {
            return current;
        }
    }
    path.to_owned()
}

/// The later edits that changed the very lines in conflict.
pub(super) fn culprits(
    path: &str,
    after_edit: u32,
    before: &State,
    after: &State,
    workspace: &dyn Workspace,
) -> Vec<Culprit> {
    let at_stake = |state: &State| match reverse(state, before, after, workspace) {
        Reversal::Conflict { overlaps, .. } if overlaps.is_empty() => vec![format!("{state:?}")],
        Reversal::Conflict { overlaps, .. } => overlaps.into_iter().map(|overlap| overlap.current).collect(),
        _ => Vec::new(),
    };
    let later = workspace.edits_after(path, after_edit);
    let suspects = &later[later.len().saturating_sub(MAX_SUSPECTS)..];
    let stakes: Vec<_> = suspects.iter().map(|edit| at_stake(&edit.after)).collect();
    let mut guilty: Vec<&Edit> = Vec::new();
    for index in 0..suspects.len() {
        if stakes[index].is_empty() {
            guilty.clear();
        } else if index == 0 || stakes[index] != stakes[index - 1] {
            // An undo or redo that only brings lines back is not who wrote them.
            let first = stakes.iter().position(|earlier| *earlier == stakes[index]).unwrap_or(index);
            guilty.push(&suspects[first]);
        }
    }
    guilty.dedup_by_key(|edit| (edit.author, edit.turn));
    guilty.into_iter().map(|edit| Culprit { author: edit.author, turn: edit.turn, at: edit.at }).collect()
}
