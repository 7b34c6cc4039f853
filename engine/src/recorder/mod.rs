//! Takes a host's events, has a snapshot taken when the core says so, and stores what the core makes of it.

mod attribution;
mod background;
mod catch_up;
mod copies;
mod events;
mod pending_writes;
mod reporter;
mod repository;

pub use attribution::attribute_unprompted;
pub use events::Recorded;

use crate::context::WorkspaceContext;
use crate::snapshot::{Coverage, Need, OnProgress, Snapshotter, Survey, Surveyed, Wait};
use crate::{Result, journal};
use background::Background;
use pending_writes::PendingWritePoller;
use reporter::Following;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use turnback_core::history::IncompleteReason;
use turnback_core::paths;
use turnback_core::record::visibility::IGNORE_FILE;
use turnback_core::record::{Cause, claim_for_user};

const USUAL_PATIENCE_MS: f64 = 20_000.0;

pub struct RecorderOptions {
    /// The process lives on between events, so it watches the tree, and its host calls `tick`.
    pub resident: bool,
    /// How long a command waits for the first capture, in milliseconds.
    pub patience: f64,
    pub on_progress: Option<OnProgress>,
}

impl Default for RecorderOptions {
    fn default() -> RecorderOptions {
        RecorderOptions { resident: false, patience: USUAL_PATIENCE_MS, on_progress: None }
    }
}

pub struct Recorder {
    pub context: Rc<WorkspaceContext>,
    coverage: Coverage,
    resident: bool,
    patience: f64,
    /// For the request that is next.
    prepared: RefCell<Option<Preparation>>,
    background: RefCell<Background>,
    pending_writes: RefCell<PendingWritePoller>,
    following: RefCell<Following>,
}

struct Preparation {
    survey: Survey,
    has_applied_rules: bool,
}

impl Recorder {
    pub fn new(context: Rc<WorkspaceContext>, options: RecorderOptions) -> Recorder {
        let RecorderOptions { resident, patience, on_progress } = options;
        let (prepared, background, pending_writes, following) = Default::default();
        Recorder {
            context,
            coverage: Coverage::new(on_progress),
            resident,
            patience,
            prepared,
            background,
            pending_writes,
            following,
        }
    }

    /// Does a bounded part of the reading that the next request needs, so that the request itself is short.
    /// Nothing once all is read. It is only for a host's comfort: a request reads whatever is left.
    pub fn prepare(&self, need: impl FnOnce() -> Result<Option<Need>>) -> Result<Option<Wait>> {
        if self.prepared.borrow().is_none() && !self.context.is_recorded() {
            return Ok(None);
        }
        let preparation = match self.prepared.take() {
            Some(begun) => Some(begun),
            None => need()?.map(|need| Preparation { survey: Survey::new(need), has_applied_rules: false }),
        };
        let Some(mut preparation) = preparation else { return Ok(None) };
        let wait = self.advance(&mut preparation, false)?;
        self.prepared.replace(Some(preparation));
        Ok(wait)
    }

    /// Call it after each prepared request, which may not have used what was read for it.
    pub fn discard_prepared(&self) {
        self.prepared.take();
    }

    fn advance(&self, preparation: &mut Preparation, may_block: bool) -> Result<Option<Wait>> {
        let Preparation { survey, has_applied_rules } = preparation;
        if let Some(wait) = survey.advance(&self.context, &self.coverage, may_block)? {
            return Ok(Some(wait));
        }
        // New rules may bring folders into view, and those too must be captured before a command runs.
        let has_new_rules =
            survey.found.suspects.iter().flatten().any(|path| paths::name(path) == IGNORE_FILE);
        let awaits_capture = survey.need.capture_until.is_some() && survey.found.incomplete.is_none();
        if !has_new_rules || !awaits_capture || std::mem::replace(has_applied_rules, true) {
            return Ok(None);
        }
        self.snapshot(&Cause::default(), &survey.found, self.context.now())?;
        *survey = Survey::new(survey.need);
        Ok(Some(Wait::Breather))
    }

    fn survey(&self, need: Need) -> Result<Surveyed> {
        let prepared = self.prepared.take().filter(|prepared| prepared.survey.need == need);
        let mut preparation =
            prepared.unwrap_or(Preparation { survey: Survey::new(need), has_applied_rules: false });
        while self.advance(&mut preparation, true)?.is_some() {}
        Ok(preparation.survey.found)
    }

    /// A transaction with a snapshotter. It first rolls back an undo that was interrupted; while that fails, the
    /// undo's files are passed over.
    pub fn with_snapshotter<T>(&self, work: impl FnOnce(&mut Snapshotter) -> Result<T>) -> Result<T> {
        self.context.store.transaction(|| {
            let unfinished = journal::roll_back(&self.context)?;
            let mut snapshotter = Snapshotter::new(&self.context);
            snapshotter.pass_over(unfinished.into_iter().flat_map(|unfinished| unfinished.paths));
            work(&mut snapshotter)
        })
    }

    /// Captures the tree now, so that no call has to wait for that.
    pub fn capture(&self) -> Result<()> {
        if !self.context.is_recorded() {
            return Ok(());
        }
        self.survey(Need::CAPTURE).map(drop)
    }

    /// The same, a bounded part at a time. Nothing once it is done.
    pub fn capture_some(&self) -> Result<Option<Wait>> {
        Survey::new(Need::CAPTURE).advance(&self.context, &self.coverage, false)
    }

    /// Brings the whole record up to the disk. Returns why that cannot be done here, if so.
    pub fn snapshot_everything(&self) -> Result<Option<IncompleteReason>> {
        self.snapshot_for(Need::EVERYTHING)
    }

    fn snapshot_for(&self, need: Need) -> Result<Option<IncompleteReason>> {
        let surveyed = self.survey(need)?;
        if surveyed.incomplete.is_none() {
            self.snapshot(&Cause::default(), &surveyed, self.context.now())?;
        }
        self.coverage.limit(&self.context)
    }

    /// Records what has become of these paths, in view or not. They were `announced` if a call has named them.
    pub fn snapshot_named<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a String>,
        announced: bool,
        cause: &Cause,
    ) -> Result<()> {
        self.with_snapshotter(|snapshotter| {
            paths.into_iter().try_for_each(|path| snapshotter.check_named(path, announced).map(drop))?;
            attribute_unprompted(&self.context, snapshotter.take_seen()?, cause)
        })
    }

    /// For editors, before they save files: whatever is in them so far is not from this save.
    pub fn before_user_save(&self, paths: &[String]) -> Result<()> {
        self.notice(&self.located(paths), &Cause::default())
    }

    /// After the save, the change is the user's, even while a command is running. With the times between which
    /// it was saved, that holds even if another process has seen the change first. The two ends of a rename
    /// must come together.
    pub fn after_user_save(&self, paths: &[String], during: Option<(f64, f64)>) -> Result<()> {
        let (store, paths) = (&self.context.store, self.located(paths));
        store.transaction(|| {
            self.notice(&paths, &Cause { by_user: true, ..Cause::default() })?;
            let Some((began, ended)) = during else { return Ok(()) };
            let mut recent = store.edits_since(began)?;
            recent.retain(|edit| paths.contains(&edit.path));
            store.save_edits(&claim_for_user(recent, began, ended))
        })
    }

    fn located(&self, paths: &[String]) -> BTreeSet<String> {
        paths.iter().map(|path| self.context.disk.locate(path, None)).collect()
    }

    fn notice(&self, paths: &BTreeSet<String>, cause: &Cause) -> Result<()> {
        if !self.context.is_recorded() {
            return Ok(());
        }
        self.with_snapshotter(|snapshotter| {
            snapshotter.check_all(paths)?;
            attribute_unprompted(&self.context, snapshotter.take_seen()?, cause)
        })
    }
}
