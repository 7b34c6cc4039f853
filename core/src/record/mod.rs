//! From a host's events and what was seen on disk to turns, calls and attributed edits.

mod approach;
pub(crate) mod attribute;
pub mod capture;
mod change;
mod event;
mod input;
pub(crate) mod lifecycle;
mod moved_in;
pub mod reflog;
pub mod sight;
mod unseen_save;

pub use approach::{Approach, approach};
pub use attribute::claim_for_user;
pub use change::{Differences, Sighting, differences};
pub use event::*;
pub use input::*;
pub(crate) use lifecycle::MAX_PROMPT_CHARS;
pub use lifecycle::record;
