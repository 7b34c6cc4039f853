//! From edits to what people review: net changes, their hunks and their status.

pub mod comments;
pub mod commit;
pub mod commit_message;
mod committed;
pub mod compare;
mod comparisons;
mod describe;
mod generated;
pub mod lines;
pub mod net_change;
pub mod overlay;
pub(crate) mod parts;
pub(crate) mod renames;
mod view;

pub use committed::kept_by_commit;
pub use comparisons::Comparisons;
pub use describe::{change_set, nets_in, patch_of, pending_part, sides_of, turn_changes};
pub use view::*;
