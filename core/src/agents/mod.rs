//! What each agent calls its tools, sends to its hooks, keeps in its settings and writes in its log.

mod adapter;
mod adapters;
mod calls;
pub(crate) mod fields;
mod hook_output;
mod hook_payload;
mod read_only;
#[cfg(test)]
mod tests;
mod tools;
mod transcript;

pub use adapter::*;
pub use adapters::{ADAPTERS, adapter, plugin_launch, plugin_text};
pub use calls::describe_call;
pub use hook_output::HookReply;
pub(crate) use hook_payload::is_automatic;
pub use hook_payload::{Hook, read_hook};
pub(crate) use transcript::leaves_command_running;
pub use transcript::{ForkOrigin, call_ending, fork_origin, hooks_ended, log_time, typed_input};

/// Teaches a model when to reach for Turnback's tools.
pub const SKILL: &str = include_str!("SKILL.md");
