//! The whole core, for hosts. Glue only: each function converts its arguments and calls the core.

mod agents;
pub mod convert;
pub mod host;

mod bytes;
mod editor;
mod import;
mod json;
mod offline;
mod paths;
mod query;
mod record;
mod report;
mod retention;
mod review;
mod undo;

use json::from_js;
