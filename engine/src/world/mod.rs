//! All that the engine asks of its surroundings. Adapters do the IO and decide nothing.
//!
//! Paths here are the system's own, and absolute. In a name that is not UTF-8, each byte from 0x80 up is
//! spelled as the character U+10FE00 plus that byte; see [`spell_name`] and [`name_bytes`].

mod files;
mod sql;
mod system;

pub use files::*;
pub use sql::*;
pub use system::*;
