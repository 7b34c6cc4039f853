//! Files that a command moved in from outside or from a rebuildable folder. An undo cannot put them back.

use super::attribute::TICK_MS;
use crate::history::{Author, Doubt, Edit};

/// Puts in doubt the agent's files that are older than its turn.
pub(crate) fn doubt(edits: &mut [Edit], turn_started_at: f64) {
    let start = turn_started_at - TICK_MS;
    // A move that seems to predate the turn too is dated by a skewed clock, which proves nothing.
    let is_older = |edit: &Edit| edit.born.is_some_and(|born| born < start && start <= edit.at);
    for edit in edits.iter_mut().filter(|edit| edit.author == Author::Agent && is_older(edit)) {
        (edit.author, edit.doubt) = (Author::Uncertain, Some(Doubt::MovedIn));
    }
}

pub(super) fn moves_files(command: &str) -> bool {
    let mut words = command.split(|it: char| it.is_whitespace() || "'\"`;&|(/".contains(it));
    words.any(|word| ["mv", "move", "Move-Item", "--remove-source-files"].contains(&word))
}
