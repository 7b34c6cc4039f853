//! Undos and redos give the same text in whatever order they come. Each is worked out afresh from the version
//! before them all, by taking out what is to be undone, newest first.

use super::removal::{self, Removal, Removed};
use super::ways::Ways;
use super::{ObstacleReason, UndoOptions, Workspace};
use crate::diff::diff;
use crate::history::{Author, Edit, Review, State, Status};
use crate::review::compare::{Comparison, bytes_of};
use crate::review::net_change::{NetChange, fold};
use crate::review::parts::Parts;
use crate::text::{self, sorted_lines};
use crate::unpick::{surplus, words};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Older ones are taken to be out of that version already.
const MAX_UNDONE_CHANGES: usize = 32;
const MAX_STARTS: usize = 3;

/// By edit, in place of the stored ones.
pub(super) type Reviews = HashMap<u32, Review>;

/// What a file would hold, had nothing else happened to it since, before some reviews change and after.
struct Prediction {
    present: State,
    wanted: State,
    /// The words of the lines that the new reviews take out.
    leaving: HashSet<Vec<u8>>,
}

impl Prediction {
    /// A guess at what undos did may be wrong, so nothing is taken on its word alone.
    fn takes_only_its_own(&self, [current, result]: [&State; 2], workspace: &dyn Workspace) -> bool {
        let [current, result] = [current, result].map(|state| bytes_of(state, workspace).unwrap_or_default());
        let is_word = |word: &[u8]| word.iter().any(|byte| !byte.is_ascii_punctuation());
        surplus(&result, &current)
            .iter()
            .all(|(word, count)| *count < 0 || !is_word(word) || self.leaving.contains(*word))
    }
}

pub(super) struct Replay {
    /// The latest edit whose review changes.
    target: Edit,
    /// From the latest start first, which has the most of what an undo overwrote.
    predictions: Vec<Prediction>,
}

pub(super) fn is_taking_back(edit: &Edit) -> bool {
    matches!(edit.author, Author::Undo | Author::Redo)
}

impl Replay {
    /// It starts from where the agents left off, from before the first and the latest runs of undos, and from
    /// before whatever else took the target out.
    pub fn new(path: &str, sets: [&Reviews; 2], workspace: &dyn Workspace) -> Option<Replay> {
        let edits = workspace.edits_after(path, 0);
        let target = edits.iter().rposition(|edit| is_deciding(edit, sets))?;
        let is_undo = |index: usize| edits[index].author == Author::Undo;
        let mut starts = (target + 1..edits.len()).filter(|&index| is_undo(index) && !is_undo(index - 1));
        let takers = edits[target].review.departure.by.iter().rev().take(MAX_STARTS);
        let takers = takers.filter_map(|taker| edits.iter().position(|edit| edit.id == *taker));
        let left_off = (target + 1..edits.len()).find(|&index| edits[index].author != Author::Agent);
        let firsts = left_off.into_iter().chain(starts.next());
        let mut starts: Vec<usize> = firsts.chain(starts.rev().take(MAX_STARTS)).chain(takers).collect();
        starts.sort_unstable();
        starts.dedup();
        let predictions =
            starts.into_iter().rev().filter_map(|start| predict(&edits[..start], sets, workspace)).collect();
        Some(Replay { target: edits[target].clone(), predictions })
    }

    /// After other edits, following the lines knows better what to take out, and a replay in which order to put
    /// lines back. What is made again has no lines to follow.
    pub fn run<'a>(&self, removal: &Removal<'a>) -> removal::Result<'a> {
        let (current, workspace) = (removal.current, removal.workspace);
        let removed = |state: State| Removed::plain(state.clone(), state != *removal.before);
        if let Some(state) = self.exactly(current, workspace) {
            return Ok(removed(state));
        }
        match (self.merged(current, workspace), removal.run()) {
            (Some(state), _) if removal.is_redo => Ok(removed(state)),
            (Some(state), Err(obstacle)) if obstacle.reason == ObstacleReason::Conflict => Ok(removed(state)),
            (Some(state), Ok(followed)) if have_same_lines([&state, &followed.state], workspace) => {
                Ok(Removed { state, ..followed })
            }
            (_, followed) => followed,
        }
    }

    /// The result, if nothing else has happened.
    pub fn exactly(&self, current: &State, workspace: &dyn Workspace) -> Option<State> {
        let fits = |it: &&Prediction| {
            it.present == *current && it.takes_only_its_own([current, &it.wanted], workspace)
        };
        let results: Vec<&State> = self.predictions.iter().filter(fits).map(|it| &it.wanted).collect();
        // The earliest start knows best in which order the lines stood.
        let is_alike = |state: &&State| have_same_lines([state, results[0]], workspace);
        results.iter().copied().rfind(is_alike).cloned()
    }

    /// The result with whatever else has happened, if that is no conflict.
    pub fn merged(&self, current: &State, workspace: &dyn Workspace) -> Option<State> {
        let steps = std::slice::from_ref(current);
        let merge = |it: &Prediction| {
            remove(&self.target, [&it.wanted, &it.present], None, steps, false, workspace)
                .filter(|removed| it.takes_only_its_own([current, &removed.state], workspace))
        };
        let size = |state: &State| bytes_of(state, workspace).map_or(0, |bytes| bytes.len());
        let mut nearest: Vec<&Prediction> = self.predictions.iter().collect();
        nearest.sort_by_key(|it| size(&it.present).abs_diff(size(current)));
        nearest.into_iter().find_map(merge).map(|removed| removed.state)
    }
}

fn have_same_lines([one, other]: [&State; 2], workspace: &dyn Workspace) -> bool {
    one == other || {
        let bytes = [one, other].map(|state| bytes_of(state, workspace).unwrap_or_default());
        sorted_lines(&bytes[0]) == sorted_lines(&bytes[1])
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
    let mut leaving = HashSet::new();
    for net in &undone_changes(edits, sets, workspace) {
        let later = &edits[edits.partition_point(|edit| edit.id <= net.last().id)..];
        let [left, to_be_left] = sets.map(|reviews| left_of(net, review_of(net.last(), reviews), workspace));
        leaving.extend(words_leaving(&left, &to_be_left, workspace));
        let without =
            |left, steps, force| remove(net.last(), [left, &net.after], Some(later), steps, force, workspace);
        // An undo that was forced is forced again, but never over what is to come back.
        let was = without(&left, &present, true)?;
        let will_be = without(&to_be_left, &wanted, was.is_forced)?;
        if will_be.overwritten.iter().any(|edit| to_stand.contains(edit)) {
            return None;
        }
        present.push(was.state);
        wanted.push(will_be.state);
    }
    let (present, wanted) = (present.pop()?, wanted.pop()?);
    (present != wanted && present.hash().and(wanted.hash()).is_some()).then_some(Prediction {
        present,
        wanted,
        leaving,
    })
}

fn words_leaving(old: &State, new: &State, workspace: &dyn Workspace) -> Vec<Vec<u8>> {
    if old == new {
        return Vec::new();
    }
    let [old, new] = [old, new].map(|state| bytes_of(state, workspace).unwrap_or_default());
    let lines = text::lines(&old);
    let changed = diff(&old, &new).blocks.into_iter().flat_map(|block| block.before.range());
    changed
        .filter_map(|line| lines.get(line as usize))
        .flat_map(|line| words(line))
        .map(<[u8]>::to_vec)
        .collect()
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

struct Step {
    state: State,
    is_forced: bool,
    /// The later edits whose work is gone.
    overwritten: Vec<u32>,
}

/// With no `later` edits, it is not known how `after` led to the drafted states.
fn remove(
    target: &Edit,
    [before, after]: [&State; 2],
    later: Option<&[Edit]>,
    drafted: &[State],
    force: bool,
    workspace: &dyn Workspace,
) -> Option<Step> {
    let current = drafted.last()?;
    if before == after {
        return Some(Step { state: current.clone(), is_forced: false, overwritten: Vec::new() });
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
        later: later.unwrap_or_default(),
        drafted,
        is_adopted: false,
        is_redo: later.is_none(),
        ways,
        workspace,
        taken: &taken,
    };
    let removed = removal.run().ok()?;
    let overwritten = removed.overwritten.iter().map(|(edit, _)| edit.id).collect();
    Some(Step { state: removed.state, is_forced: removed.forced, overwritten })
}
