//! The core, for pages that have no host behind them. Glue only.

#[path = "../../convert.rs"]
pub mod convert;
pub mod host;

mod json;
mod offline;
mod review;
mod undo;

use json::from_js;
