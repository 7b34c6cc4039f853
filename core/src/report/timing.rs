//! Whose change it was, going by when it happened.

use super::{Circumstances, TurnReport, Unwatched};
use crate::history::{Author, Call, Doubt, Edit, EditOrigin, WriteScope};
use crate::record::attribute::{LONG_COMMAND_MS, names, under};
use crate::record::reflog::branch_moved;
use std::collections::HashMap;

/// A host dates a call when it hears of it, which can be after the call has begun to write.
const LAG_MS: f64 = 250.0;
/// Hosts count whole milliseconds, and file systems do not.
pub(super) const ROUNDING_MS: f64 = 1.0;

pub(super) fn had_begun(call: &Call, at: f64) -> bool {
    at >= call.started_at - LAG_MS
}

pub(super) fn spans(call: &Call, at: f64) -> bool {
    had_begun(call, at) && at <= call.ended_at.unwrap_or(f64::MAX) + ROUNDING_MS
}

/// A subagent counts too: its own calls are not reported.
fn could_write_unnamed(call: &Call, at: f64) -> bool {
    call.reach != WriteScope::Named && spans(call, at)
}

pub(super) struct Timing<'a> {
    pub report: &'a TurnReport,
    pub known: &'a Circumstances,
    pub unwatched: &'a HashMap<&'a str, &'a Unwatched>,
    pub calls: &'a [Call],
    pub incomplete: bool,
}

impl Timing<'_> {
    /// No look confirmed its `before` within the turn, so it may hide a hand edit made before the turn.
    pub fn is_stale(&self, edit: &Edit) -> bool {
        self.known.opening.as_ref().is_none_or(|opening| edit.id < opening.first_edit)
            || self.unwatched.get(edit.path.as_str()).is_some_and(|file| file.out_of_view)
    }

    pub fn judge(&self, edit: Edit) -> Vec<Edit> {
        let file_tool = self.calls.iter().rfind(|call| spans(call, edit.at) && names(call, &edit));
        match file_tool {
            Some(call) => vec![under(call, self.is_stale(&edit).then_some(Doubt::Unannounced), edit)],
            None => self.by_command(edit, |_| true),
        }
    }

    /// For what remains of an edit once the file tools' steps are taken out of it.
    pub fn judge_rest(&self, edit: Edit) -> Vec<Edit> {
        let is_command = |call: &Call| call.reach == WriteScope::Anywhere && call.paths.is_empty();
        let could_be_agents =
            self.incomplete || self.calls.iter().any(|call| is_command(call) && had_begun(call, edit.at));
        if self.is_stale(&edit) && !could_be_agents && edit.author == Author::Outside {
            return vec![Edit { turn: None, ..edit }];
        }
        self.by_command(edit, is_command)
    }

    fn by_command(&self, edit: Edit, counts: impl Fn(&Call) -> bool) -> Vec<Edit> {
        let was_running = |call: &&Call| call.reach == WriteScope::Anywhere && spans(call, edit.at);
        let Some(call) = self.calls.iter().filter(|call| counts(call)).rfind(was_running) else {
            return vec![self.unexplained(edit)];
        };
        let doubt = match () {
            _ if self.is_stale(&edit) => Some(Doubt::Unannounced),
            _ if self.has_branch_moved() => Some(Doubt::BranchMoved),
            _ => self.is_contested(edit.at, None).then_some(Doubt::Overlap),
        };
        let incidental = call.ended_at.unwrap_or_default() - call.started_at > LONG_COMMAND_MS;
        let claimed = Edit { incidental, ..under(call, doubt, edit.clone()) };
        match edit.doubt {
            None | Some(Doubt::Unexplained) => vec![claimed],
            // A command of another turn has as good a claim.
            Some(_) => vec![
                edit,
                Edit { id: 0, origin: EditOrigin::Echo, ..under(call, Some(Doubt::Overlap), claimed) },
            ],
        }
    }

    fn unexplained(&self, edit: Edit) -> Edit {
        let is_cleared = || {
            !self.incomplete
                && !self.calls.iter().any(|call| could_write_unnamed(call, edit.at))
                && !self.is_contested(edit.at, edit.turn)
        };
        match edit.doubt {
            // It was in doubt because this turn had not been reported yet.
            Some(Doubt::Overlap) if is_cleared() => Edit { author: Author::Agent, doubt: None, ..edit },
            Some(_) => edit,
            None if edit.at > self.report.ended_at + ROUNDING_MS => edit,
            None => Edit {
                turn: Some(self.known.next_turn),
                call: None,
                author: Author::Uncertain,
                doubt: Some(Doubt::Unexplained),
                ..edit
            },
        }
    }

    /// Whether a turn other than this one and `except` may have written something then.
    fn is_contested(&self, at: f64, except: Option<u32>) -> bool {
        let mut others = self.known.other_calls.iter().filter(|call| Some(call.turn) != except);
        self.known.rivals.iter().any(|began| *began <= at) || others.any(|call| could_write_unnamed(call, at))
    }

    fn has_branch_moved(&self) -> bool {
        let start = self.known.opening.as_ref().and_then(|opening| opening.head.as_ref());
        start
            .zip(self.known.head.as_ref())
            .is_some_and(|(start, now)| branch_moved(start, now, &self.known.reflog))
    }
}
