//! Plans for undo, redo and keep. A plan only says what to write; the caller writes it.

mod actions;
mod by_lines;
mod carry;
mod cut_short;
mod databases;
mod draft;
mod hazards;
mod later;
mod latest;
mod made_from;
mod markers;
mod only_copy;
mod overwritten;
mod plan;
mod presence;
mod receivers;
mod redo;
mod removal;
mod replay;
mod request;
mod restore;
pub(crate) mod reverse;
mod select;
mod status_change;
mod take;
mod uses;
mod ways;

pub use actions::{Keeping, revert, set_status, undo, with_recorded_names};
pub use draft::Write;
pub use later::renamed_to;
pub use latest::{Remainder, remainder};
pub use markers::has_markers_of;
pub use plan::Plan;
pub use presence::{News, follow_disk, with_cancelled};
pub use redo::{Redo, Undone, redo};
pub use request::*;
pub use restore::{Since, restore};
pub use status_change::{StatusChange, lift_marks, note_for_agent};

use crate::history::{Edit, State};
use crate::unpick::Parser;
use crate::versions::Versions;

/// What a plan may ask about the tree and the record.
pub trait Workspace: Versions + Parser {
    /// What the path holds now, with its bytes stored. Absent if a folder above it is not a real folder.
    fn state(&self, path: &str) -> State;
    /// What stays the same when the thing at this path is renamed, where that can be known.
    fn identity(&self, _path: &str) -> Option<f64> {
        None
    }
    /// Everything in a folder, in view or not.
    fn names(&self, folder: &str) -> Vec<String>;
    fn is_intact(&self, hash: &str) -> bool;
    /// The path's edits after the one with this id, oldest first.
    fn edits_after(&self, path: &str, edit: u32) -> Vec<Edit>;
    /// So many of those before it, newest first.
    fn edits_before(&self, path: &str, edit: u32, limit: u32) -> Vec<Edit> {
        let all = self.edits_after(path, 0).into_iter().rev();
        all.filter(|earlier| earlier.id < edit).take(limit as usize).collect()
    }
    /// Its newest so many, oldest first.
    fn last_edits(&self, path: &str, limit: usize) -> Vec<Edit> {
        self.edits_before(path, u32::MAX, limit as u32).into_iter().rev().collect()
    }
    /// Whether the edit's file has held before what the edit made.
    fn has_gone_back(&self, edit: &Edit) -> bool {
        self.edits_after(&edit.path, 0).iter().any(|earlier| earlier.before == edit.after)
    }
    /// The newest edits of any path after that one, oldest first.
    fn latest_edits(&self, edit: u32, limit: u32) -> Vec<Edit>;
    /// The edits that were found in the same look at the disk as this one.
    fn siblings(&self, edit: &Edit) -> Vec<Edit>;
    fn is_imported(&self, turn: u32) -> bool;
    fn edits_of_turn(&self, turn: u32) -> Vec<Edit>;
    /// The paths that a call's command may have copied from.
    fn sources_of(&self, _call: u32) -> Vec<String> {
        Vec::new()
    }
    /// From that call's edits on, those that removed what was never stored, other than by a move.
    fn losses_since(&self, _call: u32) -> Vec<Edit> {
        Vec::new()
    }
    /// Unlike `state`, it reads nothing.
    fn exists(&self, path: &str) -> bool;
    /// Whether the file was written after this edit's turn began, with no edit to show for it.
    fn changed_unseen(&self, path: &str, since: &Edit) -> bool;
    /// The writes that the system would refuse, or that concern a file that is open or has other names.
    fn hindrances(&self, writes: &[Write]) -> Vec<Obstacle>;
}
