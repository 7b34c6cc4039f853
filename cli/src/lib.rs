//! The native `turnback`: the engine's adapters for this machine, and the commands on top of them.

pub mod native;
