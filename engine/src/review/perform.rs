//! From a request to the disk: take a snapshot of the files concerned, plan, and have the journal write.

use super::{Review, TreeView};
use crate::disk::stamp::Stamp;
use crate::error::ErrorKind;
use crate::journal::{self, Intent};
use crate::recorder::attribute_unprompted;
use crate::snapshot::Snapshotter;
use crate::store::tree::Entry;
use crate::{Error, Result};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::history::{Author, Edit, State};
use turnback_core::paths;
use turnback_core::record::Cause;
use turnback_core::undo::{Outcome, Plan, Verdict, Workspace, Write};

/// Each is lost only to another process that takes the lock between the intent and the writes.
const MAX_ATTEMPTS: u32 = 100;

/// The turn and call that a write belongs to.
#[derive(Clone, Copy, Default)]
pub struct Owner {
    pub turn: Option<u32>,
    pub call: Option<u32>,
}

/// A request that writes files. `Notes` is what its plan leaves for `remember`.
pub(super) struct Job<'a, Notes> {
    pub dry_run: bool,
    /// Those that it is known to concern.
    pub paths: BTreeSet<String>,
    pub plan: &'a dyn Fn(&TreeView) -> Result<(Plan, Notes)>,
    /// Stores what goes with the writes, in their transaction. Gives the identity of the undo, if it is one.
    pub remember: &'a dyn Fn(&Plan, &Notes) -> Result<Option<u32>>,
}

enum Planned<Notes> {
    /// The record is behind the disk for these paths.
    Unrecorded {
        paths: BTreeSet<String>,
        has_lost_file: bool,
    },
    Ready {
        plan: Box<Plan>,
        notes: Notes,
        intent: Option<Intent>,
    },
}

impl Review {
    pub(super) fn perform<Notes>(&self, job: &Job<Notes>) -> Result<Outcome> {
        let store = &self.context.store;
        store.versions.holding(|| {
            let mut recorded = BTreeSet::new();
            for _ in 0..MAX_ATTEMPTS {
                let plan = || self.plan(job, &recorded);
                match if job.dry_run { store.reading(plan) } else { store.durably(plan) }? {
                    Planned::Unrecorded { paths, has_lost_file } => {
                        if has_lost_file {
                            self.recorder.snapshot_everything()?;
                        }
                        self.recorder.snapshot_named(&paths, false, &Cause::default())?;
                        recorded.extend(paths);
                    }
                    Planned::Ready { plan, intent: None, .. } => return Ok(plan.outcome),
                    Planned::Ready { plan, notes, intent: Some(intent) } => {
                        if let Some(undo) =
                            self.write(&intent, &plan.writes, || (job.remember)(&plan, &notes))?
                        {
                            return Ok(Outcome { undo, ..plan.outcome });
                        }
                    }
                }
            }
            Err(Error::new(
                ErrorKind::Busy,
                "The history is too busy just now. Nothing was written; try again.",
            ))
        })
    }

    /// A path that is `recorded` has just had its snapshot. If it differs again it is planned as it is now.
    fn plan<Notes>(&self, job: &Job<Notes>, recorded: &BTreeSet<String>) -> Result<Planned<Notes>> {
        let context = &*self.context;
        if !job.dry_run
            && let Some(unfinished) = journal::roll_back(context)?
        {
            return Err(unfinished.cause.while_doing("An earlier undo must be rolled back first"));
        }
        let view = TreeView::new(context);
        let unrecorded = || {
            let paths = &view.unrecorded() - recorded;
            (!paths.is_empty()).then(|| Planned::Unrecorded { paths, has_lost_file: view.has_lost_file() })
        };
        job.paths.iter().for_each(|path| drop(view.state(path)));
        if let Some(unrecorded) = unrecorded() {
            return Ok(unrecorded);
        }
        let (mut plan, notes) = (job.plan)(&view)?;
        // It can lead to other paths, as by following a rename.
        if let Some(unrecorded) = unrecorded() {
            return Ok(unrecorded);
        }
        plan.outcome.running = self.running()?;
        let goes_ahead = plan.outcome.verdict == Verdict::Done && !job.dry_run;
        let intent = goes_ahead.then(|| journal::announce(context, &plan.writes)).transpose()?;
        Ok(Planned::Ready { plan: Box::new(plan), notes, intent })
    }

    /// Nothing if another process withdrew the intent.
    fn write<T>(
        &self,
        intent: &Intent,
        writes: &[Write],
        remember: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let context = &*self.context;
        let written = context.store.transaction(|| {
            if !journal::carry_out(context, intent)? {
                return Ok(None);
            }
            let remembered = remember()?;
            self.take_into_tree(writes)?;
            super::follow_record(context).map(|()| Some(remembered))
        });
        written.map_err(|cause| {
            let message = match self.roll_back() {
                Ok(()) => format!("{cause}. Nothing was changed."),
                Err(second) => format!(
                    "{cause}. The next command will put back the files already written; \
                     that failed now: {second}."
                ),
            };
            Error { message, ..cause }
        })
    }

    fn roll_back(&self) -> Result<()> {
        let unfinished = self.context.store.transaction(|| journal::roll_back(&self.context))?;
        unfinished.map_or(Ok(()), |unfinished| Err(unfinished.cause))
    }

    /// Brings the stored tree up to the writes, so that no later snapshot takes them for someone's change.
    fn take_into_tree(&self, writes: &[Write]) -> Result<()> {
        let tree = &self.context.store.tree;
        let written: BTreeMap<&str, &State> =
            writes.iter().map(|write| (&*write.path, &write.after)).collect();
        let mut snapshotter = Snapshotter::new(&self.context);
        for (path, &state) in &written {
            match tree.get(path)? {
                // So fresh a file is read again by the next snapshot anyway.
                Some(known) if known.state.hash().is_some() && state.hash().is_some() => {
                    let identity = self.context.disk.stat(path).map(|stat| Stamp::identity(&stat));
                    tree.put(
                        path,
                        &Entry { stamp: Stamp::UNTRUSTED, state: state.clone(), identity, ..known },
                    )?;
                }
                _ => drop(snapshotter.check_named(path, false)?),
            }
        }
        let carried: BTreeSet<&str> =
            writes.iter().filter(|write| write.identity.is_some()).map(|write| &*write.path).collect();
        let mut unplanned = snapshotter.take_seen()?;
        unplanned.retain_mut(|seen| {
            seen.before = written.get(&*seen.path).map_or(&seen.before, |&state| state).clone();
            let is_carried =
                paths::ancestors(&seen.path).chain([&*seen.path]).any(|own| carried.contains(own));
            // What was just written may have no room in the budget.
            let is_only_unstored = written.contains_key(&*seen.path) && seen.after.is_uncaptured();
            seen.before != seen.after && !is_carried && !is_only_unstored
        });
        attribute_unprompted(&self.context, unplanned, &Cause::default())
    }

    pub(super) fn save_writes(
        &self,
        writes: &[Write],
        author: Author,
        owner: Owner,
        undo: Option<u32>,
    ) -> Result<()> {
        let (Owner { turn, call }, now) = (owner, self.context.now());
        let edits: Vec<Edit> =
            writes.iter().map(|write| Edit { turn, call, ..write.clone().into_edit(author, now) }).collect();
        self.context.store.save_edits_of(&edits, undo)
    }
}
