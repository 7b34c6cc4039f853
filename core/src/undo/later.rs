//! What happened to a file after a change, under whatever names it has had.

use super::{Culprit, Workspace};
use crate::history::{Author, Edit, State, Status};
use crate::record::torn::is_cut_short;
use crate::review::net_change::fold;
use crate::review::renames::are_similar;
use crate::unpick::Step;
use crate::versions::hash_of;
use std::collections::{HashMap, HashSet};

const MAX_RENAMES: usize = 16;
const MAX_WITNESSES: usize = 16;
const MAX_PAST_EDITS: usize = 200;
/// How long an editor can take to write a file.
const SAVE_MS: f64 = 1000.0;

/// The other end of each edit that is half a rename. Worked out once for all that were found together.
#[derive(Default)]
pub(super) struct Moves(HashMap<u32, Option<String>>);

impl Moves {
    pub fn other_end(&mut self, edit: &Edit, workspace: &dyn Workspace) -> Option<String> {
        if edit.before != State::Absent && edit.after != State::Absent {
            return None;
        }
        if !self.0.contains_key(&edit.id) {
            for net in fold(&workspace.siblings(edit), workspace) {
                let other = |own: &Edit| net.from.map(|from| if own.path == from { net.path } else { from });
                self.0.extend(net.edits.iter().map(|own| (own.id, other(own).map(str::to_owned))));
            }
        }
        self.0.get(&edit.id)?.clone()
    }

    /// Which of a path's edits first takes its file to another name for good, and that name. An unrelated file
    /// may have the path since.
    pub fn departure(&mut self, edits: &[Edit], workspace: &dyn Workspace) -> Option<(usize, String)> {
        let is_for_good = |(at, edit): &(usize, &Edit)| {
            let mut successors = edits.get(at + 1).into_iter().chain(edits[at + 1..].last());
            edit.after == State::Absent
                && !successors.any(|next| are_similar(&edit.before, &next.after, workspace))
        };
        let mut removals = edits.iter().enumerate().filter(is_for_good);
        removals.find_map(|(at, edit)| Some((at, self.other_end(edit, workspace)?)))
    }

    /// The last name of a file that is gone from `path`, if it was renamed, and its edits on the way there.
    pub fn follow(
        &mut self,
        path: &str,
        after_edit: u32,
        workspace: &dyn Workspace,
        mut exists: impl FnMut(&str) -> bool,
    ) -> Option<(String, Vec<Edit>)> {
        let mut edits = workspace.edits_after(path, after_edit);
        let (mut name, mut passed) = (None, 0);
        for _ in 0..MAX_RENAMES {
            let Some((at, destination)) = self.departure(&edits[passed..], workspace) else { break };
            // The plan has put it back.
            if passed + at + 1 == edits.len() && name.as_deref().is_some_and(&mut exists) {
                break;
            }
            passed += at;
            let removal = edits.split_off(passed).remove(0);
            // The two halves are numbered in either order.
            let mut there = workspace.edits_after(&destination, after_edit);
            let arrival = there.iter().rposition(|edit| edit.id < removal.id && edit.before == State::Absent);
            let is_arrival = |at: &usize| {
                self.0.get(&there[*at].id).is_some_and(|from| *from == Some(removal.path.clone()))
            };
            let first =
                arrival.filter(is_arrival).unwrap_or(there.partition_point(|edit| edit.id < removal.id));
            edits.extend(there.drain(first..));
            name = Some(destination);
        }
        Some((name?, edits))
    }

    pub fn present_name(&mut self, edit: &Edit, workspace: &dyn Workspace) -> Option<String> {
        let exists = |path: &str| workspace.state(path) != State::Absent;
        Some(self.follow(&edit.path, edit.id, workspace, exists)?.0)
    }
}

/// What the edit's file is called now, if it has been renamed since.
pub fn renamed_to(edit: &Edit, workspace: &dyn Workspace) -> Option<String> {
    Moves::default().present_name(edit, workspace)
}

/// The versions of a file from a change to the present, and the edits that made them.
pub(super) struct Trail<'a> {
    pub steps: Vec<Step<'a>>,
    /// One for each step. A step that the plan itself drafted has none.
    edits: Vec<Option<&'a Edit>>,
}

impl<'a> Trail<'a> {
    /// `drafted` are the states that the plan has led through since, the last of which is the present one.
    pub fn new(
        later: &'a [Edit],
        drafted: impl IntoIterator<Item = &'a State>,
        drafter: Author,
        workspace: &dyn Workspace,
    ) -> Trail<'a> {
        let is_whole = |&(at, edit): &(usize, &Edit)| {
            later.get(at + 1).is_none_or(|next| !is_midway_through_save(edit, next, workspace))
        };
        let whole = later.iter().enumerate().filter(is_whole);
        let made = whole.filter_map(|(_, edit)| Some((edit.after.hash()?, Some(edit))));
        let mut versions: Vec<(&str, Option<&Edit>)> = made.collect();
        for hash in drafted.into_iter().filter_map(State::hash) {
            versions.extend(versions.last().is_none_or(|last| last.0 != hash).then_some((hash, None)));
        }
        let step = |&(hash, edit): &(&'a str, Option<&Edit>)| Step {
            hash,
            author: edit.map_or(drafter, |edit| edit.author),
        };
        Trail {
            steps: versions.iter().map(step).collect(),
            edits: versions.into_iter().map(|it| it.1).collect(),
        }
    }

    pub fn edit(&self, step: usize) -> Option<&'a Edit> {
        self.edits[step]
    }

    /// The versions from which undos or hands have brought lines back, newest first.
    pub fn witnesses(&self, path: &str, target: u32, workspace: &dyn Workspace) -> Vec<String> {
        if self.edits.iter().flatten().all(|edit| edit.author == Author::Agent) {
            return Vec::new();
        }
        let is_witness =
            |edit: &Edit| edit.id < target && edit.author != Author::Undo && edit.review.has(Status::Undone);
        let earlier = workspace.edits_after(path, 0).into_iter().rev().filter(is_witness);
        earlier.filter_map(|edit| edit.before.hash().map(str::to_owned)).take(MAX_WITNESSES).collect()
    }
}

/// The latest versions that an undo, a redo or a hand has changed, newest first.
pub(super) fn past_versions(path: &str, workspace: &dyn Workspace) -> Vec<String> {
    let edits = workspace.last_edits(path, MAX_PAST_EDITS).into_iter().rev();
    let takers = edits.filter(|edit| edit.author != Author::Agent);
    takers.filter_map(|edit| edit.before.hash().map(str::to_owned)).take(MAX_WITNESSES).collect()
}

/// An editor empties a file and then fills it. No line could be followed through a state seen in between.
pub(super) fn is_midway_through_save(edit: &Edit, next: &Edit, workspace: &dyn Workspace) -> bool {
    let read = |state: &State| workspace.read(state.hash()?);
    let is_start = || {
        next.at - edit.at <= SAVE_MS
            && read(&edit.after)
                .zip(read(&next.after))
                .is_some_and(|(part, whole)| is_cut_short(&part, &whole))
    };
    [edit, next].iter().all(|it| it.author == Author::Outside && it.after.hash().is_some())
        && (edit.after.hash() == Some(&hash_of(b"")) || is_start())
}

/// Who wrote what these edits left, once each. An undo or a redo only brings back what others wrote.
pub(super) fn culprits<'a>(edits: impl IntoIterator<Item = &'a Edit>) -> Vec<Culprit> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.id);
    let stands = |edit: &&Edit| {
        !matches!(edit.author, Author::Undo | Author::Redo) && edit.review.status != Status::Undone
    };
    if edits.iter().any(stands) {
        edits.retain(stands);
    }
    let mut named = HashSet::new();
    edits.retain(|edit| {
        named.insert((edit.author as u8, edit.turn.filter(|_| edit.author != Author::Outside)))
    });
    edits.into_iter().map(Culprit::of).collect()
}

impl Culprit {
    pub(super) fn of(edit: &Edit) -> Culprit {
        Culprit { author: edit.author, turn: edit.turn, at: edit.at }
    }
}
