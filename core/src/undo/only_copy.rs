//! Undoing one end of a move, as after `mv a b` over an existing `b`, would remove the only copy of what moved.

use super::made_from::MadeFrom;
use super::{Obstacle, ObstacleReason, StatusChange, Workspace, Write};
use crate::history::{Author, Edit, State, Status};
use crate::text;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Shorter lines, such as a closing brace, are everywhere.
const MIN_LINE_BYTES: usize = 4;
/// So many lines were moved, even if they are a small part of their file.
const MANY_LINES: usize = 10;
/// Past so many files, only a whole one is known to have moved.
const MAX_COMPARED: usize = 200;

/// What one path held before and after a run of edits that the plan leaves in place.
pub(super) struct Origin {
    pub path: String,
    pub before: State,
    pub after: State,
    /// No later one is of the same path.
    is_last: bool,
    /// That of its last edit.
    pub call: Option<u32>,
}

/// The writes that would do so. Each obstacle's `detail` is where the contents came from.
pub(super) fn find(
    writes: &[Write],
    marks: &[StatusChange],
    taken: &[Edit],
    workspace: &dyn Workspace,
) -> Vec<Obstacle> {
    let origins = origins_left(marks, taken, workspace);
    let planned: HashMap<&str, &State> = writes.iter().map(|write| (&*write.path, &write.after)).collect();
    let staying =
        origins.iter().filter(|it| it.is_last && !planned.contains_key(&*it.path)).map(|it| &it.after);
    let kept: Vec<&State> = planned.values().copied().chain(staying).collect();
    let kept_hashes: HashSet<&str> = kept.iter().filter_map(|state| state.hash()).collect();
    let by_hash: HashMap<&str, &String> =
        origins.iter().filter_map(|it| Some((it.before.hash()?, &it.path))).collect();

    let lines = |state: &State| lines_of(state, workspace);
    let compares = !origins.is_empty() && origins.len() + writes.len() <= MAX_COMPARED;
    let kept_lines: HashSet<u64> = kept.iter().filter(|_| compares).flat_map(|state| lines(state)).collect();
    let gone = origins.iter().filter(|_| compares).map(|origin| {
        let all = lines(&origin.before);
        (&origin.path, all.len(), &all - &kept_lines)
    });
    let gone: Vec<_> = gone.filter(|(.., gone)| !gone.is_empty()).collect();

    let source_of = |write: &Write| {
        let hash = write.before.hash().filter(|hash| !kept_hashes.contains(hash))?;
        let is_whole = || workspace.read(hash).is_some_and(|bytes| !bytes.is_empty());
        let whole = by_hash.get(hash).copied().filter(|_| is_whole()).map(|path| (path, None));
        let held = if gone.is_empty() { HashSet::new() } else { lines(&write.before) };
        let parts = gone.iter().map(|(path, total, gone)| (*path, Some((*total, &held & gone))));
        // The source may have got them back by other means since.
        let is_last_copy = |(path, part): &(&String, Option<(usize, HashSet<u64>)>)| {
            let now =
                || planned.get(path.as_str()).map_or_else(|| workspace.state(path), |&state| state.clone());
            let is_much = |count: usize, total: usize| count >= MANY_LINES || count * 2 > total;
            **path != write.path
                && match part {
                    None => {
                        now().hash() != Some(hash)
                            && (lines(&write.before).is_empty()
                                || !lines(&write.before).is_subset(&lines(&now())))
                    }
                    Some((total, moved)) => {
                        is_much(moved.len(), *total) && is_much((moved - &lines(&now())).len(), *total)
                    }
                }
        };
        whole.into_iter().chain(parts).find(is_last_copy).map(|(path, _)| path.clone())
    };
    let made_from = MadeFrom::new(&origins, taken, &planned, &kept_hashes, workspace);
    let obstacle = |write: &Write| {
        Some(Obstacle {
            detail: Some(source_of(write).or_else(|| made_from.lost_source_of(write))?),
            ..Obstacle::new(&write.path, ObstacleReason::OnlyCopy)
        })
    };
    writes.iter().filter_map(obstacle).collect()
}

/// The files of the same turns, or of the same undo, whose changes stay.
fn origins_left(marks: &[StatusChange], taken: &[Edit], workspace: &dyn Workspace) -> Vec<Origin> {
    let undone: HashSet<u32> =
        marks.iter().filter(|mark| mark.after.status == Status::Undone).map(|mark| mark.edit).collect();
    let turns: BTreeSet<u32> = taken.iter().filter_map(|edit| edit.turn).collect();
    let mut edits: Vec<Edit> = turns.into_iter().flat_map(|turn| workspace.edits_of_turn(turn)).collect();
    edits.extend(
        taken
            .iter()
            .find(|edit| edit.author == Author::Undo)
            .into_iter()
            .flat_map(|edit| workspace.siblings(edit)),
    );
    edits.retain(|edit| !undone.contains(&edit.id) && edit.review.status != Status::Undone);
    edits.sort_by(|one, other| (&one.path, one.id).cmp(&(&other.path, other.id)));
    // What the turn itself made, and then moved, is the turn's to take back.
    let mut runs = edits.chunk_by(|one, next| one.path == next.path && one.after == next.before).peekable();
    let mut origins = Vec::new();
    while let Some(run) = runs.next() {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let is_last = runs.peek().is_none_or(|next| next[0].path != first.path);
        origins.push(Origin {
            path: first.path.clone(),
            before: first.before.clone(),
            after: last.after.clone(),
            is_last,
            call: last.call,
        });
    }
    origins
}

pub(super) fn lines_of(state: &State, workspace: &dyn Workspace) -> HashSet<u64> {
    let Some(bytes) =
        state.hash().and_then(|hash| workspace.read(hash)).filter(|bytes| !text::is_binary(bytes))
    else {
        return HashSet::new();
    };
    let digest = |line: &[u8]| {
        let mut hasher = DefaultHasher::new();
        line.hash(&mut hasher);
        hasher.finish()
    };
    text::lines(&bytes)
        .into_iter()
        .map(<[u8]>::trim_ascii)
        .filter(|line| line.len() >= MIN_LINE_BYTES)
        .map(digest)
        .collect()
}
