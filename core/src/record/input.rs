//! What the recorder is given for one event, and what it hands back to be stored.

use super::HostEvent;
use crate::history::{Aside, Call, Edit, Head, IncompleteReason, State, Turn};
use crate::wire::{apply, wire};

/// The part of the record that an event can concern.
#[apply(wire)]
#[derive(Default)]
pub struct Context {
    /// The turn that the event's key names.
    pub keyed: Option<Turn>,
    /// The session's latest turn.
    pub latest: Option<Turn>,
    /// The call that the event names.
    pub call: Option<Call>,
    /// Every session's open and lapsed calls, oldest first.
    pub live: Vec<Call>,
    /// Turns that are under way, oldest first.
    pub running: Vec<Turn>,
    pub next_turn: u32,
    pub next_call: u32,
}

/// One path that differs from how it was last seen.
#[apply(wire)]
pub struct Seen {
    pub path: String,
    pub before: State,
    pub after: State,
    /// The latest time at which it can have changed.
    pub at: f64,
    pub ignored: bool,
    /// The watcher should have reported it, and did not.
    pub missed: bool,
    /// Nothing was looking at the path, so no call can be held to account for it.
    pub unwatched: bool,
    pub aside: Option<Aside>,
    /// What stays the same through a rename: of what has come or, if nothing has, of what went.
    pub identity: Option<f64>,
    /// When a file was made that came from no path here, has no other name, and has bytes that the store never held.
    pub born: Option<f64>,
    /// When that file was last written.
    pub written: Option<f64>,
}

#[apply(wire)]
pub struct Ending {
    pub call: u32,
    pub at: f64,
    /// When the tool really began, after any wait for permission.
    pub began: Option<f64>,
    /// It was denied, and never ran.
    pub refused: bool,
}

/// What was found on disk when the event arrived.
#[derive(Default)]
pub struct Snapshot {
    pub seen: Vec<Seen>,
    /// Named paths that had never been looked at before.
    pub unknown: Vec<String>,
    pub incomplete: Option<IncompleteReason>,
}

/// What the rules may ask of git, the agents' logs and the store.
pub trait Sources {
    fn head(&self) -> Option<Head>;
    /// What HEAD's reflog has gained since it had this offset.
    fn reflog_since(&self, offset: f64) -> String;
    /// When a live call really ended, where its agent's log says.
    fn ending(&self, call: &Call) -> Option<Ending>;
    /// When the hooks that follow a call had all run, where its agent's log says.
    fn hooks_ended(&self, call: u32) -> Option<f64>;
    fn last_edit(&self, path: &str) -> Option<Edit>;
    /// Whether two versions of the file differ in nothing but layout.
    fn is_layout(&self, path: &str, before: &str, after: &str) -> bool;
    /// The latest that have ended, newest first.
    fn recent_calls(&self) -> &[Call];
    fn edits_of(&self, call: &Call) -> Vec<Edit>;
    /// What other turns have listed since the call began, apart from the edits of their file tools.
    fn edits_beside(&self, call: &Call) -> Vec<Edit>;
}

/// A snapshot, with the stored edits that the end of a call can change.
#[derive(Clone)]
pub(crate) struct Findings {
    pub seen: Vec<Seen>,
    pub unknown: Vec<String>,
    /// Those already listed under the call.
    pub provisional: Vec<Edit>,
    /// Those listed beside it.
    pub meanwhile: Vec<Edit>,
}

/// Why the disk is looked at.
#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct Cause {
    pub event: Option<HostEvent>,
    /// The user is at the controls, so calls still open have probably been cancelled.
    pub settle: bool,
    /// An editor saw the user save these very changes.
    pub by_user: bool,
    /// A file tool is waiting, so changes to its paths are not its own unless its end says so.
    pub waiting: bool,
}

#[apply(wire)]
#[derive(Default)]
pub struct Entries {
    /// The turn that the event belongs to.
    pub turn: Option<u32>,
    /// New or changed.
    pub turns: Vec<Turn>,
    pub calls: Vec<Call>,
    /// New if their id is zero, else changed.
    pub edits: Vec<Edit>,
    /// Edits to delete once those are stored. Others now hold their changes.
    pub dropped: Vec<u32>,
    /// The user has just given a prompt, so the agent can be told what was undone.
    pub prompted: bool,
    /// A reason why the turn is incomplete, which the user has not been told yet.
    pub new_gap: Option<IncompleteReason>,
}
