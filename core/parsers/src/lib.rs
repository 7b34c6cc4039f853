//! The parts of Turnback that need heavy parsers, kept apart so that they load only when used.
//! Text goes in and verdicts come out; nothing is read or executed.

pub mod brotli;
#[path = "../../src/query/findings.rs"]
mod findings;
pub mod guard;
mod question;
pub mod search;
pub mod syntax;
#[path = "../../src/wire.rs"]
mod wire;
pub mod zstd;

pub use question::{Question, answer};
