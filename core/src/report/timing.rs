//! Whose change it was, going by when it happened.

use super::{Circumstances, TurnReport, Unwatched};
use crate::history::{Author, Call, Doubt, Edit, WriteScope};
use crate::record::doubt::{by_call, echo, names, of_command, under};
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

    /// Why a file tool's claim to a whole edit may be too wide, where its record does not show what it found.
    pub fn doubt_of_overwrite(&self, edit: &Edit) -> Option<Doubt> {
        let may_hide_another = edit.before.is_listed()
            && (self.has_rival(edit.at)
                || self.known.other_calls.iter().any(|call| self.wrote_unseen(call, edit)));
        of_command(self.is_stale(edit), false).or(may_hide_another.then_some(Doubt::Overlap))
    }

    /// Whether another turn's file tool had begun on this file, and no earlier edit shows its write.
    fn wrote_unseen(&self, call: &Call, edit: &Edit) -> bool {
        // Half-written states that were joined into this edit lend it their number.
        let is_earlier = |it: &&Edit| it.path == edit.path && it.at < edit.at && it.id < edit.id;
        names(call, edit)
            && call.started_at <= edit.at
            && !self.known.edits.iter().filter(is_earlier).any(|it| had_begun(call, it.at))
    }

    /// `spent` are the file tools that wrote this file later, so that this edit is not theirs.
    pub fn judge(&self, edit: Edit, spent: &[u32]) -> Vec<Edit> {
        let made_it = |call: &&Call| spans(call, edit.at) && names(call, &edit) && !spent.contains(&call.id);
        match self.calls.iter().rfind(made_it) {
            Some(call) => vec![under(call, self.doubt_of_overwrite(&edit), edit)],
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
        let doubt = of_command(self.is_stale(&edit), self.has_branch_moved())
            .or_else(|| self.is_contested(&edit, None).then_some(Doubt::Overlap));
        let claimed = by_call(call, call.started_at, doubt, edit.clone());
        match edit.doubt {
            None | Some(Doubt::Unexplained) => vec![claimed],
            // A command of another turn has as good a claim.
            Some(_) => vec![edit, echo(call, &claimed)],
        }
    }

    fn has_rival(&self, at: f64) -> bool {
        self.known.rivals.iter().any(|began| *began <= at)
    }

    fn unexplained(&self, edit: Edit) -> Edit {
        let is_cleared = || {
            !self.incomplete
                && !self.calls.iter().any(|call| could_write_unnamed(call, edit.at))
                && !self.is_contested(&edit, edit.turn)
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

    /// Whether a turn other than this one and `except` may have made the edit.
    fn is_contested(&self, edit: &Edit, except: Option<u32>) -> bool {
        let mut others = self.known.other_calls.iter().filter(|call| Some(call.turn) != except);
        let is_writing_it = |call: &Call| names(call, edit) && spans(call, edit.at);
        self.has_rival(edit.at)
            || others.any(|call| {
                could_write_unnamed(call, edit.at) || is_writing_it(call) || self.wrote_unseen(call, edit)
            })
    }

    fn has_branch_moved(&self) -> bool {
        let start = self.known.opening.as_ref().and_then(|opening| opening.head.as_ref());
        start
            .zip(self.known.head.as_ref())
            .is_some_and(|(start, now)| branch_moved(start, now, &self.known.reflog))
    }
}
