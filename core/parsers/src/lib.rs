//! The parts of Turnback that need heavy parsers, kept apart so that they load only when used.
//! Text goes in and verdicts come out; nothing is read or executed.

#[path = "../../src/query/findings.rs"]
mod findings;
pub mod guard;
mod question;
pub mod syntax;
#[path = "../../src/wire.rs"]
mod wire;

pub use question::{Question, answer};
