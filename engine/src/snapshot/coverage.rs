//! How much of the tree is captured, and the capture that is under way.

use super::capture::{Capture, Progress};
use super::fill::Fill;
use super::reclassify::apply_outer_rules;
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

/// In the order in which they come.
enum Work {
    Source { capture: Capture, is_first: bool },
    IgnoredFolders(Capture),
    BudgetedFiles(Fill),
}

#[derive(Default)]
pub struct Coverage {
    running: RefCell<Option<Work>>,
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

    /// Whether what is under way is only of ignored or large files.
    pub fn has_source(&self) -> bool {
        !matches!(*self.running.borrow(), Some(Work::Source { .. }))
    }

    /// Whether every path that is missing is at least known by name.
    pub fn has_names(&self) -> bool {
        matches!(*self.running.borrow(), None | Some(Work::BudgetedFiles(_)))
    }

    /// Takes one step of capturing what is missing. With `may_block` it waits for other threads itself.
    pub fn advance(&self, context: &WorkspaceContext, may_block: bool) -> Result<Captured> {
        let running = self.running.take();
        let Some(mut work) = running.map_or_else(|| self.begin(context, 0), |own| Ok(Some(own)))? else {
            return Ok(Captured::Wholly);
        };
        let (progress, stage) = match &mut work {
            Work::Source { capture, .. } => (self.capture_some(context, capture, may_block)?, 1),
            Work::IgnoredFolders(capture) => (self.capture_some(context, capture, may_block)?, 2),
            Work::BudgetedFiles(fill) => (
                fill.advance(context)
                    .map(|()| if fill.is_done() { Progress::Done } else { Progress::Working })?,
                3,
            ),
        };
        let (next, captured) = match progress {
            Progress::Working => (Some(work), Captured::Partly),
            Progress::Compressing => (Some(work), Captured::AwaitingCompression),
            Progress::TooManyFiles => return self.give_up(context).map(|()| Captured::Wholly),
            Progress::Done => {
                if matches!(work, Work::Source { is_first: true, .. })
                    || Coverage::captured_at(context)? == 0.0
                {
                    context.store.transaction(|| context.store.set_meta(&CAPTURED_AT, &context.now()))?;
                }
                let next = self.begin(context, stage)?;
                let captured = if next.is_some() { Captured::Partly } else { Captured::Wholly };
                (next, captured)
            }
        };
        self.running.replace(next);
        Ok(captured)
    }

    fn capture_some(
        &self,
        context: &WorkspaceContext,
        capture: &mut Capture,
        may_block: bool,
    ) -> Result<Progress> {
        context.watcher.borrow_mut().distrust();
        let progress = capture.advance(context, may_block)?;
        if let Some(on_progress) = self.on_progress.as_ref().filter(|_| capture.done > 0) {
            on_progress(capture.done, capture.total);
        }
        Ok(progress)
    }

    /// The first work that there is, after so many kinds of it.
    fn begin(&self, context: &WorkspaceContext, done: u8) -> Result<Option<Work>> {
        let WorkspaceContext { disk, ignore, store, .. } = context;
        let (mut folders, is_waiting) = (store.tree.unlisted()?, store.tree.has_waiting_files()?);
        if (folders.is_empty() && !is_waiting) || self.limit(context)?.is_some() {
            return Ok(None);
        }
        // A folder that cannot be read stays unlisted, and is no reason to wait.
        folders.retain(|(folder, _)| {
            matches!(disk.list(folder), Ok(Some(_)))
                || disk.find(folder).is_ok_and(|found| found.is_nothing())
        });
        let is_first = folders.iter().any(|(folder, _)| folder.is_empty());
        if is_first {
            store.transaction(|| apply_outer_rules(context, None))?;
        }
        ignore.expire();
        let of_kind = |are_ignored: bool| {
            let own: Vec<String> =
                folders.iter().filter(|own| own.1 == are_ignored).map(|own| own.0.clone()).collect();
            (!own.is_empty()).then(|| Capture::of(own, are_ignored))
        };
        Ok(match (of_kind(false).filter(|_| done < 1), of_kind(true).filter(|_| done < 2)) {
            (Some(capture), _) => Some(Work::Source { capture, is_first }),
            (_, Some(capture)) => Some(Work::IgnoredFolders(capture)),
            _ => (is_waiting && done < 3).then(|| Fill::plan(context)).transpose()?.map(Work::BudgetedFiles),
        })
    }
}
