//! Every decision Turnback makes. Bytes and events go in; diffs, views and plans come out.
//! Nothing here reads a file, a clock or a host.

pub mod history;
pub mod record;
pub mod review;
pub mod rows;
pub mod undo;
mod wire;
