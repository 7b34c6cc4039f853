//! The core's undo with the real parsers, on a workspace in memory.

mod lines;
mod memory;
mod moves;
mod namesakes;
mod parsed;
mod properties;
mod ways;
