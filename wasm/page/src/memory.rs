//! One session's files and record. Turns, calls, edits and undos are numbered from 1, by their place.

use crate::decisions::Undo;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use turnback_core::history::{Author, Edit, State, Turn};
use turnback_core::outline::Outline;
use turnback_core::query::Syntax;
use turnback_core::undo::{Obstacle, Scope, Workspace, Write};
use turnback_core::unpick::Parser;
use turnback_core::versions::{Versions, hash_of};

#[derive(Default)]
pub struct Memory {
    versions: RefCell<BTreeMap<String, Rc<[u8]>>>,
    /// A folder is there for as long as a file is in it.
    files: BTreeMap<String, State>,
    pub turns: Vec<Turn>,
    /// Of each call.
    pub tools: Vec<String>,
    pub edits: Vec<Edit>,
    pub undos: Vec<Undo>,
    pub revision: u32,
}

impl Memory {
    pub fn record(&mut self, path: &str, after: State, author: Author) {
        let Some(turn) = self.turns.last() else { return drop(self.files.insert(path.to_owned(), after)) };
        let edit = Edit::new(path.to_owned(), self.state(path), after, author, turn.started_at);
        let call = (author == Author::Agent).then_some(self.tools.len() as u32);
        self.add(Edit { turn: Some(turn.turn), call, ..edit });
    }

    /// Writes it, and gives its number.
    pub fn add(&mut self, edit: Edit) -> u32 {
        match edit.after.is_listed() {
            true => self.files.insert(edit.path.clone(), edit.after.clone()),
            false => self.files.remove(&edit.path),
        };
        let id = self.edits.len() as u32 + 1;
        self.edits.push(Edit { id, ..edit });
        id
    }

    pub fn edit_mut(&mut self, id: u32) -> &mut Edit {
        &mut self.edits[id as usize - 1]
    }

    pub fn edits_where(&self, test: impl Fn(&Edit) -> bool) -> Vec<Edit> {
        self.edits.iter().filter(|edit| test(edit)).cloned().collect()
    }

    /// At least the scope's edits; the core narrows them.
    pub fn edits_in(&self, scope: &Scope) -> Vec<Edit> {
        self.edits_where(|edit| match scope {
            Scope::Turn { turn } => edit.turn == Some(*turn),
            Scope::Turns { turns } => edit.turn.is_some_and(|turn| turns.contains(&turn)),
            Scope::Since { turn, .. } => edit.turn >= Some(*turn),
            Scope::Call { key, .. } => edit.call.is_some_and(|call| key.parse() == Ok(call)),
            Scope::Change { id } => id.split(',').any(|own| own.parse() == Ok(edit.id)),
            _ => edit.turn.is_some(),
        })
    }
}

impl Versions for Memory {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.versions.borrow().get(hash).cloned()
    }

    fn offer(&self, bytes: &[u8]) -> String {
        let hash = hash_of(bytes);
        self.versions.borrow_mut().insert(hash.clone(), bytes.into());
        hash
    }
}

/// A page carries no parsers.
impl Parser for Memory {
    fn check_text(&self, _: &str, _: &str) -> Syntax {
        Syntax::Unchecked { reason: "no parser".to_owned() }
    }

    fn outline_text(&self, _: &str, _: &str) -> Option<Outline> {
        None
    }
}

impl Workspace for Memory {
    fn state(&self, path: &str) -> State {
        let folder = || (!self.names(path).is_empty()).then_some(State::Folder { mode: 0o755 });
        self.files.get(path).cloned().or_else(folder).unwrap_or(State::Absent)
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let inside = self.files.keys().filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
        let names: BTreeSet<&str> = inside.filter_map(|rest| rest.split('/').next()).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    fn is_intact(&self, _: &str) -> bool {
        true
    }

    fn edits_after(&self, path: &str, edit: u32) -> Vec<Edit> {
        self.edits_where(|later| later.path == path && later.id > edit)
    }

    fn latest_edits(&self, edit: u32, _: u32) -> Vec<Edit> {
        self.edits_where(|later| later.id > edit)
    }

    fn siblings(&self, edit: &Edit) -> Vec<Edit> {
        self.edits_where(|other| other.id == edit.id || (other.call.is_some() && other.call == edit.call))
    }

    fn is_imported(&self, _: u32) -> bool {
        false
    }

    fn edits_of_turn(&self, turn: u32) -> Vec<Edit> {
        self.edits_in(&Scope::Turn { turn })
    }

    fn exists(&self, path: &str) -> bool {
        self.state(path) != State::Absent
    }

    fn changed_unseen(&self, _: &str, _: &Edit) -> bool {
        false
    }

    fn hindrances(&self, _: &[Write]) -> Vec<Obstacle> {
        Vec::new()
    }
}
