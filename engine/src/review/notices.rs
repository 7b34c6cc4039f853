//! What an undo leaves of the turns that it is of.

use super::Review;
use crate::store::PartState;
use crate::{Result, git};
use turnback_core::history::{Edit, Status};
use turnback_core::notice::{self, Notice, NoticeKind};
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
        let mut elsewhere =
            notice::of_parts(turn, parts_in(PartState::Changed)?, parts_in(PartState::Uncaptured)?);
        for (state, kind) in [
            (PartState::ChangedUnstored, NoticeKind::NotCapturedChanged),
            (PartState::RemovedUnstored, NoticeKind::NotCapturedRemoved),
        ] {
            elsewhere.extend(parts_in(state)?.into_iter().map(|subject| Notice {
                kind,
                subject,
                command: None,
            }));
        }
        Ok([notice::of_changes(&fold(own, &store.versions)), store.git_changes(turn)?.notices(), elsewhere]
            .concat())
    }

    /// Ignored and outside files that its undo leaves count too. A bare undo stops at such a turn once,
    /// rather than pass it by for an older one.
    pub(super) fn has_untold_notices(&self, summary: &TurnSummary) -> Result<bool> {
        let changes = &summary.changes;
        let is_left = |file: &FileSummary| file.status == Status::Pending && file.kind != ChangeKind::Created;
        let is_left_outside = |file: &FileSummary| file.outside_root && file.status != Status::Undone;
        let has_some = !changes.notices.is_empty()
            || changes.ignored.iter().any(is_left)
            || (summary.turn.source.is_none() && changes.files.iter().any(is_left_outside));
        Ok(has_some && !self.context.store.was_noticed(summary.turn.turn)?)
    }

    /// An undo gives a removed worktree its files back, but writes nothing of git's.
    fn unlisted_worktree(&self, target: &Target) -> Result<Option<Notice>> {
        let (store, root) = (&self.context.store, &self.context.disk.root);
        let Some(repository) = git::former_repository(&*self.context.world, root) else { return Ok(None) };
        let mut head = None;
        for turn in store.whole_turns_in(&target.scope)? {
            let heads = store.calls_of(turn)?.into_iter().filter_map(|call| Some(call.head?.name));
            head = heads.rev().find(|name| !name.is_empty()).or(head);
        }
        Ok(Some(notice::of_unlisted_worktree(root, &repository, head.as_deref())))
    }

    /// Those of turns are for an undo of whole ones.
    pub(super) fn add_notices(&self, target: &Target, outcome: &mut Outcome) -> Result<()> {
        let store = &self.context.store;
        outcome.notices.extend(self.unlisted_worktree(target)?);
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
