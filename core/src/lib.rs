//! Every decision Turnback makes. Bytes and events go in; diffs, views and plans come out.
//! Nothing here reads a file, a clock or a host.

pub mod agents;
mod definitions;
pub mod delta;
pub mod diff;
pub mod file_diff;
pub mod history;
pub mod import;
pub mod merge;
pub mod notice;
pub mod outline;
pub mod patch;
pub mod paths;
pub mod query;
pub mod record;
mod replacement;
pub mod report;
pub mod retention;
pub mod retype;
pub mod review;
pub mod rows;
mod scan;
pub mod secrets;
pub mod session_id;
pub mod sqlite;
pub mod text;
pub mod time;
pub mod undo;
pub mod unpick;
pub mod versions;
pub mod wire;
pub mod words;
