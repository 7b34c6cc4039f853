//! Undos and redos give the same text in whatever order they come. Each is worked out afresh from the version
//! before them all, by taking out what is to be undone, newest first.

use super::removal::Removal;
use super::ways::Ways;
use super::{UndoOptions, Workspace};
use crate::history::{Author, Edit, Review, State, Status};
use crate::review::compare::Comparison;
use crate::review::net_change::{NetChange, fold};
use crate::review::parts::Parts;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Older ones are taken to be out of that version already.
const MAX_UNDONE_CHANGES: usize = 32;

/// By edit, in place of the stored ones.
pub(super) type Reviews = HashMap<u32, Review>;

/// What a file would hold, had nothing else happened to it since, before some reviews change and after.
struct Prediction {
    present: State,
    wanted: State,
}

pub(super) struct Replay {
    /// The latest edit whose review changes.
    target: Edit,
    predictions: Vec<Prediction>,
}

pub(super) fn is_taking_back(edit: &Edit) -> bool {
    matches!(edit.author, Author::Undo | Author::Redo)
}

impl Replay {
    /// It starts from before the first run of undos since the target, and from before the last.
    pub fn new(path: &str, sets: [&Reviews; 2], workspace: &dyn Workspace) -> Option<Replay> {
        let edits = workspace.edits_after(path, 0);
        let target = edits.iter().rposition(|edit| is_deciding(edit, sets))?;
        let mut starts = (target + 1..edits.len())
            .filter(|&index| is_taking_back(&edits[index]) && !is_taking_back(&edits[index - 1]));
        let starts = starts.next().into_iter().chain(starts.next_back());
        let predictions = starts.filter_map(|start| predict(&edits[..start], sets, workspace)).collect();
        Some(Replay { target: edits[target].clone(), predictions })
    }

    /// The result, if nothing else has happened.
    pub fn exactly(&self, current: &State) -> Option<State> {
        self.predictions.iter().find(|it| it.present == *current).map(|it| it.wanted.clone())
    }

    /// The result with whatever else has happened, if that is no conflict.
    pub fn merged(&self, current: &State, workspace: &dyn Workspace) -> Option<State> {
        let steps = std::slice::from_ref(current);
        let merge =
            |it: &Prediction| remove(&self.target, [&it.wanted, &it.present], &[], steps, false, workspace);
        self.predictions.iter().find_map(merge).map(|removed| removed.state)
    }
}

fn review_of<'a>(edit: &'a Edit, reviews: &'a Reviews) -> &'a Review {
    reviews.get(&edit.id).unwrap_or(&edit.review)
}

fn is_deciding(edit: &Edit, [present, wanted]: [&Reviews; 2]) -> bool {
    !is_taking_back(edit) && review_of(edit, present) != review_of(edit, wanted)
}

/// From the version that the last of `edits` made. Nothing if the new reviews lead to a conflict, or concern
/// lines that this version lacks.
fn predict(edits: &[Edit], sets: [&Reviews; 2], workspace: &dyn Workspace) -> Option<Prediction> {
    let is_to_stand =
        |edit: &&Edit| is_deciding(edit, sets) && review_of(edit, sets[1]).status != Status::Undone;
    let to_stand: HashSet<u32> = edits.iter().filter(is_to_stand).map(|edit| edit.id).collect();
    let (mut present, mut wanted) = (vec![edits.last()?.after.clone()], vec![edits.last()?.after.clone()]);
    for net in &undone_changes(edits, sets, workspace) {
        let later = &edits[edits.partition_point(|edit| edit.id <= net.last().id)..];
        let without = |reviews, steps, force| {
            let left = left_of(net, review_of(net.last(), reviews), workspace);
            remove(net.last(), [&left, &net.after], later, steps, force, workspace)
        };
        // An undo that was forced is forced again, but never over what is to come back.
        let was = without(sets[0], &present, true)?;
        let will_be = without(sets[1], &wanted, was.is_forced)?;
        if will_be.overwritten.iter().any(|edit| to_stand.contains(edit)) {
            return None;
        }
        present.push(was.state);
        wanted.push(will_be.state);
    }
    let (present, wanted) = (present.pop()?, wanted.pop()?);
    (present != wanted).then_some(Prediction { present, wanted })
}

/// Those with a part that is undone by either set of reviews, newest first.
fn undone_changes<'a>(
    edits: &'a [Edit],
    sets: [&Reviews; 2],
    workspace: &dyn Workspace,
) -> Vec<NetChange<'a>> {
    let is_undone = |edit: &&Edit| {
        let has_undone = |set: &&Reviews| review_of(edit, set).has(Status::Undone);
        !is_taking_back(edit) && sets.iter().any(has_undone)
    };
    let mut groups: BTreeMap<_, Vec<&Edit>> = BTreeMap::new();
    for edit in edits.iter().filter(is_undone) {
        let statuses = sets.map(|set| set.get(&edit.id).map(|review| review.status as u8));
        groups.entry((edit.turn.ok_or(edit.id), statuses)).or_default().push(edit);
    }
    let mut groups: Vec<Vec<&Edit>> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group[group.len() - 1].id));
    let newest = groups.into_iter().take(MAX_UNDONE_CHANGES);
    let mut changes: Vec<NetChange> = newest.flat_map(|group| fold(group, workspace)).collect();
    changes.sort_by_key(|net| std::cmp::Reverse(net.last().id));
    changes
}

/// The change's own version, with only the parts that are not undone.
fn left_of(net: &NetChange, review: &Review, workspace: &dyn Workspace) -> State {
    let comparison = (!review.hunks.is_empty()).then(|| Comparison::new(&net.before, &net.after, workspace));
    let parts = Parts::new(net, comparison.as_ref());
    parts.outcome(&parts.statuses_in(review), workspace).1
}

struct Removed {
    state: State,
    is_forced: bool,
    /// The later edits whose work is gone.
    overwritten: Vec<u32>,
}

fn remove(
    target: &Edit,
    [before, after]: [&State; 2],
    later: &[Edit],
    drafted: &[State],
    force: bool,
    workspace: &dyn Workspace,
) -> Option<Removed> {
    let current = drafted.last()?;
    if before == after {
        return Some(Removed { state: current.clone(), is_forced: false, overwritten: Vec::new() });
    }
    let options = UndoOptions { force, ..UndoOptions::default() };
    let (path, ways, taken) =
        (&*target.path, Ways { options: &options, applies_to_file: true }, HashSet::new());
    let removal = Removal {
        path,
        target,
        before,
        after,
        current,
        later,
        drafted,
        is_adopted: false,
        is_redo: false,
        ways,
        workspace,
        taken: &taken,
    };
    let removed = removal.run().ok()?;
    let overwritten = removed.overwritten.iter().map(|(edit, _)| edit.id).collect();
    Some(Removed { state: removed.state, is_forced: removed.forced, overwritten })
}
