//! Keeping the stores small, and erasing from them.

mod caps;
mod forget;
mod other_stores;

pub use caps::{Collected, collect, enforce_caps};
pub use forget::{Forgotten, forget};
