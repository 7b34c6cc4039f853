//! Turnback's program. It reaches files, SQL, the clock and processes only through the traits in [`world`],
//! so the same code runs natively, in a JavaScript host and in the simulation. Start at [`Workspace`].
//!
//! An event goes `recorder` → `snapshot` → `store`, and a request `review` → `journal` → `store`.

pub mod agents;
pub mod cache;
mod comments;
pub mod context;
pub mod disk;
pub mod error;
pub mod exclusion;
pub mod git;
pub mod history;
pub mod ignore;
pub mod import;
pub mod journal;
pub mod local;
pub mod location;
mod native_path;
pub mod parallel;
mod parsing;
pub mod project;
pub mod protocol;
pub mod recorder;
pub mod review;
pub mod settings;
pub mod snapshot;
pub mod store;
pub mod upkeep;
pub mod watcher;
mod workspace;
pub mod world;

pub use error::{Error, Result};
pub use workspace::{Reported, Workspace, WorkspaceOptions};
