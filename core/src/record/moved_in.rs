//! Files that a command moved in from an ignored folder or from outside. An undo cannot put them back.

use super::Seen;
use super::attribute::TICK_MS;
use crate::history::{State, Turn};
use std::collections::HashSet;

/// The new paths whose files are older than the turn.
pub(super) fn find<'a>(seen: &'a [Seen], turn: &Turn) -> HashSet<&'a str> {
    let start = turn.started_at - TICK_MS;
    // A move that seems to predate the turn too is dated by a skewed clock, which proves nothing.
    let is_older = |it: &&Seen| it.born.is_some_and(|born| born < start && start <= it.at);
    let older: HashSet<&str> = seen.iter().filter(is_older).map(|it| &*it.path).collect();
    // Unless they outnumber the lost files, each may be one of those, renamed and then edited.
    if older.len() > count_lost(seen) { older } else { HashSet::new() }
}

/// The files that are gone, and whose bytes have not turned up elsewhere.
fn count_lost(seen: &[Seen]) -> usize {
    let present: HashSet<&str> = seen.iter().filter_map(|it| it.after.hash()).collect();
    let removals = seen.iter().filter(|it| !matches!(it.after, State::File { .. }));
    removals.filter_map(|it| it.before.hash()).filter(|hash| !present.contains(hash)).count()
}
