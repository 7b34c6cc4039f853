//! What an undo leaves of the turns that it is of.

use super::Review;
use crate::Result;
use crate::store::PartState;
use turnback_core::history::{Edit, Status};
use turnback_core::notice::{self, Notice};
use turnback_core::review::net_change::fold;
use turnback_core::review::{ChangeKind, FileSummary, TurnSummary};
use turnback_core::undo::{Outcome, Target, Verdict};

impl Review {
    /// `edits` are the turn's.
    pub(super) fn notices_of(&self, turn: u32, edits: &[Edit]) -> Result<Vec<Notice>> {
        let store = &self.context.store;
        // Folding finds renames, which is long work for the many turns that have nothing to name.
        let has_some = edits.iter().any(|edit| edit.before.is_uncaptured() || edit.after.is_opaque());
        let own = edits.iter().filter(|edit| has_some && edit.author.is_agent());
        let parts_in = |state| store.parts_of(turn, &[state]);
        let elsewhere =
            notice::of_parts(turn, parts_in(PartState::Changed)?, parts_in(PartState::Uncaptured)?);
        Ok([notice::of_changes(&fold(own, &store.versions)), store.git_changes(turn)?.notices(), elsewhere]
            .concat())
    }

    /// Ignored and outside files that its undo leaves count too. A bare undo stops at such a turn once, rather
    /// than pass it by for an older one.
    pub(super) fn has_untold_notices(&self, summary: &TurnSummary) -> Result<bool> {
        let changes = &summary.changes;
        let is_left = |file: &FileSummary| file.status == Status::Pending && file.kind != ChangeKind::Created;
        let is_left_outside = |file: &FileSummary| file.outside_root && file.status != Status::Undone;
        let has_some = !changes.notices.is_empty()
            || changes.ignored.iter().any(is_left)
            || (summary.turn.source.is_none() && changes.files.iter().any(is_left_outside));
        Ok(has_some && !self.context.store.was_noticed(summary.turn.turn)?)
    }

    /// For an undo of whole turns.
    pub(super) fn add_notices(&self, target: &Target, outcome: &mut Outcome) -> Result<()> {
        let store = &self.context.store;
        if target.named_paths().next().is_some() {
            return Ok(());
        }
        for turn in store.whole_turns_in(&target.scope)? {
            let notices = store.reading(|| self.notices_of(turn, &store.edits_of_turn(turn)?))?;
            if (!notices.is_empty() || !outcome.obstacles.is_empty())
                && !outcome.dry_run
                && matches!(outcome.verdict, Verdict::Done | Verdict::Nothing)
            {
                store.transaction(|| store.mark_noticed(turn))?;
            }
            outcome.notices.extend(notices);
        }
        Ok(())
    }
}
