//! Changes of status, kept so that redo can take them back and the agent can be told of them.

use crate::history::{Edit, Review, Status};
use crate::review::net_change::NetChange;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet};

const MAX_FILES_IN_NOTE: usize = 30;

#[apply(wire)]
pub struct StatusChange {
    pub edit: u32,
    pub turn: Option<u32>,
    /// The paths that the change had and that its undo wrote; the name it was shown under comes first.
    pub paths: Vec<String>,
    /// It is of a file, not of a folder or of edits that cancel out.
    pub listed: bool,
    pub before: Review,
    pub after: Review,
}

impl StatusChange {
    pub(super) fn all(net: &NetChange, review: &Review, written: String) -> Vec<StatusChange> {
        let mut paths: Vec<String> = net.paths().map(str::to_owned).collect();
        if !paths.contains(&written) {
            paths.push(written);
        }
        let listed = net.is_listed();
        (net.edits.iter())
            .map(|edit| StatusChange {
                edit: edit.id,
                turn: edit.turn,
                paths: paths.clone(),
                listed,
                before: edit.review.clone(),
                after: review.clone(),
            })
            .collect()
    }

    /// Takes this mark back out of a review, leaving the decisions made since.
    fn take_back(&self, review: &mut Review) {
        if self.before.status != self.after.status {
            review.status = self.before.status;
        }
        for key in self.before.hunks.keys().chain(self.after.hunks.keys()) {
            match self.before.hunks.get(key) {
                earlier if earlier == self.after.hunks.get(key) => {}
                Some(status) => drop(review.hunks.insert(key.clone(), *status)),
                None => drop(review.hunks.remove(key)),
            }
        }
    }
}

/// The edits as they are once these marks, given oldest first, are redone.
pub fn lift_marks(edits: Vec<Edit>, marks: &[StatusChange]) -> Vec<Edit> {
    let mut edits: BTreeMap<u32, Edit> = edits.into_iter().map(|edit| (edit.id, edit)).collect();
    for mark in marks.iter().rev() {
        if let Some(edit) = edits.get_mut(&mark.edit) {
            mark.take_back(&mut edit.review);
        }
    }
    edits.into_values().collect()
}

/// What to tell an agent about the undos, oldest first, of its changes.
pub fn note_for_agent(marks: &[StatusChange]) -> Option<String> {
    let mut wholly: BTreeMap<&str, bool> = BTreeMap::new();
    for mark in marks.iter().filter(|mark| mark.listed) {
        wholly.insert(&mark.paths[0], mark.after.status == Status::Undone);
    }
    let line = |(path, wholly): (&&str, &bool)| {
        format!("- {}{}\n", serde_json::Value::from(*path), if *wholly { "" } else { " (in part)" })
    };
    let mut list: String = wholly.iter().take(MAX_FILES_IN_NOTE).map(line).collect();
    if wholly.len() > MAX_FILES_IN_NOTE {
        list += &format!("- and {} more\n", wholly.len() - MAX_FILES_IN_NOTE);
    }
    (!wholly.is_empty()).then(|| {
        format!(
            "The user undid changes that you made to these files:\n{list}\
             Read them again before you edit them, and do not repeat those changes unless asked."
        )
    })
}

pub(super) fn paths_of<'a>(marks: impl Iterator<Item = &'a StatusChange>) -> BTreeSet<&'a str> {
    marks.flat_map(|mark| &mark.paths).map(String::as_str).collect()
}
