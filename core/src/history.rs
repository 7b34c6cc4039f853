//! The record: turns, their calls, and the edits those made. Times are Unix milliseconds.

use crate::wire::{apply, wire, wire_union};
use std::collections::BTreeMap;

/// What a path holds.
#[apply(wire_union)]
pub enum State {
    Absent,
    /// `hash` is the sha256 of the bytes, in hex; `mode` holds the permission bits.
    File {
        hash: String,
        mode: u32,
    },
    /// A file that is stored in chunks, and has no diff. `hash` is the sha256 of the list of its chunks.
    Large {
        hash: String,
        size: f64,
        mode: u32,
    },
    Link {
        target: String,
    },
    Folder {
        mode: u32,
    },
    /// Something is there, but its bytes are not in the store. Never the same as absent.
    Uncaptured {
        reason: UncapturedReason,
    },
}

#[apply(wire)]
#[derive(Copy)]
pub enum UncapturedReason {
    /// Only in what release 0.1.0 recorded.
    TooLarge,
    /// Its turn to be captured had not come.
    NotYet,
    /// Past the budget for ignored and large files.
    OverBudget,
    /// It lies outside the root, and has a secret's name.
    Secret,
    /// A folder of dependencies or of what a build made.
    Rebuildable,
    /// A version-control system's own folder.
    Repository,
    /// A linked worktree, which has a history of its own.
    Worktree,
    Unreadable,
    /// A socket, pipe or device.
    Special,
    /// Known from a log or a tool's arguments only.
    NoSnapshot,
}

impl State {
    pub fn hash(&self) -> Option<&str> {
        match self {
            State::File { hash, .. } => Some(hash),
            _ => None,
        }
    }

    /// The name of what the store holds of it, be that its bytes or the list of its chunks.
    pub fn version(&self) -> Option<&str> {
        if let State::Large { hash, .. } = self { Some(hash) } else { self.hash() }
    }

    pub fn is_large(&self) -> bool {
        matches!(self, State::Large { .. })
    }

    /// A folder that is never entered, by its nature.
    pub fn is_opaque(&self) -> bool {
        use UncapturedReason::{Rebuildable, Repository, Worktree};
        matches!(self, State::Uncaptured { reason: Rebuildable | Repository | Worktree })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, State::Folder { .. })
    }

    pub fn is_uncaptured(&self) -> bool {
        matches!(self, State::Uncaptured { .. })
    }

    /// Whether lists of changed files show this state; folders count as nothing there.
    pub fn is_listed(&self) -> bool {
        !matches!(self, State::Absent | State::Folder { .. })
    }
}

/// Who an edit belongs to.
#[apply(wire)]
#[derive(Copy)]
pub enum Author {
    Agent,
    /// Perhaps the agent's; the edit's `doubt` says why that is not known.
    Uncertain,
    /// The user, a formatter, `git pull`.
    Outside,
    Undo,
    Redo,
}

impl Author {
    /// Certainly or perhaps.
    pub fn is_agent(self) -> bool {
        matches!(self, Author::Agent | Author::Uncertain)
    }
}

#[apply(wire)]
#[derive(Copy)]
pub enum Doubt {
    /// Another turn's command ran at the same time.
    Overlap,
    /// The call never reported its end.
    Unfinished,
    /// The call never reported its start.
    Unannounced,
    /// The call switched branch, pulled, merged or rebased.
    BranchMoved,
    /// The file is older than the turn, so it was moved in from out of view and may be the only copy.
    MovedIn,
    /// A scan found it after the watcher missed it.
    Missed,
    /// It happened during the turn, but no call accounts for it.
    Unexplained,
}

#[apply(wire)]
#[derive(Copy, Default)]
pub enum Status {
    #[default]
    Pending,
    Kept,
    Undone,
    /// The parts differ. Outside views, only an undo's write has it, once it is partly redone.
    Mixed,
}

/// What the user decided about an edit.
#[apply(wire)]
#[derive(Default)]
pub struct Review {
    /// Holds for everything that `hunks` does not name.
    pub status: Status,
    /// Keyed by a digest of the hunk's text, so that a decision holds in every view that shows it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, Status>"))]
    pub hunks: BTreeMap<String, Status>,
    #[serde(default, skip_serializing_if = "Departure::is_plain")]
    pub departure: Departure,
}

/// How the undone parts of an edit left their file, which tells whether and as what they can come back.
#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct Departure {
    pub was_kept: bool,
    /// They were found gone, and nobody has asked for their undo.
    pub is_found: bool,
    /// A stash of git's may hold them.
    pub is_stashed: bool,
    /// The later edits that took them out, other than their own undo.
    pub by: Vec<u32>,
}

impl Departure {
    fn is_plain(&self) -> bool {
        *self == Departure::default()
    }
}

impl Review {
    /// The status of a part that is back in its file.
    pub fn regained(&self, status: Status) -> Status {
        match status {
            Status::Undone if self.departure.was_kept => Status::Kept,
            Status::Undone => Status::Pending,
            _ => status,
        }
    }

    /// Whether any part has it.
    pub fn has(&self, status: Status) -> bool {
        self.status == status || self.hunks.values().any(|own| *own == status)
    }
}

/// Where an edit's two states come from. Only a snapshot's are versions in its file's timeline.
#[apply(wire)]
#[derive(Copy, Default)]
pub enum EditOrigin {
    /// Both were read from the disk.
    #[default]
    Snapshot,
    /// A second listing of an edit that either of two turns may have made.
    Echo,
    /// Parts of the file, from a tool's arguments or a host's record.
    Excerpt,
    /// Whole files from a log or a commit, so the edit is numbered out of order.
    Import,
    ImportedExcerpt,
}

impl EditOrigin {
    pub fn is_snapshot(&self) -> bool {
        *self == EditOrigin::Snapshot
    }

    pub fn is_excerpt(self) -> bool {
        matches!(self, EditOrigin::Excerpt | EditOrigin::ImportedExcerpt)
    }

    pub fn is_imported(self) -> bool {
        matches!(self, EditOrigin::Import | EditOrigin::ImportedExcerpt)
    }
}

/// A change to an ignored file, other than to a small text file beside the source. It is listed apart.
#[apply(wire)]
#[derive(Copy)]
pub enum Aside {
    /// The file was deleted, or the command named it, so an undo gives it back.
    Taken,
    /// It may be a running server's, so an undo leaves it unless asked.
    Left,
}

/// One call's change to one path.
#[apply(wire)]
pub struct Edit {
    /// Rises with time. Zero until the store has numbered it.
    pub id: u32,
    /// For an outside change, the turn that was running, if any.
    pub turn: Option<u32>,
    pub call: Option<u32>,
    /// Relative to the root, with `/`; absolute if it lies outside.
    pub path: String,
    pub before: State,
    pub after: State,
    pub author: Author,
    pub doubt: Option<Doubt>,
    /// When the path changed, by its ctime.
    pub at: f64,
    pub ignored: bool,
    pub aside: Option<Aside>,
    /// Of what came or went. It shows a move where the contents cannot.
    pub identity: Option<f64>,
    /// When the file was made, if it has come from somewhere that the record does not cover.
    pub born: Option<f64>,
    /// The agent's only because it changed while a long command ran.
    pub incidental: bool,
    #[serde(default, skip_serializing_if = "EditOrigin::is_snapshot")]
    pub origin: EditOrigin,
    /// The earlier path, where a log says that the file was moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// An editor saw the user save it, so no turn that is reported later can claim it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_user: bool,
    pub review: Review,
    /// Marked as seen.
    pub reviewed: bool,
}

impl Edit {
    /// As a commit does. Returns whether it was pending.
    pub fn keep_if_pending(&mut self) -> bool {
        let was_pending = self.review.status == Status::Pending;
        if was_pending {
            self.review.status = Status::Kept;
            self.review.hunks.retain(|_, status| *status == Status::Undone);
        }
        was_pending
    }

    pub fn new(path: String, before: State, after: State, author: Author, at: f64) -> Edit {
        Edit {
            id: 0,
            turn: None,
            call: None,
            path,
            before,
            after,
            author,
            doubt: None,
            at,
            ignored: false,
            aside: None,
            identity: None,
            born: None,
            incidental: false,
            origin: EditOrigin::Snapshot,
            from: None,
            by_user: false,
            review: Review::default(),
            reviewed: false,
        }
    }
}

/// One prompt and its answer.
#[apply(wire)]
pub struct Turn {
    pub turn: u32,
    pub session: String,
    /// The host's own name for the turn.
    pub key: Option<String>,
    pub agent: String,
    pub prompt: String,
    pub started_at: f64,
    pub ended_at: Option<f64>,
    pub interrupted: bool,
    /// Why the record may lack changes.
    pub gaps: Vec<IncompleteReason>,
    /// Where an imported turn came from. Such a turn is read-only.
    pub source: Option<String>,
}

#[apply(wire)]
#[derive(Copy)]
pub enum IncompleteReason {
    /// The root is a home folder or a whole drive, so only file tools were recorded.
    BroadRoot,
    /// The tree is past the file limit, so only file tools were recorded.
    TooManyFiles,
    /// A call went ahead before the first capture had finished.
    CaptureUnfinished,
    RecordingFailed,
    /// The host reported the turn afterwards, and left calls out.
    ReportIncomplete,
}

/// How a tool can change files.
#[apply(wire)]
#[derive(Copy)]
pub enum WriteScope {
    /// Only the paths it names.
    Named,
    /// Any path: shell, MCP and unknown tools.
    Anywhere,
    /// It only reads, asks or starts a subagent.
    Nowhere,
}

#[apply(wire)]
#[derive(Copy)]
pub enum Phase {
    Open,
    /// Its session went on without it, so it was probably denied or cancelled. A late end still claims
    /// what changed meanwhile.
    Lapsed,
    /// Its turn ended without it.
    Abandoned,
    Ended,
}

/// One tool call.
#[apply(wire)]
pub struct Call {
    pub id: u32,
    pub turn: u32,
    pub session: String,
    pub key: String,
    pub subagent: Option<String>,
    pub tool: String,
    pub reach: WriteScope,
    pub paths: Vec<String>,
    pub phase: Phase,
    pub started_at: f64,
    pub ended_at: Option<f64>,
    /// Where git's HEAD stood when it started.
    pub head: Option<Head>,
    /// The agent's own log, which dates an end that no event reported.
    pub transcript: Option<String>,
    /// The start of a shell call's command line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// It could write only inside this folder of the root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confined_to: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mentions: Option<Mentions>,
}

/// The paths that a command line tells of, beside those that are captured for it.
#[apply(wire)]
#[derive(Default)]
pub struct Mentions {
    /// Files and folders that were there, and that it may copy from.
    pub sources: Vec<String>,
    /// Where it may move things to.
    pub destinations: Vec<String>,
    /// The nested repositories that it works in.
    pub repositories: Vec<String>,
    /// Outside paths that it is not known to write, so that nothing of what they hold is stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stamped: Vec<StampedPath>,
    /// Paths or patterns that it may remove, inside folders that are known by name alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unstored: Vec<String>,
}

#[apply(wire)]
pub struct StampedPath {
    /// As the system spells it.
    pub path: String,
    /// From before the command. It differs once the path, or anything in it, has changed.
    pub stamp: f64,
}

#[apply(wire)]
pub struct Head {
    /// The text of `HEAD`.
    pub name: String,
    /// The length of its reflog or, with reftables, when a ref last changed.
    pub offset: f64,
}
