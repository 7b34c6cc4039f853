//! The changes in a scope, and their lines.

use super::Review;
use crate::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::BTreeSet;
use std::rc::Rc;
use turnback_core::history::{Author, Edit, State};
use turnback_core::review::compare::bytes_of;
use turnback_core::review::{
    Change, ChangeSet, Content, Sides, change_set, patch_of, pending_part, sides_of,
};
use turnback_core::rows::{RowRequest, RowWindow};
use turnback_core::undo::{Scope, Target};
use turnback_core::wire::{apply, wire};
use turnback_core::{paths, text};

#[apply(wire)]
pub struct ChangesRequest {
    pub scope: Scope,
    /// Only the changes to this file or folder.
    pub path: Option<String>,
    /// In place of `path`: only about so many files, from the top of the tree. The others are not diffed.
    pub first: Option<u32>,
}

/// Two states of one file: a change by its id, or any pair, such as a `FileWrite` or a `FileVersion`.
#[apply(wire)]
#[serde(untagged)]
pub enum Pair {
    Change { change: String },
    States { before: State, after: State },
}

#[apply(wire)]
pub struct RowsRequest {
    pub pair: Pair,
    #[serde(flatten)]
    pub rows: RowRequest,
}

#[apply(wire)]
#[derive(Copy)]
pub enum Side {
    Before,
    After,
}

#[apply(wire)]
#[derive(Copy)]
pub enum Encoding {
    /// Decoded for display.
    Text,
    /// The exact bytes.
    Base64,
}

#[apply(wire)]
pub struct ContentRequest {
    pub pair: Pair,
    pub side: Side,
    #[serde(rename = "as")]
    pub encoding: Encoding,
    /// Only the first so many bytes.
    pub limit: Option<u32>,
}

impl Side {
    pub fn of(self, sides: &Sides) -> &State {
        if self == Side::Before { &sides.before } else { &sides.after }
    }
}

impl ContentRequest {
    /// From the bytes of its side, if they are there.
    pub fn answer(&self, bytes: Option<Rc<[u8]>>) -> Result<String> {
        let bytes = bytes.ok_or_else(|| Error::bad_request("That version is not in the history."))?;
        let bytes = &bytes[..self.limit.map_or(bytes.len(), |limit| bytes.len().min(limit as usize))];
        Ok(match self.encoding {
            Encoding::Text => text::decode(bytes),
            Encoding::Base64 => BASE64_STANDARD.encode(bytes),
        })
    }
}

/// The first files that a tree of these edits lists. Nothing if that is all of them.
fn leading_paths(edits: &[Edit], count: usize) -> Option<Vec<String>> {
    let files = edits.iter().filter(|edit| !edit.before.is_folder() && !edit.after.is_folder());
    let in_order: BTreeSet<(String, &String)> =
        files.map(|edit| (paths::tree_order(&edit.path), &edit.path)).collect();
    (in_order.len() > count).then(|| in_order.into_iter().take(count).map(|(_, path)| path.clone()).collect())
}

impl Review {
    pub fn changes(&self, ChangesRequest { scope, path, first }: &ChangesRequest) -> Result<Rc<ChangeSet>> {
        self.refresh();
        let store = &self.context.store;
        store.reading(|| {
            let edits = store.edits_in(scope)?;
            let leading =
                first.filter(|_| path.is_none()).and_then(|first| leading_paths(&edits, first as usize));
            let partial = leading.is_some();
            let paths = leading.or_else(|| Some(vec![path.clone()?]));
            let key = store
                .versions
                .hash_of(&serde_json::to_vec(&(scope, &paths, partial, &edits)).unwrap_or_default());
            if let Some(known) = self.sets.borrow_mut().get(&key) {
                return Ok(known);
            }
            let set = change_set(
                scope,
                paths.as_deref(),
                &edits,
                &store.versions,
                &mut self.comparisons.borrow_mut(),
            );
            let set = Rc::new(ChangeSet { partial, ..set });
            // A damaged version can come back without any change to its edits.
            if set.changes.iter().all(|change| change.content != Content::Damaged) {
                let size = set
                    .changes
                    .iter()
                    .map(|change| size_of::<Change>() * 2 + size_of_val(&*change.hunks))
                    .sum();
                self.sets.borrow_mut().put(key, set.clone(), size);
            }
            Ok(set)
        })
    }

    /// What the diff of a target shows. As with undo, what others changed comes only by name.
    pub fn changes_of(&self, target: &Target) -> Result<Vec<Change>> {
        let (store, scope) = (&self.context.store, &target.scope);
        let named: Vec<String> = target.named_paths().map(String::from).collect();
        let paths = Some(&*named).filter(|named| !named.is_empty());
        self.refresh();
        let ChangeSet { mut changes, .. } = store.reading(|| {
            Ok(change_set(
                scope,
                paths,
                &store.edits_in(scope)?,
                &store.versions,
                &mut self.comparisons.borrow_mut(),
            ))
        })?;
        let is_within =
            |change: &Change, path: &String| change.paths().any(|own| paths::is_within(own, path));
        let is_own = |change: &Change| change.author != Author::Outside;
        let mut only_outside = Vec::new();
        for path in &named {
            let there: Vec<&Change> = changes.iter().filter(|change| is_within(change, path)).collect();
            if there.is_empty() {
                let path = if path.is_empty() { "." } else { path };
                return Err(Error::bad_request(format!("No change to {path} is recorded there.")));
            }
            only_outside.extend((!there.into_iter().any(is_own)).then_some(path));
        }
        let is_one_edit = matches!(scope, Scope::Edit { .. });
        changes.retain(|change| {
            is_one_edit || is_own(change) || only_outside.iter().any(|path| is_within(change, path))
        });
        Ok(changes)
    }

    fn sides(&self, pair: &Pair) -> Result<Sides> {
        let store = &self.context.store;
        match pair.clone() {
            Pair::States { before, after } => Ok(Sides { before, after }),
            Pair::Change { change } => {
                sides_of(&store.edits_in(&Scope::Change { id: change })?, &store.versions)
                    .ok_or_else(|| Error::bad_request("That change is no longer in the history."))
            }
        }
    }

    /// A window of a diff.
    pub fn rows(&self, RowsRequest { pair, rows }: &RowsRequest) -> Result<RowWindow> {
        let store = &self.context.store;
        store.reading(|| {
            let Sides { before, after } = self.sides(pair)?;
            Ok(self.comparisons.borrow_mut().between(&before, &after, &store.versions).rows(rows))
        })
    }

    /// The bytes that stand for a state in a diff. Nothing if they are not in the history.
    pub fn bytes(&self, state: &State) -> Result<Option<Rc<[u8]>>> {
        self.context.store.reading(|| Ok(bytes_of(state, &self.context.store.versions)))
    }

    /// One side of a diff.
    pub fn content(&self, request: &ContentRequest) -> Result<String> {
        let sides = self.context.store.reading(|| self.sides(&request.pair))?;
        request.answer(self.bytes(request.side.of(&sides))?)
    }

    /// The change as git prints it. Nothing if a side is not in the store or is an excerpt.
    pub fn patch(&self, change: &Change) -> Result<Option<Vec<u8>>> {
        self.context.store.reading(|| Ok(patch_of(change, &self.context.store.versions)))
    }

    /// Gives `work` the changes without their hunks that are kept or undone.
    pub fn with_pending_parts<T>(&self, changes: &[Change], work: impl FnOnce(&[Change]) -> T) -> Result<T> {
        let store = &self.context.store;
        store.versions.holding(|| {
            let part = |change| pending_part(change, &store.versions);
            let parts: Vec<Change> = store.reading(|| Ok(changes.iter().map(part).collect()))?;
            Ok(work(&parts))
        })
    }
}
