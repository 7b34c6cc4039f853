//! Taking one change back out of whatever a path holds now, as far as states alone can tell.

use crate::history::State;
use crate::merge::merge;
use crate::text::is_binary;
use crate::unpick::differ_in_encoding;
use crate::versions::Versions;

pub enum Reversal {
    /// `merged` if later changes survive in the result.
    Clean {
        state: State,
        merged: bool,
    },
    /// Three different files, so it depends on their lines.
    Merge {
        mode: u32,
    },
    Conflict,
    Uncaptured,
}

fn exactly(state: &State) -> Reversal {
    Reversal::Clean { state: state.clone(), merged: false }
}

/// Puts back the bits that the change flipped, and leaves the others.
fn reverse_mode(current: u32, before: u32, after: u32) -> u32 {
    current ^ ((current ^ before) & (before ^ after))
}

pub fn reverse(current: &State, before: &State, after: &State) -> Reversal {
    use State::{File, Folder};
    match (current, before, after) {
        _ if before.is_uncaptured() => Reversal::Uncaptured,
        _ if current == before => exactly(current),
        (Folder { mode }, Folder { mode: old }, Folder { mode: new }) => {
            exactly(&Folder { mode: reverse_mode(*mode, *old, *new) })
        }
        (Folder { .. }, Folder { .. }, _) => exactly(current),
        (Folder { .. }, _, Folder { .. }) => exactly(before),
        // A folder is no one's work, so whatever has taken its place stays without a conflict.
        _ if !before.is_listed() && !after.is_listed() => {
            exactly(if current == after { before } else { current })
        }
        _ if current.is_uncaptured() => Reversal::Uncaptured,
        _ if current == after => exactly(before),
        (File { hash, mode }, File { hash: old, mode: old_mode }, File { hash: new, mode: new_mode }) => {
            let mode = reverse_mode(*mode, *old_mode, *new_mode);
            match () {
                _ if hash == new => exactly(&File { hash: old.clone(), mode }),
                _ if hash == old || old == new => {
                    Reversal::Clean { state: File { hash: hash.clone(), mode }, merged: hash != old }
                }
                _ => Reversal::Merge { mode },
            }
        }
        (File { hash, .. }, File { hash: old, .. }, _) if hash == old => exactly(current),
        _ => Reversal::Conflict,
    }
}

/// The result, if no later change touches this one's lines.
pub fn reverse_apart(
    current: &State,
    before: &State,
    after: &State,
    versions: &dyn Versions,
) -> Option<State> {
    let mode = match reverse(current, before, after) {
        Reversal::Clean { state, .. } => return Some(state),
        Reversal::Merge { mode } => mode,
        Reversal::Conflict | Reversal::Uncaptured => return None,
    };
    let text = |state: &State| versions.read(state.hash()?).filter(|bytes| !is_binary(bytes));
    let merged = merge_as_git([&text(after)?, &text(current)?, &text(before)?])?;
    Some(State::File { hash: versions.offer(&merged), mode })
}

/// Nothing in a conflict, or if the result would mix encodings.
pub(super) fn merge_as_git([base, ours, theirs]: [&[u8]; 3]) -> Option<Vec<u8>> {
    let merged = merge(base, ours, theirs);
    (merged.overlaps.is_empty() && !differ_in_encoding([base, ours, theirs])).then_some(merged.bytes)
}
