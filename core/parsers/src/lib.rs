//! The parts of Turnback that need heavy parsers, kept apart so that they load only when used.
//! Text goes in and verdicts come out; nothing is read or executed.

#[path = "../../src/query/findings.rs"]
mod findings;
pub mod guard;
#[path = "../../src/outline.rs"]
pub mod outline;
mod question;
#[path = "../../src/agents/read_only.rs"]
mod read_only;
pub mod syntax;
#[path = "../../src/wire.rs"]
mod wire;

pub use question::{Question, answer};
