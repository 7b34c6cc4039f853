//! From a host's events and what was seen on disk to turns, calls and attributed edits.

mod event;

pub use event::*;
