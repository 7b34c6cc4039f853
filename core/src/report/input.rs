//! What a host says about a finished turn, and what the recorder knows of that time.

use crate::history::{Call, Edit, Head, IncompleteReason, State, Turn, WriteScope};
use crate::wire::{apply, wire, wire_union};

#[apply(wire)]
pub struct TurnReport {
    pub agent: String,
    pub session: String,
    /// Unique within the session. A second report with the same key is ignored.
    pub key: String,
    /// What `expectTurn` was given for this turn. It may repeat.
    #[serde(default)]
    pub label: Option<String>,
    /// The agent's own name for the session. If its hooks have recorded the turn, that record stands.
    #[serde(default)]
    pub alias: Option<String>,
    /// The folder that relative paths start from. The root by default.
    #[serde(default)]
    pub cwd: Option<String>,
    #[serde(default)]
    pub prompt: String,
    pub started_at: f64,
    pub ended_at: f64,
    #[serde(default)]
    pub interrupted: bool,
    /// Oldest first.
    pub calls: Vec<ReportedCall>,
    /// Calls may be missing.
    #[serde(default)]
    pub incomplete: bool,
    /// The agent's own patch of the whole turn, with paths from the root. Empty if nothing changed.
    #[serde(default)]
    pub turn_diff: Option<String>,
    /// The path of Codex's own log of the session, which has every file of each patch.
    #[serde(default)]
    pub codex_log: Option<String>,
    #[serde(default)]
    pub evidence: Evidence,
}

/// Which account of the agent's edits to go by.
#[apply(wire)]
#[derive(Copy, Default)]
pub enum Evidence {
    /// The turn's diff if there is one, else the calls' records.
    #[default]
    Auto,
    Native,
    Edits,
}

#[apply(wire)]
pub struct ReportedCall {
    pub key: String,
    pub tool: String,
    /// `anywhere` too for a file tool whose records may leave files out.
    pub reach: WriteScope,
    pub started_at: f64,
    pub ended_at: f64,
    #[serde(default)]
    pub records: Vec<EditRecord>,
}

/// What a host remembers of one call's change to one file.
#[apply(wire_union)]
pub enum EditRecord {
    Replace {
        path: String,
        before: String,
        after: String,
    },
    /// The whole file afterwards.
    Write {
        path: String,
        content: String,
    },
    /// Hunks, with or without file headers and line numbers.
    Patch {
        path: String,
        diff: String,
    },
    /// The call named the file. Its record is cut short, or says no more.
    Touch {
        path: String,
    },
}

/// A look at the whole tree, taken when the host announced a turn.
#[apply(wire)]
pub struct Opening {
    pub session: String,
    pub label: Option<String>,
    pub at: f64,
    /// Edits from this number on were found by later looks, so their `before` dates from within the turn.
    pub first_edit: u32,
    pub head: Option<Head>,
    /// When the tree was last looked at for this turn.
    pub active_at: f64,
}

/// A file that a record names and no snapshot covers, as it is now.
#[apply(wire)]
pub struct Unwatched {
    pub path: String,
    pub state: State,
    pub ignored: bool,
    /// No look covers it even now, as opposed to the first capture having come too late.
    pub out_of_view: bool,
}

#[apply(wire)]
pub struct Circumstances {
    pub opening: Option<Opening>,
    /// The edits found since the turn began, oldest first.
    pub edits: Vec<Edit>,
    pub unwatched: Vec<Unwatched>,
    /// When the other turns began that are still under way.
    pub rivals: Vec<f64>,
    /// The calls of other turns that ended after this one began, or have yet to.
    pub other_calls: Vec<Call>,
    /// When the first capture was complete.
    pub captured_at: f64,
    pub gap: Option<IncompleteReason>,
    pub head: Option<Head>,
    /// What HEAD's reflog gained since the opening.
    pub reflog: String,
    pub next_turn: u32,
    pub next_call: u32,
}

#[apply(wire)]
pub struct Settled {
    pub turn: Turn,
    pub calls: Vec<Call>,
    /// New if their id is zero, else changed.
    pub edits: Vec<Edit>,
    /// Edits to delete once those are stored. Others now hold their changes.
    pub dropped: Vec<u32>,
}
