//! What a commit holds if it takes some changes and leaves the others that share their files.

use super::compare::{Comparison, bytes_of};
use super::lines::{Lines, MAX_EDITS_BACK, writers_of};
use super::net_change::{NetChange, fold};
use super::parts::Parts;
use crate::history::{Author, Edit, State, Status};
use crate::rows::Span;
use crate::text::{self, sorted_lines};
use crate::undo::Workspace;
use crate::unpick::{Course, Fate, Step, unpick, words};
use crate::versions::Versions;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

const EXECUTABLE: u32 = 0o111;

/// A file that cannot be committed without earlier changes to it.
#[apply(wire)]
pub struct Dependency {
    pub path: String,
    /// The turns that made them. None if they were made by hand, or before the history began.
    pub turns: Vec<u32>,
}

pub trait Repository {
    /// What the last commit has there, as a checkout would write it.
    fn committed(&self, path: &str) -> State;
    /// Whether the change was made before the path's last commit, and is gone from the file.
    fn is_outdated(&self, change: &NetChange) -> bool;
    /// The path's edits before this one, newest first.
    fn edits_before(&self, path: &str, edit: u32, limit: u32) -> Vec<Edit>;
}

#[derive(Default)]
pub struct CommitPlan {
    /// The paths that differ from the last commit.
    pub files: BTreeMap<String, State>,
    /// The turns that it takes, with the paths of each.
    pub turns: BTreeMap<u32, BTreeSet<String>>,
    pub edits: Vec<u32>,
    pub dependencies: Vec<Dependency>,
}

/// Whether `state` has all that changed from `before` to `after`.
pub fn holds(state: &State, before: &State, after: &State, versions: &dyn Versions) -> bool {
    let same_kind = std::mem::discriminant(state) == std::mem::discriminant(after);
    let lines = |state| Lines::of_state(state, versions);
    match (state, after) {
        _ if !after.is_listed() => !state.is_listed(),
        _ if !same_kind || mode_with(state, before, after) != mode_of(state) => false,
        _ if state.hash().is_some() && state.hash() == after.hash() || state == after => true,
        (State::File { .. }, _) => match (lines(state), lines(before), lines(after)) {
            // A change of nothing but line ends or encoding shows in the bytes alone.
            (Some(_), Some(old), Some(new)) if old.text() == new.text() => before.hash() == after.hash(),
            (Some(own), Some(old), Some(new)) => own.holds_change(&old, &new),
            _ => false,
        },
        _ => false,
    }
}

/// As git keeps it.
fn mode_of(state: &State) -> u32 {
    if matches!(state, State::File { mode, .. } if mode & 0o100 != 0) { 0o644 | EXECUTABLE } else { 0o644 }
}

fn mode_with(state: &State, before: &State, after: &State) -> u32 {
    mode_of(if mode_of(before) == mode_of(after) && before.is_listed() { state } else { after })
}

/// A line that only the merge has made, and has the items of one on disk in another order, becomes that one.
fn with_items_as_on_disk(bytes: &[u8], [committed, on_disk, after]: [&[u8]; 3]) -> Vec<u8> {
    fn items(line: &[u8]) -> (usize, Vec<&[u8]>) {
        let mut words: Vec<&[u8]> = words(line).collect();
        words.sort_unstable();
        (line.len(), words)
    }
    let [own, committed, on_disk, after] = [bytes, committed, on_disk, after].map(text::lines);
    let written: HashSet<&[u8]> = committed.iter().chain(&on_disk).chain(&after).copied().collect();
    let own_lines: HashSet<&[u8]> = own.iter().copied().collect();
    let others = on_disk.into_iter().filter(|line| line.contains(&b',') && !own_lines.contains(line));
    let by_items: HashMap<_, _> = others.map(|line| (items(line), line)).collect();
    let as_on_disk =
        |line| by_items.get(&items(line)).copied().filter(|_| !written.contains(line)).unwrap_or(line);
    own.into_iter().flat_map(as_on_disk).copied().collect()
}

/// `base` with the change from `before` to `after`; or else the lines of `before` that the change needs and `base`
/// lacks. That is the same as taking out of `after` whatever tells `before` from `base`, so undo's rules decide.
pub fn with_change(
    path: &str,
    [base, before, after]: [&State; 3],
    workspace: &dyn Workspace,
) -> Result<State, Vec<Span>> {
    let whole = || vec![Span::from(0..Lines::of_state(before, workspace).map_or(0, |lines| lines.count()))];
    let file = |hash: &str| State::File { hash: hash.to_owned(), mode: mode_with(base, before, after) };
    match (base.hash(), before.hash(), after.hash()) {
        _ if !after.is_listed() => Ok(State::Absent),
        (own, old, Some(new)) if own == old && base.is_listed() == before.is_listed() => Ok(file(new)),
        _ if base == before || (base.hash().is_some() && base.hash() == before.hash()) => Ok(after.clone()),
        (Some(own), Some(old), Some(new)) if old == new => Ok(file(own)),
        (Some(own), Some(old), Some(new)) => {
            let on_disk = workspace.state(path);
            let attempt = |author, earlier: &[String]| {
                let course = Course {
                    path,
                    before: own,
                    after: old,
                    later: &[Step { hash: new, author }],
                    earlier,
                    past: &Vec::new,
                    receiver: &|_| None,
                };
                let unpicking = unpick(&course, workspace, workspace).map_err(|_| whole())?;
                let with_fate = |fate| unpicking.parts.iter().filter(move |part| part.fate == fate);
                let needed: Vec<Span> = with_fate(Fate::Conflict).map(|part| part.origin.after).collect();
                let clear: Vec<_> =
                    with_fate(Fate::Clear).map(|part| (part.lines.clone(), &*part.wanted)).collect();
                if needed.is_empty() { unpicking.bytes_with(&clear).ok_or_else(whole) } else { Err(needed) }
            };
            let bytes = attempt(Author::Agent, &[])?;
            // Lines that both put in one gap get the order that they have on disk, as an undo's do by a witness.
            let ordered = attempt(Author::Undo, on_disk.hash().map(str::to_owned).as_slice()).ok();
            let ordered = ordered.filter(|ordered| sorted_lines(ordered) == sorted_lines(&bytes));
            let [committed, on_disk] = [base, &on_disk].map(|it| bytes_of(it, workspace).unwrap_or_default());
            let bytes = with_items_as_on_disk(
                &ordered.unwrap_or(bytes),
                [&committed, &on_disk, &bytes_of(after, workspace).unwrap_or_default()],
            );
            Ok(file(&workspace.offer(&bytes)))
        }
        _ => Err(whole()),
    }
}

/// Takes the parts of `edits` that are not undone or, with `only_kept`, that are kept.
pub fn plan(
    edits: &[Edit],
    only_kept: bool,
    repository: &dyn Repository,
    workspace: &dyn Workspace,
) -> CommitPlan {
    let versions: &dyn Versions = workspace;
    let is_new =
        |edit: &&Edit| !holds(&repository.committed(&edit.path), &edit.before, &edit.after, versions);
    let mut nets = fold(edits.iter().filter(is_new), versions);
    nets.retain(|net| net.is_listed() && !(only_kept && repository.is_outdated(net)));
    nets.sort_by_key(|net| net.last().id);
    let mut plan = CommitPlan::default();
    for net in &nets {
        let comparison = Comparison::new(&net.before, &net.after, versions);
        let parts = Parts::new(net, (!net.last().review.hunks.is_empty()).then_some(&comparison));
        let taken =
            |status: &Status| if only_kept && *status != Status::Kept { Status::Undone } else { *status };
        let statuses: Vec<Status> = parts.statuses.iter().map(taken).collect();
        if statuses.iter().all(|status| *status == Status::Undone) {
            continue;
        }
        let (source, (path, after)) = (net.from.unwrap_or(net.path), parts.outcome(&statuses, versions));
        let base = plan.files.get(source).cloned().unwrap_or_else(|| repository.committed(source));
        match with_change(path, [&base, &net.before, &after], workspace) {
            Ok(state) => {
                plan.files.extend([(source.to_owned(), State::Absent), (path.to_owned(), state)]);
                plan.edits.extend(net.edits.iter().map(|edit| edit.id));
                for turn in net.edits.iter().filter_map(|edit| edit.turn) {
                    plan.turns.entry(turn).or_default().insert(path.to_owned());
                }
            }
            Err(needed) => {
                let turns = turns_behind(net, &needed, &base, repository, versions);
                plan.dependencies.push(Dependency { path: path.to_owned(), turns });
            }
        }
    }
    plan.files.retain(|path, state| *state != repository.committed(path));
    plan
}

/// The turns that wrote the `needed` lines, and are not in `base`.
fn turns_behind(
    net: &NetChange,
    needed: &[Span],
    base: &State,
    repository: &dyn Repository,
    versions: &dyn Versions,
) -> Vec<u32> {
    let mut earlier = repository.edits_before(net.from.unwrap_or(net.path), net.last().id, MAX_EDITS_BACK);
    earlier.retain(|edit| net.edits.iter().all(|own| own.id != edit.id));
    // Whatever came before the version that was committed is in it.
    earlier.truncate(earlier.iter().position(|edit| edit.after.hash() == base.hash()).unwrap_or(usize::MAX));
    let writers = |lines: &Span| match Lines::of_state(&net.before, versions).filter(|text| text.count() > 0)
    {
        Some(text) => writers_of(text, *lines, &earlier, versions).collect(),
        None => Vec::from_iter(&earlier),
    };
    let is_missing = |edit: &&Edit| {
        matches!(edit.author, Author::Agent | Author::Uncertain)
            && edit.review.status != Status::Undone
            && !holds(base, &edit.before, &edit.after, versions)
    };
    let turns: BTreeSet<u32> =
        needed.iter().flat_map(writers).filter(is_missing).filter_map(|edit| edit.turn).collect();
    turns.into_iter().collect()
}
