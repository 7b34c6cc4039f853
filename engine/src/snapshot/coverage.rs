//! How much of the tree is captured, and the capture that is under way.

use super::capture::{Capture, Progress};
use crate::context::WorkspaceContext;
use crate::store::Meta;
use crate::{Result, location};
use std::cell::{OnceCell, RefCell};
use turnback_core::history::IncompleteReason;
use turnback_core::record::visibility::IGNORE_FILE;

/// A tree that was too large is counted again after this long, or once its ignore file changes.
const RECOUNT_MS: f64 = 3_600_000.0;

#[derive(serde::Serialize, serde::Deserialize)]
struct Refusal {
    at: f64,
    /// When the root's ignore file had last changed.
    rules: f64,
}

const TOO_MANY_FILES: Meta<Refusal> = Meta::new("tooManyFiles");
const CAPTURED_AT: Meta<f64> = Meta::new("capturedAt");

/// Hears how many paths are captured, of how many.
pub type OnProgress = Box<dyn Fn(usize, usize)>;

#[derive(PartialEq)]
pub enum Captured {
    /// As far as it can be.
    Wholly,
    Partly,
    /// Partly, and nothing more can be done until the host's event loop has run.
    AwaitingCompression,
}

#[derive(Default)]
pub struct Coverage {
    /// With whether it is of the root.
    running: RefCell<Option<(Capture, bool)>>,
    is_broad: OnceCell<bool>,
    on_progress: Option<OnProgress>,
}

fn rules_date(context: &WorkspaceContext) -> f64 {
    context.disk.stat(IGNORE_FILE).map_or(0.0, |rules| rules.modified_at)
}

impl Coverage {
    pub fn new(on_progress: Option<OnProgress>) -> Coverage {
        Coverage { on_progress, ..Coverage::default() }
    }

    /// When the first capture was complete.
    pub fn captured_at(context: &WorkspaceContext) -> Result<f64> {
        Ok(context.store.meta(&CAPTURED_AT)?.unwrap_or(0.0))
    }

    /// Why only file tools can be recorded here, if so.
    pub fn limit(&self, context: &WorkspaceContext) -> Result<Option<IncompleteReason>> {
        if *self.is_broad.get_or_init(|| location::is_broad(&*context.world, &context.disk.root)) {
            return Ok(Some(IncompleteReason::BroadRoot));
        }
        let stands = |refusal: &Refusal| {
            context.now() - refusal.at < RECOUNT_MS && refusal.rules == rules_date(context)
        };
        Ok(context.store.meta(&TOO_MANY_FILES)?.filter(stands).map(|_| IncompleteReason::TooManyFiles))
    }

    pub fn give_up(&self, context: &WorkspaceContext) -> Result<()> {
        context.store.transaction(|| {
            context
                .store
                .set_meta(&TOO_MANY_FILES, &Refusal { at: context.now(), rules: rules_date(context) })?;
            context.store.tree.clear()
        })
    }

    pub fn is_capturing(&self) -> bool {
        self.running.borrow().is_some()
    }

    /// Takes one step of capturing what is missing. With `may_block` it waits for other threads itself.
    pub fn advance(&self, context: &WorkspaceContext, may_block: bool) -> Result<Captured> {
        let running = self.running.take();
        let Some((mut capture, is_first)) =
            running.map_or_else(|| self.begin(context), |own| Ok(Some(own)))?
        else {
            return Ok(Captured::Wholly);
        };
        context.watcher.borrow_mut().distrust();
        let progress = capture.advance(context, may_block)?;
        if let Some(on_progress) = self.on_progress.as_ref().filter(|_| capture.done > 0) {
            on_progress(capture.done, capture.total);
        }
        let captured = match progress {
            Progress::Working => Captured::Partly,
            Progress::Compressing => Captured::AwaitingCompression,
            Progress::TooManyFiles => return self.give_up(context).map(|()| Captured::Wholly),
            Progress::Done => {
                if is_first || Coverage::captured_at(context)? == 0.0 {
                    context.store.transaction(|| context.store.set_meta(&CAPTURED_AT, &context.now()))?;
                }
                return Ok(Captured::Wholly);
            }
        };
        self.running.replace(Some((capture, is_first)));
        Ok(captured)
    }

    fn begin(&self, context: &WorkspaceContext) -> Result<Option<(Capture, bool)>> {
        let mut folders = context.store.tree.unlisted()?;
        if folders.is_empty() || self.limit(context)?.is_some() {
            return Ok(None);
        }
        // A folder that cannot be read stays unlisted, and is no reason to wait.
        let disk = &context.disk;
        folders.retain(|folder| {
            matches!(disk.list(folder), Ok(Some(_)))
                || disk.find(folder).is_ok_and(|found| found.is_nothing())
        });
        context.ignore.expire();
        let is_first = folders.iter().any(String::is_empty);
        Ok((!folders.is_empty()).then(|| (Capture::of(folders), is_first)))
    }
}
