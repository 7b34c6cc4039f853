//! The review service: what the history holds, and the user's decisions on it. Every view and command calls this.

mod changes;
mod checkpoints;
mod comments;
mod commit_message;
mod commit_turns;
mod commits;
mod decisions;
mod editor;
mod export;
mod export_secrets;
mod hindrances;
mod log;
mod notices;
mod overview;
mod perform;
mod presence;
mod tree_view;

pub use changes::{ChangesRequest, ContentRequest, Encoding, Pair, RowsRequest, Side};
pub use checkpoints::{RestoreRequest, Restored};
pub use comments::{CommentsRequest, NewComment};
pub use commit_turns::{CommitRequest, Committed};
pub use decisions::{Decided, RedoRequest, UndoRequest, UnkeepRequest};
pub use editor::Opened;
pub use export::Export;
pub use log::{CallSummary, FileVersion, HistoryRequest};
pub use overview::{FileOfTurn, Overview};
pub use perform::Owner;
pub use presence::follow_record;
pub use tree_view::TreeView;

use crate::Result;
use crate::cache::ByteCache;
use crate::context::WorkspaceContext;
use crate::error::ErrorKind;
use crate::recorder::Recorder;
use crate::snapshot::Need;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use turnback_core::review::{ChangeSet, Comparisons};
use turnback_core::wire::{apply, wire};

/// While a view waits, git and the agent's log are read this often.
const POLL_MS: f64 = 1000.0;

#[apply(wire)]
pub struct WorkspaceStatus {
    pub root: String,
    /// Rises with every change to the history, whichever process made it.
    pub revision: u32,
    /// Turns that have not reported their end.
    pub running: Vec<u32>,
    /// Turns up to this number were dropped to keep the store under its cap.
    pub dropped_through: u32,
    pub can_redo: bool,
}

pub struct Review {
    pub context: Rc<WorkspaceContext>,
    recorder: Rc<Recorder>,
    comparisons: RefCell<Comparisons>,
    /// Each open view asks for its set again whenever anything is recorded.
    sets: RefCell<ByteCache<String, Rc<ChangeSet>>>,
    polled_at: Cell<f64>,
    /// During `for_one_command`.
    is_fresh: Cell<bool>,
}

impl Review {
    pub fn new(recorder: Rc<Recorder>) -> Review {
        let sets = RefCell::new(ByteCache::new(8 << 20));
        Review {
            context: recorder.context.clone(),
            recorder,
            comparisons: RefCell::default(),
            sets,
            polled_at: Cell::new(0.0),
            is_fresh: Cell::new(false),
        }
    }

    /// Takes in what has happened outside the history, if that can be stored at once: a read waits for no writer,
    /// and must work on a full disk. What fails is tried again at the next request.
    fn refresh(&self) {
        if !self.is_fresh.get() {
            self.refresh_commits();
            let _ = self.context.store.without_waiting(|| self.follow());
        }
    }

    fn refresh_commits(&self) {
        let _ = self.context.store.without_waiting(|| commits::keep_committed(&self.context));
    }

    /// Catches up once for all the reads of `work`, which share the versions that they inflate too.
    pub fn for_one_command<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.context.store.versions.holding(|| {
            self.refresh_commits();
            self.catch_up()?;
            self.is_fresh.set(true);
            let result = work();
            self.is_fresh.set(false);
            Ok(result)
        })
    }

    pub fn status(&self) -> Result<WorkspaceStatus> {
        self.refresh();
        self.stored_status()
    }

    fn stored_status(&self) -> Result<WorkspaceStatus> {
        let store = &self.context.store;
        store.reading(|| {
            Ok(WorkspaceStatus {
                root: self.context.disk.root.clone(),
                revision: store.revision()?,
                running: self.running()?,
                dropped_through: store.dropped_through()?,
                can_redo: store.has_undos()?,
            })
        })
    }

    fn running(&self) -> Result<Vec<u32>> {
        Ok(self.context.store.running_turns(self.context.now())?.iter().map(|turn| turn.turn).collect())
    }

    /// The status, for a view that waits for the next revision and asks many times a second. It may leave work
    /// for `Recorder::tick`.
    pub fn poll(&self) -> Result<WorkspaceStatus> {
        if self.context.now() - self.polled_at.get() >= POLL_MS {
            self.polled_at.set(self.context.now());
            self.refresh();
            if self.recorder.has_unreported_end()? {
                self.recorder.catch_up_in_background();
            }
        }
        self.stored_status()
    }

    /// What must be read before `catch_up` or an undo.
    pub fn need_to_catch_up(&self) -> Result<Option<Need>> {
        self.recorder.need_to_catch_up()
    }

    /// Lists what interrupted calls have changed, and brings statuses up to the disk. Call it
    /// when the user opens a view; an undo does it itself. It is left to whichever process is writing, if one is.
    pub fn catch_up(&self) -> Result<()> {
        match self.context.store.without_waiting(|| self.catch_up_fully()) {
            Err(error) if matches!(error.kind, ErrorKind::Busy | ErrorKind::DiskFull) => Ok(()),
            result => result,
        }
    }

    fn catch_up_fully(&self) -> Result<()> {
        self.recorder.catch_up()?;
        self.follow()
    }

    /// A read stores nothing while recording is off, nor of a root that is gone, which may only have moved.
    fn follow(&self) -> Result<()> {
        let is_followed = self.context.is_recorded() && self.context.disk.stat("").is_some();
        if is_followed { self.follow_disk() } else { follow_record(&self.context) }
    }

    /// Which of these paths hold contents that must reach no export and no agent.
    pub fn private_paths(&self, paths: Vec<String>) -> Result<Vec<String>> {
        self.context.ignore.expire();
        let if_private =
            |path: String| self.context.is_private(&path).map(|is| is.then_some(path)).transpose();
        paths.into_iter().filter_map(if_private).collect()
    }
}
