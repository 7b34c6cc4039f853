//! From a host's events and what was seen on disk to turns, calls and attributed edits.

pub(crate) mod aside;
mod attribute;
pub mod budget;
pub mod capture;
mod change;
pub(crate) mod doubt;
mod event;
mod finished;
mod formatter;
mod input;
mod interrupted;
mod late_end;
pub(crate) mod lifecycle;
pub(crate) mod moved_in;
pub mod reflog;
mod scan_plan;
#[cfg(test)]
mod tests;
pub(crate) mod torn;
mod unseen_save;
pub mod visibility;

pub use attribute::claim_for_user;
pub use change::{Differences, Observation, Sample, differences};
pub use event::*;
pub use input::*;
pub(crate) use lifecycle::MAX_PROMPT_CHARS;
pub use lifecycle::record;
pub use scan_plan::{ScanPlan, scan_plan};
