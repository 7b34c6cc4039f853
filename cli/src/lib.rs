//! The native `turnback`: the engine's adapters for this machine, and the commands on top of them.

mod child;
mod commands;
mod context;
mod exit;
mod frame;
mod mcp;
pub mod native;
mod parts;
mod place;
mod resident;
mod settle;
mod take_back;
mod target;
mod terminal;
mod text;
mod walk;
mod web;

pub use frame::main;
