//! From edits to what people review: net changes, their hunks and their status.

mod view;

pub use view::*;
