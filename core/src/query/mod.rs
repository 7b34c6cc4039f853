//! Questions about the history: the agent's tools, blame and bisect.

mod arguments;
pub mod bisect;
mod blame;
mod candidates;
mod compare;
mod file;
mod findings;
mod line_writers;
mod lineage;
mod matcher;
pub mod privacy;
mod read;
mod replay;
mod revert;
mod search;
mod timeline;
pub mod turns;
mod wording;

pub use arguments::arguments;
pub use blame::{Blame, BlameRun, Origin, blame};
pub use compare::{DiffArgs, diff_versions};
pub use findings::Syntax;
pub use lineage::{VersionOutline, renamed_from};
pub use matcher::Matcher;
pub use read::{CheckArgs, ReadArgs, check_version, read_version};
pub use replay::StoredVersion;
pub use revert::{Revert, RevertArgs, RevertCaller, prepare_revert, revert_answer, revert_caller};
pub use search::{SearchArgs, search_versions};
pub use timeline::{TimelineArgs, timeline_versions};
pub use wording::{WrittenFile, version_note};

use crate::history::{Call, Edit, State, Turn};
use crate::undo::Workspace;

/// Text for the model, or why there is none.
pub type Answer = Result<String, String>;

/// One entry of a file's timeline.
pub struct Version {
    /// Counted from 1 for each path. It stays the same when older versions are dropped.
    pub number: u32,
    /// It is what `edit` found there, not what it made.
    pub found: bool,
    pub edit: Edit,
}

impl Version {
    fn state(&self) -> &State {
        if self.found { &self.edit.before } else { &self.edit.after }
    }
}

/// Selects versions. They come by path, then newest first.
#[derive(Default)]
pub struct VersionFilter {
    pub path: Option<String>,
    /// What this turn's edits found or made.
    pub turn: Option<u32>,
    /// The newest version with each hash that starts so.
    pub prefix: Option<String>,
    /// No number above this.
    pub through: Option<u32>,
    /// What this edit found or made.
    pub edit: Option<u32>,
    pub skip: u32,
    pub limit: u32,
}

/// What a question may ask of the record, the tree and the parsers.
pub trait History {
    fn workspace(&self) -> &dyn Workspace;
    fn versions(&self, filter: &VersionFilter) -> Vec<Version>;
    /// A path's whole timeline in brief, oldest first.
    fn outline(&self, path: &str) -> Vec<VersionOutline>;
    /// A path's versions from number `from` towards `to`, which may be lower, as far as is good to hold at once.
    /// They come oldest first.
    fn stored_versions(&self, path: &str, from: u32, to: u32) -> Vec<StoredVersion>;
    /// The first path with a timeline that sorts after this one.
    fn path_after(&self, path: &str) -> Option<String>;
    /// The record's name for a path as it was typed.
    fn locate(&self, typed: &str) -> String;
    fn is_private(&self, path: &str) -> bool;
    /// A person is asking, who could as well open the file. An agent is shown no secrets.
    fn is_for_user(&self) -> bool;
    fn turn(&self, turn: u32) -> Option<Turn>;
    fn call(&self, call: u32) -> Option<Call>;
    /// Nothing if no parser takes files with such a name.
    fn syntax(&self, path: &str, hash: &str) -> Option<Syntax>;
    /// A time as the user's clock shows it.
    fn clock(&self, at: f64) -> String;
}
