//! Agents that run in a terminal or an editor: wiring them up, and taking their hooks to the right recorders.

mod delivery;
mod dispatch;
mod folders;
mod hook_handler;
mod outside;
mod parts;
mod reach;
mod sessions;
pub mod setup;

pub use delivery::{Delivery, OpenWorkspaces, RUN_SESSION, Receipt, Recorders};
pub use dispatch::Dispatcher;
pub use folders::folder_of;
pub use hook_handler::{HookHandler, Role, failure_output};
pub use parts::{TurnPart, other_parts};
pub use reach::Reach;
