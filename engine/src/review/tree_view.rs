//! The workspace as a plan sees it. It only reads, and notes where the record is behind the disk.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::disk::{ExactNames, Found};
use crate::snapshot::inspect::{Inspection, inspect_plainly};
use foldhash::HashMap;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use turnback_core::history::{Edit, State, UncapturedReason};
use turnback_core::outline::Outline;
use turnback_core::paths;
use turnback_core::query::Syntax;
use turnback_core::record::capture::MAX_WHOLE_BYTES;
use turnback_core::record::visibility::Kind;
use turnback_core::undo::{Obstacle, Workspace, Write};
use turnback_core::unpick::Parser;
use turnback_core::versions::Versions;

const UNREADABLE: State = State::Uncaptured { reason: UncapturedReason::Unreadable };

/// Use it inside `Store::reading` or a transaction, which fails if one of its lookups did.
pub struct TreeView<'a> {
    context: &'a WorkspaceContext,
    names: ExactNames,
    states: RefCell<HashMap<String, State>>,
    unrecorded: RefCell<BTreeSet<String>>,
    has_lost_file: Cell<bool>,
}

impl<'a> TreeView<'a> {
    pub fn new(context: &'a WorkspaceContext) -> TreeView<'a> {
        context.ignore.expire();
        let (names, states, unrecorded, has_lost_file) = Default::default();
        TreeView { context, names, states, unrecorded, has_lost_file }
    }

    /// Of the paths asked about, those whose state the record does not hold.
    pub fn unrecorded(&self) -> BTreeSet<String> {
        self.unrecorded.borrow().clone()
    }

    /// A file in view is gone. It may have been renamed, and only a snapshot of the whole tree shows where to.
    pub fn has_lost_file(&self) -> bool {
        self.has_lost_file.get()
    }

    /// `above` is the state of its folder, if it has one.
    fn read_state(&self, path: &str, above: Option<&State>) -> Result<State> {
        let WorkspaceContext { disk, ignore, store, .. } = self.context;
        let found = match above {
            None | Some(State::Folder { .. }) => self.names.find(disk, path)?,
            Some(&UNREADABLE) => Found::Unknown,
            Some(_) => Found::Nothing,
        };
        let known = store.tree.get(path)?;
        let is_covered =
            || Ok::<_, crate::Error>(!paths::is_outside(path) && store.tree.is_listed(paths::parent(path))?);
        let recorded = known.as_ref().map_or(&State::Absent, |known| &known.state);
        let is_intact = || recorded.hash().map_or(Ok(true), |hash| store.versions.is_intact(hash));
        let state = match found {
            Found::Unknown => return Ok(UNREADABLE),
            Found::Nothing => State::Absent,
            Found::Something(stat) if stat.is_folder() => State::Folder { mode: stat.permissions() },
            Found::Something(_) if (known.is_none() || !is_covered()?) && ignore.is_off_limits(path) => {
                return Ok(State::Uncaptured { reason: UncapturedReason::Special });
            }
            Found::Something(stat) => {
                let is_as_recorded = known.as_ref().is_some_and(|known| known.stamp == Stamp::of(&stat));
                if is_as_recorded
                    && (stat.size > MAX_WHOLE_BYTES || (!recorded.is_uncaptured() && is_intact()?))
                {
                    return Ok(recorded.clone());
                }
                if ignore.visibility(path, false).kind == Kind::Hidden {
                    return Ok(State::Uncaptured { reason: UncapturedReason::Special });
                }
                let Inspection { entry, bytes } = inspect_plainly(disk, path, &stat)?;
                if let Some(bytes) = bytes
                    && (entry.state != *recorded || !is_intact()?)
                {
                    store.versions.offer(&bytes);
                    self.unrecorded.borrow_mut().insert(path.to_owned());
                }
                entry.state
            }
        };
        // A folder that is not entered is never recorded as one.
        if *recorded != state && !(state.is_folder() && (recorded.is_uncaptured() || !is_covered()?)) {
            self.unrecorded.borrow_mut().insert(path.to_owned());
            if state == State::Absent && recorded.is_listed() && is_covered()? {
                self.has_lost_file.set(true);
            }
        }
        Ok(state)
    }

    fn lookup<T: Default>(&self, result: Result<T>) -> T {
        self.context.store.defer(result).unwrap_or_default()
    }
}

impl Versions for TreeView<'_> {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.context.store.versions.read(hash)
    }

    fn offer(&self, bytes: &[u8]) -> String {
        self.context.store.versions.offer(bytes)
    }
}

impl Parser for TreeView<'_> {
    fn check_text(&self, path: &str, text: &str) -> Syntax {
        self.context.check_text(path, text)
    }

    fn outline_text(&self, path: &str, text: &str) -> Option<Outline> {
        self.context.outline_text(path, text)
    }
}

impl Workspace for TreeView<'_> {
    fn state(&self, path: &str) -> State {
        let lineage = || [path].into_iter().chain(paths::ancestors(path));
        let unread: Vec<&str> =
            lineage().take_while(|own| !self.states.borrow().contains_key(*own)).collect();
        let mut state = lineage().nth(unread.len()).map(|known| self.states.borrow()[known].clone());
        for own in unread.into_iter().rev() {
            let read = self.context.store.defer(self.read_state(own, state.as_ref())).unwrap_or(UNREADABLE);
            self.states.borrow_mut().insert(own.to_owned(), read.clone());
            state = Some(read);
        }
        state.unwrap_or(UNREADABLE)
    }

    fn identity(&self, path: &str) -> Option<f64> {
        let stat = (self.state(path) != State::Absent).then(|| self.context.disk.stat(path))??;
        Some(Stamp::identity(&stat).0 as f64)
    }

    fn names(&self, folder: &str) -> Vec<String> {
        // A folder that cannot be listed is not known to be empty.
        self.lookup(self.context.disk.names(folder)).unwrap_or_else(|| vec!["?".to_owned()])
    }

    fn is_intact(&self, hash: &str) -> bool {
        self.read(hash).is_some()
    }

    fn edits_after(&self, path: &str, edit: u32) -> Vec<Edit> {
        self.lookup(self.context.store.edits_after(path, edit))
    }

    fn edits_before(&self, path: &str, edit: u32, limit: u32) -> Vec<Edit> {
        self.lookup(self.context.store.edits_before(path, edit, limit))
    }

    fn has_gone_back(&self, edit: &Edit) -> bool {
        edit.after
            .hash()
            .is_none_or(|hash| self.lookup(self.context.store.had_held(&edit.path, hash, edit.id)))
    }

    fn latest_edits(&self, edit: u32, limit: u32) -> Vec<Edit> {
        self.lookup(self.context.store.latest_edits(edit, limit))
    }

    fn siblings(&self, edit: &Edit) -> Vec<Edit> {
        self.lookup(self.context.store.edits_found_with(edit.id))
    }

    fn edits_of_turn(&self, turn: u32) -> Vec<Edit> {
        self.lookup(self.context.store.edits_of_turn(turn))
    }

    fn sources_of(&self, call: u32) -> Vec<String> {
        let mentions = self.lookup(self.context.store.call(call)).and_then(|call| call.mentions);
        mentions.unwrap_or_default().sources
    }

    fn losses_since(&self, call: u32) -> Vec<Edit> {
        self.lookup(self.context.store.losses_since(call))
    }

    fn exists(&self, path: &str) -> bool {
        self.context.disk.stat(path).is_some()
    }

    fn changed_unseen(&self, path: &str, since: &Edit) -> bool {
        let WorkspaceContext { disk, ignore, store, .. } = self.context;
        let turn = since.turn.and_then(|turn| self.lookup(store.turn(turn)));
        let recorded = self.lookup(store.edits_before(path, u32::MAX, 1)).pop().map_or(0.0, |edit| edit.at);
        let known_until = recorded.max(turn.map_or(since.at, |turn| turn.started_at)) + 1.0;
        ignore.ignores_file(path) && disk.stat(path).is_some_and(|stat| stat.modified_at > known_until)
    }

    fn hindrances(&self, writes: &[Write]) -> Vec<Obstacle> {
        super::hindrances::hindrances(&self.context.disk, writes)
    }

    fn is_imported(&self, turn: u32) -> bool {
        self.lookup(self.context.store.turn(turn)).is_some_and(|turn| turn.source.is_some())
    }
}
