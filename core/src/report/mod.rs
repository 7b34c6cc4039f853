//! Turns that a host reports only once they are over. Snapshots say what changed, and the host's records
//! say who changed it.

mod explain;
mod input;
mod replay;
mod settle;
mod steps;
mod timing;

pub use crate::replacement::Replacement;
pub use input::*;
pub use settle::settle;
pub use steps::{Effect, ReadCall, Reading, Step, read};
