//! What each agent calls its tools, sends to its hooks and writes in its log.

mod calls;
mod hook_output;
mod hook_payload;
#[cfg(test)]
mod tests;
mod tools;
mod transcript;

pub use calls::describe_call;
pub use hook_output::{HookReply, hook_output};
pub use hook_payload::{Hook, read_hook};
pub use transcript::{call_ended_at, log_time};
