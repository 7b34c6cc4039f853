//! The core plans; this only keeps what the plan says.

use crate::memory::Memory;
use turnback_core::history::{Author, Status};
use turnback_core::undo::{self, Outcome, Plan, Redo, StatusChange, Target, Undone, Verdict};
use turnback_engine::review::{Decided, RedoRequest, UndoRequest};
use turnback_engine::{Error, Result};

pub struct Undo {
    /// Those not yet redone.
    pub changes: Vec<StatusChange>,
    written: Vec<u32>,
}

fn goes_ahead(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::Done && !outcome.dry_run
}

impl Memory {
    pub fn undo(&mut self, UndoRequest { target, options }: &UndoRequest, now: f64) -> Result<Outcome> {
        let edits = self.edits_in(&target.scope);
        let mut plan = undo::undo(target, options, &edits, &[], self).map_err(Error::bad_request)?;
        if goes_ahead(&plan.outcome) {
            let written = self.carry_out(&plan, Author::Undo, now);
            self.undos.push(Undo { changes: plan.marks, written });
            plan.outcome.undo = Some(self.undos.len() as u32);
        }
        Ok(plan.outcome)
    }

    pub fn redo(&mut self, request: &RedoRequest, now: f64) -> Outcome {
        let latest = self.undos.iter().rposition(|undo| !undo.changes.is_empty());
        let is_meant = |place: usize, undo: &Undo| match (request.undo, request.turn) {
            (Some(number), _) => place + 1 == number as usize,
            (_, Some(turn)) => undo.changes.iter().any(|change| change.turn == Some(turn)),
            _ => Some(place) == latest,
        };
        let meant: Vec<usize> = (0..self.undos.len()).filter(|&at| is_meant(at, &self.undos[at])).collect();
        let undos = || meant.iter().map(|&at| &self.undos[at]);
        let written = self.edits_where(|edit| undos().any(|undo| undo.written.contains(&edit.id)));
        let changes: Vec<StatusChange> = undos().flat_map(|undo| undo.changes.clone()).collect();
        let only = (request.turn, request.path.as_slice());
        let edits = self.edits_where(|edit| changes.iter().any(|change| change.edit == edit.id));
        let undone = Undone { written: &written, marks: &changes, edits: &edits };
        let Redo { plan, lifted } = undo::redo(&undone, only, &request.options, self);
        if goes_ahead(&plan.outcome) {
            let lifted: Vec<StatusChange> = lifted.iter().map(|&at| changes[at as usize].clone()).collect();
            self.edits = undo::lift_marks(std::mem::take(&mut self.edits), &lifted);
            for at in meant {
                self.undos[at].changes.retain(|change| !lifted.contains(change));
            }
            self.carry_out(&plan, Author::Redo, now);
        }
        plan.outcome
    }

    pub fn set_status(&mut self, target: &Target, status: Status, spared: &[String]) -> Result<Decided> {
        let edits = self.edits_in(&target.scope);
        let keeping = undo::set_status(target, status, spared, &edits, self).map_err(Error::bad_request)?;
        self.save(&keeping.marks);
        Ok(keeping.into())
    }

    /// Gives the edits that it wrote.
    fn carry_out(&mut self, plan: &Plan, author: Author, now: f64) -> Vec<u32> {
        self.save(&plan.marks);
        plan.writes.iter().map(|write| self.add(write.clone().into_edit(author, now))).collect()
    }

    fn save(&mut self, changes: &[StatusChange]) {
        for change in changes {
            self.edit_mut(change.edit).review = change.after.clone();
        }
        self.revision += 1;
    }
}
