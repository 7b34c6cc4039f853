//! What happened to a file after the change that is being taken back.

use super::draft::Draft;
use super::reverse::{Reversal, reverse};
use super::{Culprit, Workspace};
use crate::history::{Edit, State};
use crate::review::net_change::fold;
use std::collections::HashMap;

const MAX_RENAMES: usize = 16;
const MAX_SUSPECTS: usize = 50;

/// Where each removal took its file, if anywhere. Worked out once for all that were found together.
#[derive(Default)]
pub(super) struct Moves(HashMap<u32, Option<String>>);

impl Moves {
    fn destination(&mut self, removal: &Edit, workspace: &dyn Workspace) -> Option<String> {
        if !self.0.contains_key(&removal.id) {
            for net in fold(&workspace.siblings(removal), workspace) {
                let destination = |edit: &Edit| (net.from == Some(&edit.path)).then(|| net.path.to_owned());
                self.0.extend(net.edits.iter().map(|edit| (edit.id, destination(edit))));
            }
        }
        self.0.get(&removal.id)?.clone()
    }

    /// Where a file that is gone from `path` lives now, or `path` if it was not renamed.
    pub fn follow(
        &mut self,
        path: &str,
        after_edit: u32,
        workspace: &dyn Workspace,
        draft: &mut Draft,
    ) -> String {
        let (mut current, mut since) = (path.to_owned(), after_edit);
        for _ in 0..MAX_RENAMES {
            let Some(removal) = workspace.edits_after(&current, since).pop() else { break };
            let Some(destination) = self.destination(&removal, workspace) else { break };
            (current, since) = (destination, removal.id);
            if draft.slot(&current).state != State::Absent {
                return current;
            }
        }
        path.to_owned()
    }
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
    guilty.into_iter().map(Culprit::of).collect()
}

impl Culprit {
    pub(super) fn of(edit: &Edit) -> Culprit {
        Culprit { author: edit.author, turn: edit.turn, at: edit.at }
    }
}
