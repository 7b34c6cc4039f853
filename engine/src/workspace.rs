//! One root folder and its history: the front door.
//!
//! ```text
//! let workspace = Workspace::open(&world, folder, WorkspaceOptions::default())?;
//! workspace.record(&event, world.now());
//! workspace.review.undo(&request)?;
//! ```

use crate::context::WorkspaceContext;
use crate::recorder::{Recorded, Recorder, RecorderOptions};
use crate::review::{Review, follow_record};
use crate::world::{Files, World};
use crate::{Result, location, upkeep};
use std::rc::Rc;
use std::sync::Arc;
use turnback_core::record::{Action, HostEvent};
use turnback_core::report::TurnReport;
use turnback_core::wire::{apply, wire};

#[derive(Default)]
pub struct WorkspaceOptions {
    /// Where the stores are. `$TURNBACK_HOME`, or else the user's data folder, by default.
    pub home: Option<String>,
    /// The folder is the root itself, even inside a git work tree. It may be gone, and its history remain.
    pub exact: bool,
    /// In place of the system's, for everything inside the workspace.
    pub files: Option<Arc<dyn Files>>,
    pub recorder: RecorderOptions,
}

#[apply(wire)]
pub struct Reported {
    pub turn: u32,
    /// What went wrong after the turn was stored.
    pub warning: Option<String>,
}

/// A process that keeps one open calls `context.begin_request` before each request but `record`.
pub struct Workspace {
    pub context: Rc<WorkspaceContext>,
    pub recorder: Rc<Recorder>,
    pub review: Review,
}

impl Workspace {
    /// Opens the workspace that a folder belongs to: its git work tree, else the folder itself.
    pub fn open(world: &World, folder: &str, options: WorkspaceOptions) -> Result<Workspace> {
        let files = options.files.unwrap_or_else(|| world.files());
        let root = match options.exact {
            true => files.real_path(folder).unwrap_or_else(|_| folder.to_owned()),
            false => location::find_root(&**world, folder)?,
        };
        let home = options.home.unwrap_or_else(|| location::default_home(&**world));
        let context = Rc::new(WorkspaceContext::open(world, files, root, home, options.recorder.resident)?);
        let recorder = Rc::new(Recorder::new(context.clone(), options.recorder));
        Ok(Workspace { context, review: Review::new(recorder.clone()), recorder })
    }

    pub fn root(&self) -> &str {
        &self.context.disk.root
    }

    /// Records one event, which the host raised at `at`. It never fails: a fault comes back as a warning.
    pub fn record(&self, event: &HostEvent, at: f64) -> Recorded {
        if let Err(error) = self.context.begin_recording() {
            return Recorded::failed(&error);
        }
        let recorded = self.recorder.record(event, at);
        // What is out of the files now must be known before the new turn can write it again.
        if recorded.turn.is_some()
            && matches!(event.action, Action::TurnStart { .. } | Action::ParallelTurnStart { .. })
        {
            let _ = self.context.store.without_waiting(|| follow_record(&self.context));
        }
        let ends_turn = recorded.turn.is_some() && matches!(event.action, Action::TurnEnd { .. });
        Recorded { warning: ends_turn.then(|| self.apply_caps()).flatten().or(recorded.warning), ..recorded }
    }

    /// For hosts that report a turn only once it is over.
    pub fn report_turn(&self, report: TurnReport) -> Result<Reported> {
        Ok(Reported { turn: self.recorder.report_turn(report)?, warning: self.apply_caps() })
    }

    /// Gives a warning if it fails, or costs a checkpoint.
    fn apply_caps(&self) -> Option<String> {
        match upkeep::enforce_caps(&self.context).map(|collected| collected.dropped_checkpoints) {
            Ok(names) if names.is_empty() => None,
            Ok(names) => Some(format!(
                "Turnback dropped checkpoint {} to keep the history under its size cap.",
                names.join(", ")
            )),
            Err(error) => Some(format!("Turnback could not apply its size caps: {error}")),
        }
    }
}
