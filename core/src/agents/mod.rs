//! What each agent calls its tools, sends to its hooks and writes in its log.

mod calls;
pub(crate) mod fields;
mod hook_output;
mod hook_payload;
mod lane;
#[cfg(test)]
mod tests;
mod tools;
mod transcript;

pub use calls::describe_call;
pub use hook_output::{HookReply, hook_output};
pub(crate) use hook_payload::is_automatic;
pub use hook_payload::{Hook, read_hook};
pub use lane::{LaneState, LaneStep, lane_step};
pub(crate) use transcript::leaves_command_running;
pub use transcript::{call_ending, log_time};
