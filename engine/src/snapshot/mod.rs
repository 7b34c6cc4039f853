//! Bringing the stored tree up to the disk. A scan finds suspects without a lock; the snapshotter then reads
//! them inside a transaction, and says what changed.

mod allowance;
mod capture;
mod coverage;
mod fill;
pub mod inspect;
pub mod large;
pub mod reclassify;
mod scan;
mod snapshotter;
mod survey;

pub use coverage::{Captured, Coverage, OnProgress};
pub use scan::Scan;
pub use snapshotter::Snapshotter;
pub use survey::{Need, Survey, Surveyed, Wait};
