//! Taking one change back out of whatever a path holds now.

use super::Overlap;
use crate::history::State;
use crate::merge::merge;
use crate::text::is_binary;
use crate::versions::Versions;

pub enum Reversal {
    /// `merged` if later changes survive in the result.
    Clean {
        state: State,
        merged: bool,
    },
    /// `forced` is the result if `before` wins.
    Conflict {
        forced: State,
        overlaps: Vec<Overlap>,
    },
    Uncaptured,
    Damaged,
}

fn exactly(state: &State) -> Reversal {
    Reversal::Clean { state: state.clone(), merged: false }
}

/// Puts back the bits that the change flipped, and leaves the others.
fn reverse_mode(current: u32, before: u32, after: u32) -> u32 {
    current ^ ((current ^ before) & (before ^ after))
}

pub fn reverse(current: &State, before: &State, after: &State, versions: &dyn Versions) -> Reversal {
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
            reverse_bytes([hash, old, new], reverse_mode(*mode, *old_mode, *new_mode), versions)
        }
        (File { hash, .. }, File { hash: old, .. }, _) if hash == old => exactly(current),
        _ => Reversal::Conflict { forced: before.clone(), overlaps: Vec::new() },
    }
}

fn reverse_bytes(hashes: [&String; 3], mode: u32, versions: &dyn Versions) -> Reversal {
    let [current, before, after] = hashes;
    let file = |hash: &String| State::File { hash: hash.clone(), mode };
    if current == after {
        return exactly(&file(before));
    }
    if current == before || before == after {
        return Reversal::Clean { state: file(current), merged: current != before };
    }
    let [Some(ours), Some(theirs), Some(base)] = hashes.map(|hash| versions.read(hash)) else {
        return Reversal::Damaged;
    };
    if [&ours, &theirs, &base].iter().any(|bytes| is_binary(bytes)) {
        return Reversal::Conflict { forced: file(before), overlaps: Vec::new() };
    }
    let result = merge(&base, &ours, &theirs);
    let state = file(&versions.offer(&result.bytes));
    if result.overlaps.is_empty() {
        Reversal::Clean { state, merged: true }
    } else {
        Reversal::Conflict { forced: state, overlaps: result.overlaps }
    }
}
