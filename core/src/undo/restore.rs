//! Going back to a moment, whoever has changed what since.

use super::plan::{Plan, plan_with};
use super::replay::is_taking_back;
use super::{Obstacle, ObstacleReason, StatusChange, UndoOptions, Workspace, lift_marks};
use crate::history::{Author, Edit, Review, State, Status};
use std::collections::{BTreeMap, HashSet};

/// What has happened since the moment.
pub struct Since {
    /// To source, oldest first.
    pub edits: Vec<Edit>,
    /// What paths held, where the edits that would tell have been dropped.
    pub pinned: Vec<(String, State)>,
    /// The earlier edits that have been undone, by these marks.
    pub undone: Vec<Edit>,
    pub marks: Vec<StatusChange>,
}

impl Since {
    /// What each path that has changed held then.
    pub fn states(&self) -> BTreeMap<&String, &State> {
        let found = self.edits.iter().rev().map(|edit| (&edit.path, &edit.before));
        found.chain(self.pinned.iter().map(|(path, state)| (path, state))).collect()
    }

    /// Later work is undone, and earlier work has its status of that time again.
    fn status_changes(&self) -> Vec<StatusChange> {
        let is_standing = |edit: &&Edit| !is_taking_back(edit) && edit.review.status != Status::Undone;
        let gone = self.edits.iter().filter(is_standing).map(|edit| StatusChange {
            turn: edit.turn.filter(|_| edit.author != Author::Outside),
            listed: edit.before.is_listed() || edit.after.is_listed(),
            ..StatusChange::of(edit, Review { status: Status::Undone, ..Review::default() })
        });
        let back = self.undone.iter().zip(lift_marks(self.undone.clone(), &self.marks));
        gone.chain(back.map(|(edit, then)| StatusChange::of(edit, then.review))).collect()
    }
}

pub fn restore(since: &Since, options: &UndoOptions, workspace: &dyn Workspace) -> Plan {
    let states = since.states();
    plan_with(workspace, options, false, |planner| {
        for (path, &state) in &states {
            if state.is_uncaptured() {
                planner.obstacles.push(Obstacle::new(path, ObstacleReason::Uncaptured));
            } else {
                planner.replace(path, |_| state.clone());
            }
        }
        let left: HashSet<&String> = planner.obstacles.iter().map(|obstacle| &obstacle.path).collect();
        let is_written = |path: &String| {
            states.get(path).is_some_and(|state| workspace.state(path) != **state) && !left.contains(path)
        };
        planner.marks =
            since.status_changes().into_iter().filter(|mark| is_written(&mark.paths[0])).collect();
        // Oldest last, since the edit that made a file tells what it may be the last copy of.
        planner.taken = since.edits.iter().rev().filter(|edit| is_written(&edit.path)).cloned().collect();
        StatusChange::explain(&mut planner.marks, options.reason.as_deref(), None);
    })
}
