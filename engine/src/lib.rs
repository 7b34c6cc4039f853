//! Turnback's program. It reaches files, SQL, the clock and processes only through the traits in [`world`],
//! so the same code runs natively, in a JavaScript host and in the simulation.

pub mod error;
pub mod world;

pub use error::{Error, Result};
