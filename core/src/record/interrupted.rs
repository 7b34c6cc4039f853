//! A call that never reports its end is as certain as any other, if its host or its log dates that end.

use super::attribute::Attribution;
use super::doubt::{by_call, under};
use super::finished::START_SLACK_MS;
use super::{Action, Ending, reflog};
use crate::history::{Author, Call, Doubt, Edit, EditOrigin, Phase, Review, WriteScope};

/// How long a cancelled command may take to die.
const END_SLACK_MS: f64 = 250.0;
/// A call silent for longer than agents let a command run has died with its agent.
pub(super) const MAX_SILENCE_MS: f64 = 10.0 * 60_000.0;

impl Attribution<'_> {
    fn ending(&self, call: &Call) -> Option<Ending> {
        let is_interruption = self.cause.event.as_ref().is_some_and(|event| {
            matches!(event.action, Action::TurnEnd { interrupted: true, .. }) && event.session == call.session
        });
        let by_host = (is_interruption && call.phase == Phase::Open && self.turn == Some(call.turn))
            .then_some(Ending { call: call.id, at: self.now, began: None, refused: false });
        self.sources.ending(call).or(by_host)
    }

    pub fn was_running(&self, call: &Call, at: f64) -> bool {
        match self.ending(call) {
            Some(ending) => {
                let began = ending.began.unwrap_or_default();
                !ending.refused && (began - START_SLACK_MS..=ending.at + END_SLACK_MS).contains(&at)
            }
            None => call.phase == Phase::Open && at <= call.started_at + MAX_SILENCE_MS,
        }
    }

    /// Of a change that was made while the call was running.
    pub fn under_silent(&self, call: &Call, edit: Edit) -> Edit {
        let began = |ending: &Ending| ending.began.unwrap_or(call.started_at);
        // A file tool writes at once, so one that was cut off later was still waiting for permission.
        let is_certain =
            |ending: &Ending| call.reach == WriteScope::Anywhere || edit.at <= began(ending) + START_SLACK_MS;
        let Some(ending) = self.ending(call).filter(is_certain) else {
            return under(call, Some(Doubt::Unfinished), edit);
        };
        let moved =
            call.head.as_ref().is_some_and(|start| reflog::has_branch_moved_since(start, self.sources));
        let ended = Call { ended_at: Some(ending.at), ..call.clone() };
        by_call(&ended, began(&ending), moved.then_some(Doubt::BranchMoved), edit)
    }

    /// What was stored in doubt while these calls were silent, now that their ends have dates.
    pub fn dated<'a>(&self, calls: impl Iterator<Item = &'a Call>) -> Vec<Edit> {
        let mut edits = Vec::new();
        for call in calls {
            let is_open = |edit: &Edit| {
                edit.doubt == Some(Doubt::Unfinished)
                    && edit.origin == EditOrigin::Snapshot
                    && edit.review == Review::default()
            };
            for edit in self
                .sources
                .edits_of(call)
                .into_iter()
                .filter(|edit| is_open(edit) && self.ending(call).is_some())
            {
                edits.push(match self.was_running(call, edit.at) {
                    true => self.under_silent(call, edit),
                    false => Edit { call: None, author: Author::Outside, doubt: None, ..edit },
                });
            }
        }
        edits
    }
}
