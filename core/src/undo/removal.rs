//! Takes one change out of one file, and settles each conflict in the way that was asked for.

use super::later::{Trail, culprits, past_versions};
use super::markers::{has_any_marker, has_markers_of, marked};
use super::receivers::Receivers;
use super::reverse::{Reversal, reverse};
use super::ways::{Sides, Way, Ways};
use super::{MergeSides, Obstacle, ObstacleReason, Workspace};
use crate::history::{Author, Edit, State, Status};
use crate::unpick::{self, Course, Failure, Plain, Replacement, Unpicking};
use std::collections::HashSet;
use std::ops::Range;

pub(super) struct Removal<'a> {
    pub path: &'a str,
    /// The change's last edit.
    pub target: &'a Edit,
    pub before: &'a State,
    pub after: &'a State,
    pub current: &'a State,
    /// The file's edits since.
    pub later: &'a [Edit],
    /// What the plan has made of the file so far, step by step.
    pub drafted: &'a [State],
    /// The file has been given a name of someone else's choosing.
    pub is_adopted: bool,
    /// What is taken out is an undo's doing.
    pub is_redo: bool,
    pub ways: Ways<'a>,
    pub workspace: &'a dyn Workspace,
    /// The edits that the plan has taken back so far.
    pub taken: &'a HashSet<u32>,
}

pub(super) struct Removed<'a> {
    pub state: State,
    /// Later changes survive in it.
    pub merged: bool,
    pub markers: u32,
    /// Later edits whose work is gone, each with the lines of its own version that held it.
    pub overwritten: Vec<(&'a Edit, Range<u32>)>,
    pub forced: bool,
}

const EVERY_LINE: Range<u32> = 0..u32::MAX;

impl<'a> Removed<'a> {
    pub fn overwrite(&mut self, edits: Vec<(&'a Edit, Range<u32>)>) {
        self.overwritten.extend(edits);
        self.forced = true;
    }

    pub fn plain(state: State, merged: bool) -> Self {
        Removed { state, merged, markers: 0, overwritten: Vec::new(), forced: false }
    }
}

pub(super) type Result<'a> = std::result::Result<Removed<'a>, Box<Obstacle>>;

impl<'a> Removal<'a> {
    pub fn stuck(&self, reason: ObstacleReason) -> Box<Obstacle> {
        Box::new(Obstacle::new(self.path, reason))
    }

    pub fn read(&self, state: &State) -> Option<std::rc::Rc<[u8]>> {
        self.workspace.read(state.hash()?)
    }

    pub fn run(&self) -> Result<'a> {
        let undos = || {
            self.later
                .iter()
                .filter(|edit| edit.author == Author::Undo && edit.review.status != Status::Undone)
        };
        let is_marked = |state: &State| has_markers_of(self.read(state), self.target.turn);
        if self.ways.is_resolved() && undos().any(|edit| is_marked(&edit.after)) {
            return match has_any_marker(self.read(self.current)) {
                true => Err(self.stuck(ObstacleReason::Unresolved)),
                false => Ok(Removed::plain(self.current.clone(), true)),
            };
        }
        if undos().next().is_some()
            && self.later.last().is_some_and(|last| last.after == *self.current)
            && is_marked(self.current)
        {
            return Err(self.stuck(ObstacleReason::Unresolved));
        }
        match reverse(self.current, self.before, self.after) {
            Reversal::Clean { .. } if self.is_adopted => self.whole_file(self.before.clone()),
            Reversal::Clean { state, merged } => Ok(Removed::plain(state, merged)),
            Reversal::Merge { mode } => self.by_lines(mode),
            Reversal::Conflict if self.is_only_relaid() => Ok(Removed::plain(self.before.clone(), false)),
            Reversal::Conflict => self.whole_file(self.as_last_seen().unwrap_or_else(|| self.before.clone())),
            Reversal::Uncaptured => Err(self.stuck(ObstacleReason::Uncaptured)),
        }
    }

    /// Of a file that the change created.
    fn is_only_relaid(&self) -> bool {
        let hashes = self.after.hash().zip(self.current.hash());
        let holds_only =
            |hashes| unpick::holds_only(self.path, <[_; 2]>::from(hashes), self.workspace, self.workspace);
        !self.is_adopted && hashes.is_some_and(holds_only)
    }

    pub fn trail(&self) -> Trail<'a> {
        // A redo starts from a version that may be long past, so nothing is known of how the present one came.
        let drafter = if self.is_redo { Author::Outside } else { Author::Undo };
        Trail::new(self.later, self.drafted.iter().chain([self.current]), drafter, self.workspace)
    }

    pub fn unpick(&self, trail: &Trail) -> std::result::Result<Unpicking, Failure> {
        let (before, after) = self.before.hash().zip(self.after.hash()).ok_or(Failure::NotText)?;
        // No undo makes a change again, so going back to earlier lines does none of a redo's work.
        let witnesses = || trail.witnesses(&self.target.path, self.target.id, self.workspace);
        let earlier = if self.is_redo { Vec::new() } else { witnesses() };
        let receivers = Receivers::new(trail, self.workspace);
        let receiver = &|sighting: &_| receivers.of(sighting).filter(|_| !self.is_redo);
        let past = &|| past_versions(&self.target.path, self.workspace);
        let course =
            Course { path: self.path, before, after, later: &trail.steps, earlier: &earlier, past, receiver };
        unpick::unpick(&course, self.workspace, self.workspace)
    }

    /// A file that was removed since comes back with the work done in between.
    fn as_last_seen(&self) -> Option<State> {
        let State::File { mode, .. } = *self.before else { return None };
        let trail = self.trail();
        let unpicking = self.unpick(&trail).ok().filter(|_| !trail.steps.is_empty())?;
        let all: Vec<Replacement> =
            unpicking.parts.iter().map(|part| (part.lines.clone(), &*part.wanted)).collect();
        Some(State::File { hash: self.workspace.offer(&unpicking.bytes_with(&all)?), mode })
    }

    pub fn whole_file(&self, wanted: State) -> Result<'a> {
        let is_lost =
            |edit: &&Edit| self.current.is_listed() || wanted == *self.before || !edit.after.is_listed();
        let is_change = |edit: &&Edit| edit.after != *self.after || self.is_adopted;
        let later = || self.later.iter().filter(|edit| !self.taken.contains(&edit.id));
        let by = culprits(later().filter(is_change).filter(is_lost));
        let plain = |state: &State| match state {
            State::Absent => Plain::of([].into()),
            _ => self.read(state).and_then(Plain::of),
        };
        let texts = plain(self.after).zip(plain(self.current)).zip(plain(&wanted));
        let sides = texts.as_ref().map(|((written, current), wanted)| Sides {
            lines: 0..current.line_count(),
            written: written.text(),
            current: current.text(),
            wanted: wanted.text(),
            suggestion: None,
        });
        let conflict = sides.as_ref().map(|sides| sides.describe(self.target, 0, by.clone()));
        let retyped = |text: &[u8]| {
            let ((_, current), earlier) = texts.as_ref()?;
            let (model, plain) =
                if self.current.is_listed() { (self.current, current) } else { (&wanted, earlier) };
            let State::File { mode, .. } = *model else { return None };
            Some(State::File { hash: self.workspace.offer(&plain.retyped(text)?), mode })
        };
        let overwriting = |state| Removed {
            overwritten: later().filter(is_lost).map(|edit| (edit, EVERY_LINE)).collect(),
            forced: true,
            ..Removed::plain(state, false)
        };
        let removed = match self.ways.through(self.path, conflict.as_ref()) {
            Some(Way::Current) => Some(Removed::plain(self.current.clone(), true)),
            Some(Way::Wanted | Way::WithLater) => Some(overwriting(wanted.clone())),
            Some(Way::Text(text)) => retyped(&text).map(|state| Removed::plain(state, true)),
            Some(Way::Markers) => (sides.as_ref())
                .and_then(|sides| retyped(&marked(sides.current, sides.wanted, &by, self.target.turn)))
                .map(|state| Removed { markers: 1, ..Removed::plain(state, true) }),
            Some(Way::Suggestion) | None => None,
        };
        removed.ok_or_else(|| {
            let whole = || MergeSides {
                written: self.after.clone(),
                current: self.current.clone(),
                wanted: wanted.clone(),
            };
            let (sides, overlaps) = (conflict.as_ref().map(|_| whole()), conflict.into_iter().collect());
            Box::new(Obstacle {
                overlaps,
                sides,
                dependents: by.clone(),
                by,
                ..*self.stuck(ObstacleReason::Conflict)
            })
        })
    }
}
