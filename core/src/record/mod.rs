//! From a host's events and what was seen on disk to turns, calls and attributed edits.

pub(crate) mod attribute;
mod event;
mod input;
pub(crate) mod lifecycle;
pub mod reflog;
pub mod sight;
mod unseen_save;

pub use attribute::claim_for_user;
pub use event::*;
pub use input::*;
pub(crate) use lifecycle::MAX_PROMPT_CHARS;
pub use lifecycle::{extent, record};
