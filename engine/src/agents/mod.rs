//! Agents that run in a terminal or an editor: wiring them up, and taking their hooks to the right recorders.

mod delivery;
mod dispatch;
mod folders;
mod fork;
mod hook_handler;
pub(crate) mod outside;
mod parts;
mod reach;
mod session_step;
mod sessions;
pub mod setup;
pub(crate) mod stamped;
mod targets;
pub(crate) mod unstored;

pub use delivery::{Delivery, OpenWorkspaces, RUN_SESSION, Receipt, Recorders};
pub use dispatch::Dispatcher;
pub use folders::folder_of;
pub use hook_handler::{HookHandler, failure_output};
pub use parts::{TurnPart, other_parts, part_holding};
pub use reach::Reach;
pub use sessions::Role;
