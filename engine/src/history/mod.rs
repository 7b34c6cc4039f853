//! Questions about the history, from agents and from people: the tools, `why` and bisect.

mod bisect;
mod guard;
mod revert;
mod tools;
mod turns;
mod view;

pub use bisect::{Bisection, Layout};
pub use tools::{Tool, ToolContext, tools};

use crate::{Error, Result, Workspace};
use std::collections::BTreeSet;
use turnback_core::query::{self, Blame, History, WrittenFile};
use turnback_core::record::Cause;
use view::HistoryView;

impl Workspace {
    /// The turn and prompt behind each line of a file as it is on disk. An error for a private or binary file.
    pub fn why(&self, path: &str, cwd: Option<&str>) -> Result<Blame> {
        self.ask(&ToolContext::of_user(cwd), |history| query::blame(path, history))
    }

    /// The `[sha256: …]` text to add to a file tool's result, given the `versions` that its end recorded.
    pub fn version_note(&self, files: &[WrittenFile]) -> Result<Option<String>> {
        if files.is_empty() {
            return Ok(None);
        }
        self.ask(&ToolContext::default(), |history| Ok(query::version_note(files, history)))
    }

    /// A question only reads. If it meets a file that has changed unseen, that is recorded and it is put again:
    /// the change is a version, and may be a copy of a private file.
    fn ask<T>(
        &self,
        caller: &ToolContext,
        question: impl Fn(&dyn History) -> Result<T, String>,
    ) -> Result<T> {
        let (store, mut recorded) = (&self.context.store, BTreeSet::new());
        loop {
            let view = HistoryView::new(&self.context, caller, &recorded);
            let answer = store.reading(|| Ok(question(&view)))?;
            let (unrecorded, has_lost_file) = (view.unrecorded(), view.tree.has_lost_file());
            view.save_checks();
            if unrecorded.is_empty() {
                return answer.map_err(Error::bad_request);
            }
            self.context.check_recorded()?;
            if has_lost_file {
                self.recorder.snapshot_everything()?;
            }
            self.recorder.snapshot_named(&unrecorded, false, &Cause::default())?;
            recorded.extend(unrecorded);
        }
    }
}
