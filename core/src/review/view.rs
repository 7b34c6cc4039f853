//! What the review service hands to a view.

use crate::history::{Aside, Author, Doubt, State, Status, Turn};
use crate::notice::Notice;
use crate::rows::{RowCounts, Span};
use crate::wire::{apply, wire};

#[apply(wire)]
#[derive(Copy)]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
    Renamed,
}

/// What kind of difference there is to show.
#[apply(wire)]
#[derive(Copy)]
pub enum Content {
    Text,
    /// Text in which only the line ends differ.
    LineEndings,
    Binary,
    /// A link on either side; its target stands as the text.
    Link,
    /// The bytes are the same or empty: a mode change, a pure rename, an empty file.
    Unchanged,
    /// Excerpts, whose line numbers are not the file's. It cannot be undone.
    Fragment,
    /// A side was not captured, so there are no counts and no undo.
    Uncaptured,
    /// A stored version is missing or corrupt.
    Damaged,
}

#[apply(wire)]
#[derive(Copy, Default)]
pub struct Counts {
    pub added: u32,
    pub removed: u32,
    /// The diff hit its work bound, so the counts may be high. Shown as `~`.
    pub approximate: bool,
}

/// The net change of successive edits to one file. A file has several where its edits differ in author
/// or status, or where someone else rewrote the same lines between them.
#[apply(wire)]
pub struct Change {
    /// Names this change in requests.
    pub id: String,
    /// Differs whenever the change or its status does. Pass it back to have a stale request refused.
    pub view: String,
    pub path: String,
    /// The earlier path of a renamed file.
    pub from: Option<String>,
    pub kind: ChangeKind,
    pub content: Content,
    pub before: State,
    pub after: State,
    pub author: Author,
    pub doubt: Option<Doubt>,
    pub status: Status,
    pub reviewed: bool,
    /// It is from a log or a commit, and can only be read.
    pub imported: bool,
    pub ignored: bool,
    /// Such a change is in a set only if its path was asked for.
    pub aside: Option<Aside>,
    pub incidental: bool,
    pub outside_root: bool,
    /// A lock file or the like, which views fold at first.
    pub generated: bool,
    /// Only in an export: the file is private, so its contents were left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
    pub turns: Vec<u32>,
    pub edits: Vec<u32>,
    #[serde(flatten)]
    pub counts: Counts,
    pub hunks: Vec<HunkView>,
    pub rows: RowCounts,
}

impl Change {
    /// Its path, and the earlier one if it was renamed.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.path].into_iter().chain(&self.from)
    }
}

#[apply(wire)]
pub struct HunkView {
    /// With context, as in a patch.
    pub before: Span,
    pub after: Span,
    pub added: u32,
    pub removed: u32,
    pub status: Status,
}

/// All of a turn's changes to one file.
#[apply(wire)]
pub struct FileSummary {
    pub path: String,
    pub from: Option<String>,
    pub kind: ChangeKind,
    pub content: Content,
    pub status: Status,
    #[serde(flatten)]
    pub counts: Counts,
    /// As in `TurnChanges`.
    #[serde(default)]
    pub finished: bool,
    pub uncertain: bool,
    pub doubt: Option<Doubt>,
    pub outside_root: bool,
    /// A lock file or the like, which views fold at first.
    pub generated: bool,
    pub edits: Vec<u32>,
}

#[apply(wire)]
pub struct TurnChanges {
    #[serde(flatten)]
    pub counts: Counts,
    /// The agent's files, the uncertain ones included.
    pub files: Vec<FileSummary>,
    /// What others changed while the turn ran. Not counted.
    pub outside: Vec<FileSummary>,
    /// The agent's changes to ignored files, other than small text files beside the source. Not counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<FileSummary>,
    /// What it did that no undo takes back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// Of all that the agent changed, folders too. Missing if that is nothing.
    pub status: Option<Status>,
    /// Something inside the root is not yet undone.
    pub undoable: bool,
    /// Every hunk is kept or undone, though the status may be mixed.
    #[serde(default)]
    pub finished: bool,
}

#[apply(wire)]
pub struct TurnSummary {
    #[serde(flatten)]
    pub turn: Turn,
    #[serde(flatten)]
    pub changes: TurnChanges,
    /// Tool calls made.
    pub steps: u32,
}

#[apply(wire)]
pub struct ChangeSet {
    pub changes: Vec<Change>,
    /// Distinct files and lines, without outside changes.
    pub files: u32,
    /// Files were left out, of the totals too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    #[serde(flatten)]
    pub counts: Counts,
}

#[apply(wire)]
pub struct Sides {
    pub before: State,
    pub after: State,
}
