//! An agent runs the hooks of one event side by side, so its formatter may write after the call is recorded.

use super::Sources;
use super::attribute::TICK_MS;
use crate::history::{Author, Edit, Review, Turn};
use crate::versions::Versions;

/// As long as agents let a hook run.
const HOOK_MS: f64 = 60_000.0;
/// How long a formatter can take from emptying a file to filling it.
const WRITE_MS: f64 = 1000.0;

/// The edit as part of the call that has just written its file, if it is that call's formatter's.
pub(super) fn claim(
    edit: &Edit,
    running: &[Turn],
    sources: &dyn Sources,
    versions: &dyn Versions,
) -> Option<Edit> {
    let (before, after) = edit.before.hash().zip(edit.after.hash())?;
    let written = sources.last_edit(&edit.path)?;
    let age = edit.at - written.at;
    let is_fresh = written.after == edit.before && written.review == Review::default() && age <= HOOK_MS;
    let call =
        written.call.filter(|_| is_fresh && matches!(written.author, Author::Agent | Author::Uncertain))?;
    let was_seen_empty = || {
        age <= WRITE_MS
            && written.before.is_listed()
            && versions.read(before).is_some_and(|bytes| bytes.is_empty())
    };
    // Once the turn is over, a formatter is the user's.
    let is_in_turn = running.iter().any(|turn| Some(turn.turn) == written.turn);
    let is_own = sources.hooks_ended(call).is_some_and(|end| edit.at <= end + TICK_MS)
        || (is_in_turn && (was_seen_empty() || sources.is_layout(&edit.path, before, after)));
    is_own.then(|| Edit {
        turn: written.turn,
        call: Some(call),
        author: written.author,
        doubt: written.doubt,
        ..edit.clone()
    })
}
