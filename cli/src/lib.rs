//! The native `turnback`: the engine's adapters for this machine, and the commands on top of them.

mod child;
mod commands;
mod exit;
mod frame;
pub mod native;
mod terminal;

pub use frame::main;
