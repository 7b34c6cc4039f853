//! One file and its history.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use turnback_core::history::{Author, Edit, State};
use turnback_core::outline::Outline;
use turnback_core::query::Syntax;
use turnback_core::undo::{self, *};
use turnback_core::unpick::Parser;
use turnback_core::versions::{Versions, hash_of};
use turnback_parsers::syntax::{Language, language_of};
use turnback_parsers::{Question, answer};

#[derive(Clone)]
pub struct File {
    path: String,
    versions: RefCell<HashMap<String, Rc<[u8]>>>,
    state: State,
    edits: Vec<Edit>,
    /// What each undo wrote and marked.
    undos: Vec<(Vec<u32>, Vec<StatusChange>)>,
    turns: u32,
    pub reads: Cell<usize>,
}

pub fn with_later() -> UndoOptions {
    UndoOptions { with_later: true, ..UndoOptions::default() }
}

pub fn force() -> UndoOptions {
    UndoOptions { force: true, ..UndoOptions::default() }
}

/// Undoes the first of the turns that wrote these versions. A refusal is shown as `merge` would write it.
pub fn undo_first(path: &str, versions: &[&str]) -> String {
    let mut file = File::with_turns(path, versions);
    file.undo(1, UndoOptions { merge: true, ..UndoOptions::default() });
    file.text()
}

#[track_caller]
pub fn assert_conflict(path: &str, versions: &[&str]) -> Conflict {
    let mut file = File::with_turns(path, versions);
    let mut outcome = file.undo(1, UndoOptions::default());
    assert_eq!(outcome.verdict, Verdict::Refused, "it gave {:?}", file.text());
    outcome.obstacles.remove(0).overlaps.remove(0)
}

impl File {
    pub fn new(path: &str, bytes: impl AsRef<[u8]>) -> File {
        let (versions, edits, undos, turns, reads) = Default::default();
        let file = File { path: path.into(), versions, state: State::Absent, edits, undos, turns, reads };
        File { state: file.state_of(bytes.as_ref()), ..file }
    }

    /// The first version is there before any turn. A later one that starts with `hand:` is the user's.
    pub fn with_turns(path: &str, versions: &[&str]) -> File {
        let mut file = File::new(path, versions[0]);
        if versions[0] == "absent" {
            file.state = State::Absent;
        }
        for text in &versions[1..] {
            match text.strip_prefix("hand:") {
                Some(text) => file.hand(text),
                None => file.turn(text),
            }
        }
        file
    }

    fn state_of(&self, bytes: &[u8]) -> State {
        State::File { hash: self.offer(bytes), mode: 0o644 }
    }

    fn write(&mut self, state: State, author: Author, turn: Option<u32>) -> u32 {
        let since = self.edits.len() as u32;
        let edit = Edit::new(
            self.path.clone(),
            std::mem::replace(&mut self.state, state.clone()),
            state,
            author,
            0.0,
        );
        self.edits.push(Edit { id: since + 1, turn, ..edit });
        since + 1
    }

    fn follow(&mut self) {
        let news = News {
            since: self.edits.len() as u32 - 1,
            paths: std::slice::from_ref(&self.path),
            waiting: &[],
            stashed_at: &|| None,
        };
        self.save(follow_disk(&news, self));
    }

    fn save(&mut self, edits: Vec<Edit>) {
        for edit in edits {
            let index = edit.id as usize - 1;
            self.edits[index] = edit;
        }
    }

    pub fn turn(&mut self, bytes: impl AsRef<[u8]>) {
        self.turns += 1;
        self.write(self.state_of(bytes.as_ref()), Author::Agent, Some(self.turns));
        self.follow();
    }

    pub fn hand(&mut self, bytes: impl AsRef<[u8]>) {
        self.write(self.state_of(bytes.as_ref()), Author::Outside, None);
        self.follow();
    }

    fn carry_out(&mut self, plan: &Plan, author: Author) -> Vec<u32> {
        plan.marks.iter().for_each(|mark| self.edits[mark.edit as usize - 1].review = mark.after.clone());
        let written: Vec<u32> =
            plan.writes.iter().map(|write| self.write(write.after.clone(), author, None)).collect();
        if !written.is_empty() {
            self.follow();
        }
        written
    }

    pub fn undo(&mut self, turn: u32, options: UndoOptions) -> Outcome {
        self.undo_all(&[turn], options)
    }

    pub fn undo_all(&mut self, turns: &[u32], options: UndoOptions) -> Outcome {
        let edits = with_cancelled(turns.iter().flat_map(|turn| self.edits_of_turn(*turn)).collect());
        let plan = undo::undo(&Target::of(Scope::Turns { turns: turns.into() }), &options, &edits, &[], self)
            .unwrap();
        if plan.outcome.verdict == Verdict::Done && !options.dry_run {
            let written = self.carry_out(&plan, Author::Undo);
            self.undos.push((written, plan.marks));
        }
        plan.outcome
    }

    /// With no turn, of the latest undo.
    pub fn redo(&mut self, turn: Option<u32>) -> Verdict {
        let has_turn = |marks: &[StatusChange]| turn.is_none() || marks.iter().any(|mark| mark.turn == turn);
        let undo = self.undos.iter().rposition(|(_, marks)| has_turn(marks));
        let (ids, marks) = undo.map(|undo| self.undos[undo].clone()).unwrap_or_default();
        let written: Vec<Edit> = ids.iter().map(|id| self.edits[*id as usize - 1].clone()).collect();
        let is_concerned = |edit: &&Edit| match turn {
            Some(_) => edit.turn == turn,
            None => marks.iter().any(|mark| mark.edit == edit.id),
        };
        let edits: Vec<Edit> = self.edits.iter().filter(is_concerned).cloned().collect();
        let undone = Undone { written: &written, marks: &marks, edits: &edits };
        let Redo { plan, lifted } = redo(&undone, (turn, &[]), &UndoOptions::default(), self);
        let (lifted, left): (Vec<_>, Vec<_>) =
            (0..).zip(marks).partition(|(place, _)| lifted.contains(place));
        if plan.outcome.verdict == Verdict::Done {
            self.save(lift_marks(edits, &lifted.into_iter().map(|it| it.1).collect::<Vec<_>>()));
            self.carry_out(&plan, Author::Redo);
            if let Some(undo) = undo {
                self.undos[undo].1 = left.into_iter().map(|it| it.1).collect();
            }
            self.undos.retain(|(_, marks)| !marks.is_empty());
        }
        plan.outcome.verdict
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.state.hash().map_or(b"absent".to_vec(), |hash| self.read(hash).unwrap().to_vec())
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    /// Each turn's, in order.
    pub fn statuses(&self) -> String {
        let name = |edit: &Edit| {
            if edit.review.hunks.is_empty() { format!("{:?}", edit.review.status) } else { "Mixed".into() }
        };
        self.edits
            .iter()
            .filter(|edit| edit.turn.is_some())
            .map(name)
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
    }
}

impl Versions for File {
    fn read(&self, hash: &str) -> Option<Rc<[u8]>> {
        self.reads.set(self.reads.get() + 1);
        self.versions.borrow().get(hash).cloned()
    }

    fn offer(&self, bytes: &[u8]) -> String {
        let hash = hash_of(bytes);
        self.versions.borrow_mut().insert(hash.clone(), bytes.into());
        hash
    }
}

fn ask<T: serde::de::DeserializeOwned>(
    question: fn(Language) -> Question,
    path: &str,
    text: &str,
) -> Option<T> {
    serde_json::from_str(&answer(&question(language_of(path)?), text)).ok()
}

impl Parser for File {
    fn check_text(&self, path: &str, text: &str) -> Syntax {
        ask(|language| Question::Syntax { language }, path, text)
            .unwrap_or(Syntax::Unchecked { reason: String::new() })
    }

    fn outline_text(&self, path: &str, text: &str) -> Option<Outline> {
        ask(|language| Question::Outline { language }, path, text)
    }
}

impl Workspace for File {
    fn state(&self, path: &str) -> State {
        if path == self.path { self.state.clone() } else { State::Absent }
    }

    fn names(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn is_intact(&self, _: &str) -> bool {
        true
    }

    fn edits_after(&self, path: &str, edit: u32) -> Vec<Edit> {
        self.edits.iter().filter(|own| own.path == path && own.id > edit).cloned().collect()
    }

    fn latest_edits(&self, edit: u32, _: u32) -> Vec<Edit> {
        self.edits_after(&self.path, edit)
    }

    fn siblings(&self, edit: &Edit) -> Vec<Edit> {
        vec![edit.clone()]
    }

    fn is_imported(&self, _: u32) -> bool {
        false
    }

    fn edits_of_turn(&self, turn: u32) -> Vec<Edit> {
        self.edits.iter().filter(|edit| edit.turn == Some(turn)).cloned().collect()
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
