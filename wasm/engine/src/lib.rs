//! The whole core, for hosts. Glue only: each function converts its arguments and calls the core.

mod agents;
pub mod convert;

export! { fn echo as "echo"(state: turnback_core::history::State as "State") -> "State" { state } }
