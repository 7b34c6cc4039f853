//! The tree as it would be after the writes planned so far.

use super::{Culprit, FileWrite, ObstacleReason, Workspace};
use crate::history::{Author, Edit, State, Status};
use crate::paths;
use crate::review::compare::Comparison;
use crate::wire::{apply, wire};
use std::collections::{BTreeMap, BTreeSet};

/// The mode of a folder that has to be made although no edit recorded it.
const FOLDER_MODE: u32 = 0o755;

#[apply(wire)]
pub struct Write {
    pub path: String,
    pub before: State,
    pub after: State,
    pub ignored: bool,
    /// A move is a removal and an arrival that share this.
    pub identity: Option<f64>,
}

impl Write {
    /// Turnback writes as `Outside` only what the user typed into one of its views.
    pub fn into_edit(self, author: Author, at: f64) -> Edit {
        let edit = Edit::new(self.path, self.before, self.after, author, at);
        Edit { ignored: self.ignored, identity: self.identity, by_user: author == Author::Outside, ..edit }
    }
}

pub(super) struct Slot {
    on_disk: State,
    pub state: State,
    /// The state after each change that was taken out.
    pub steps: Vec<State>,
    pub merged: bool,
    pub forced: bool,
    pub overwritten: Vec<Culprit>,
    pub markers: u32,
    pub incidental: bool,
    pub ignored: bool,
    /// The identity of what is moved from here, or to here.
    carried: Option<f64>,
    is_source: bool,
}

pub(super) struct Draft<'a> {
    workspace: &'a dyn Workspace,
    slots: BTreeMap<String, Slot>,
    /// What is being taken back is an undo.
    pub is_redo: bool,
    /// Folders that were to go, and stay because they are not empty.
    pub staying: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(workspace: &'a dyn Workspace) -> Draft<'a> {
        Draft { workspace, slots: BTreeMap::new(), is_redo: false, staying: BTreeSet::new() }
    }

    pub fn slot(&mut self, path: &str) -> &mut Slot {
        self.slots.entry(path.to_owned()).or_insert_with(|| {
            let state = self.workspace.state(path);
            Slot {
                on_disk: state.clone(),
                state,
                steps: Vec::new(),
                merged: false,
                forced: false,
                overwritten: Vec::new(),
                markers: 0,
                incidental: false,
                ignored: false,
                carried: None,
                is_source: false,
            }
        })
    }

    /// Whatever is at the source goes as one thing, known by `state`.
    pub fn carry(&mut self, [source, destination]: [&str; 2], state: &State, identity: f64, ignored: bool) {
        let slot = self.slot(source);
        (slot.on_disk, slot.state, slot.carried, slot.ignored) =
            (state.clone(), State::Absent, Some(identity), ignored);
        slot.is_source = true;
        let slot = self.slot(destination);
        (slot.state, slot.carried, slot.ignored) = (state.clone(), Some(identity), ignored);
    }

    /// Nothing is written in a repository's own folder, nor in one that is being moved.
    fn is_out_of_bounds(&self, path: &str) -> bool {
        let is_carried = |own: &str| self.slots.get(own).is_some_and(|slot| slot.carried.is_some());
        let is_repository = paths::is_git_data(path) && self.slots[path].state.is_folder();
        is_repository || paths::is_git_data(paths::parent(path)) || paths::ancestors(path).any(is_carried)
    }

    fn changed(&self) -> impl DoubleEndedIterator<Item = (&String, &Slot)> {
        self.slots.iter().filter(|(_, slot)| slot.on_disk != slot.state)
    }

    /// Each path that is to change, with what it holds and what it will.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &State, &State)> {
        self.changed().map(|(path, slot)| (&**path, &slot.on_disk, &slot.state))
    }

    pub fn planned(&self, path: &str) -> Option<&State> {
        self.slots.get(path).map(|slot| &slot.state)
    }

    /// Makes the folders that files need, and keeps those that are not empty. Returns the paths that
    /// cannot be written as drafted.
    pub fn settle(&mut self) -> Vec<(String, ObstacleReason)> {
        let leaving =
            self.changed().filter(|(path, slot)| slot.state == State::Absent && self.is_out_of_bounds(path));
        let mut faults: Vec<_> =
            leaving.map(|(path, _)| (path.clone(), ObstacleReason::Obstructed)).collect();
        let arriving: Vec<String> = self
            .changed()
            .filter(|(_, slot)| slot.state != State::Absent)
            .map(|(path, _)| path.clone())
            .collect();
        for path in arriving {
            if self.slots[&path].state.hash().is_some_and(|hash| !self.workspace.is_intact(hash)) {
                faults.push((path, ObstacleReason::Damaged));
            } else if self.is_out_of_bounds(&path) || !self.make_folders_for(&path) {
                faults.push((path, ObstacleReason::Obstructed));
            }
        }
        self.drop_leftover_folders();

        let is_leaving = |slot: &Slot| slot.on_disk.is_folder() && !slot.state.is_folder();
        let leaving: Vec<String> =
            self.changed().rev().filter(|(_, slot)| is_leaving(slot)).map(|(path, _)| path.clone()).collect();
        for folder in leaving {
            let is_empty = self.is_empty(&folder);
            match self.slot(&folder) {
                _ if is_empty => {}
                slot if slot.state == State::Absent => {
                    slot.state = slot.on_disk.clone();
                    self.staying.insert(folder);
                }
                _ => faults.push((folder, ObstacleReason::Obstructed)),
            }
        }
        faults
    }

    fn make_folders_for(&mut self, path: &str) -> bool {
        paths::ancestors(path).all(|folder| {
            let slot = self.slot(folder);
            if slot.state == State::Absent {
                slot.state = if slot.on_disk.is_folder() {
                    slot.on_disk.clone()
                } else {
                    State::Folder { mode: FOLDER_MODE }
                };
            }
            slot.state.is_folder()
        })
    }

    /// A folder outlives the undo of the turn that made it while later files are in it; it goes with them.
    fn drop_leftover_folders(&mut self) {
        let removed = self.changed().filter(|(_, slot)| slot.state == State::Absent);
        let above: BTreeSet<String> =
            removed.flat_map(|(path, _)| paths::ancestors(path)).map(str::to_owned).collect();
        for folder in above {
            let latest = self.workspace.edits_after(&folder, 0).pop();
            // A redo must not tidy away a folder that was there before its undo.
            let latest = latest.filter(|edit| (edit.author == Author::Undo) == self.is_redo);
            let is_leftover = latest
                .is_some_and(|edit| edit.before == State::Absent && edit.review.status == Status::Undone);
            if is_leftover && self.slot(&folder).state.is_folder() {
                self.slot(&folder).state = State::Absent;
            }
        }
    }

    fn is_empty(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let mut drafted =
            self.slots.range(prefix.clone()..).take_while(|(path, _)| path.starts_with(&prefix));
        drafted.all(|(_, slot)| slot.state == State::Absent)
            && self
                .workspace
                .names(folder)
                .iter()
                .all(|name| self.slots.contains_key(&paths::join(folder, name)))
    }

    /// In an order that can be carried out, and taken back in reverse: removals from the leaves up, then
    /// the rest from the root down. A folder that replaces a file, or the reverse, takes two writes.
    pub fn writes(&self) -> Vec<Write> {
        let is_cleared = |slot: &Slot| {
            slot.on_disk != State::Absent
                && (slot.state == State::Absent
                    || slot.carried.is_some()
                    || slot.on_disk.is_folder() != slot.state.is_folder())
        };
        let write = |path: &String, slot: &Slot, before: &State, after: &State| Write {
            path: path.clone(),
            before: before.clone(),
            after: after.clone(),
            ignored: slot.ignored,
            identity: slot
                .carried
                .filter(|_| if slot.is_source { *after == State::Absent } else { *before == State::Absent }),
        };
        let removals = self.changed().rev().filter(|(_, slot)| is_cleared(slot));
        let others = self.changed().filter(|(_, slot)| slot.state != State::Absent);
        removals
            .map(|(path, slot)| write(path, slot, &slot.on_disk, &State::Absent))
            .chain(others.map(|(path, slot)| {
                write(path, slot, if is_cleared(slot) { &State::Absent } else { &slot.on_disk }, &slot.state)
            }))
            .collect()
    }

    pub fn files(&self) -> Vec<FileWrite> {
        self.changed()
            .filter(|(_, slot)| slot.on_disk.is_listed() || slot.state.is_listed())
            .map(|(path, slot)| FileWrite {
                path: path.clone(),
                before: slot.on_disk.clone(),
                after: slot.state.clone(),
                merged: slot.merged,
                forced: slot.forced,
                overwritten: slot.overwritten.clone(),
                markers: slot.markers,
                incidental: slot.incidental,
                counts: Comparison::new(&slot.on_disk, &slot.state, self.workspace).counts(),
            })
            .collect()
    }
}
