//! Comparing two states of a path.

use super::{Content, Counts};
use crate::file_diff::FileDiff;
use crate::history::State;
use crate::patch::PatchSide;
use crate::rows::{RowRequest, RowWindow};
use crate::versions::Versions;
use std::rc::Rc;

/// The bytes that stand for a state in a diff: a link's are its target. Nothing if they are not known.
pub fn bytes_of(state: &State, versions: &dyn Versions) -> Option<Rc<[u8]>> {
    match state {
        State::Absent | State::Folder { .. } => Some(Rc::from([])),
        State::File { hash, .. } => versions.read(hash),
        State::Link { target } => Some(Rc::from(target.as_bytes())),
        State::Large { .. } | State::Uncaptured { .. } => None,
    }
}

pub(super) fn patch_side(path: &str, state: &State, bytes: Rc<[u8]>) -> Option<PatchSide> {
    let mode = match state {
        State::File { mode, .. } if mode & 0o100 != 0 => 0o100755,
        State::File { .. } => 0o100644,
        State::Link { .. } => 0o120000,
        _ => return None,
    };
    Some(PatchSide { path: path.to_owned(), mode, bytes })
}

pub struct Comparison {
    pub content: Content,
    /// Missing unless there are lines to show.
    pub diff: Option<FileDiff>,
}

impl Comparison {
    pub fn new(before: &State, after: &State, versions: &dyn Versions) -> Comparison {
        let without_lines = |content| Comparison { content, diff: None };
        if before.is_uncaptured() || after.is_uncaptured() {
            return without_lines(Content::Uncaptured);
        }
        if before.version().is_some() && before.version() == after.version() {
            return without_lines(Content::Unchanged);
        }
        if before.is_large() || after.is_large() {
            return without_lines(Content::Binary);
        }
        let (Some(old), Some(new)) = (bytes_of(before, versions), bytes_of(after, versions)) else {
            return without_lines(Content::Damaged);
        };
        let diff = FileDiff::for_people(old, new);
        let content = match () {
            _ if diff.is_binary() => return without_lines(Content::Binary),
            _ if [before, after].iter().any(|state| matches!(state, State::Link { .. })) => Content::Link,
            _ if diff.hunks().is_empty() => return without_lines(Content::Unchanged),
            _ if diff.only_line_endings() && !diff.changes_final_newline() => Content::LineEndings,
            _ => Content::Text,
        };
        Comparison { content, diff: Some(diff) }
    }

    pub fn counts(&self) -> Counts {
        self.diff.as_ref().map(FileDiff::counts).unwrap_or_default()
    }

    pub fn rows(&self, request: &RowRequest) -> RowWindow {
        let none = || RowWindow { total: 0, start: 0, rows: Vec::new(), hunk_rows: Vec::new() };
        self.diff.as_ref().map_or_else(none, |diff| diff.rows(request))
    }

    pub fn hunk_count(&self) -> usize {
        self.diff.as_ref().map_or(0, |diff| diff.hunks().len())
    }
}

impl std::iter::Sum for Counts {
    fn sum<I: Iterator<Item = Counts>>(counts: I) -> Counts {
        counts.fold(Counts::default(), |total, next| Counts {
            added: total.added + next.added,
            removed: total.removed + next.removed,
            approximate: total.approximate || next.approximate,
        })
    }
}
