//! Plans for undo, redo and keep. A plan only says what to write; the caller writes it.

mod request;

pub use request::*;
