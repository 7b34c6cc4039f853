//! What is left of the budget while a snapshot takes in new ignored and large files.

use super::inspect::{Inspection, read_whole, unread};
use super::large::LargeReader;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::ignore::OuterRules;
use crate::store::tree::Entry;
use crate::world::Stat;
use turnback_core::history::{State, UncapturedReason};
use turnback_core::record::budget::Budget;
use turnback_core::record::capture::MAX_WHOLE_BYTES;

const MIB: f64 = 1_048_576.0;
pub(super) const OVER_BUDGET: State = State::Uncaptured { reason: UncapturedReason::OverBudget };

/// An ignored folder that holds too much to list. Its stamp still tells when names come or go in it.
pub(super) fn over_budget(folder: &Stat) -> Entry {
    Entry {
        stamp: Stamp::of(folder),
        state: OVER_BUDGET,
        ignored: true,
        identity: Some(Stamp::identity(folder)),
        charge: None,
    }
}

pub(super) fn budget_of(context: &WorkspaceContext) -> Result<Budget> {
    let [mebibytes, files] = OuterRules::stored(&context.store)?.budget;
    Ok(Budget { bytes: mebibytes * MIB, files })
}

/// Both take a count of the tree, so they are worked out only if needed.
#[derive(Default)]
pub(super) struct Allowance {
    left: Option<Budget>,
    names_left: Option<usize>,
}

impl Allowance {
    /// Whether an ignored folder of so many names can be listed.
    pub fn take_names(&mut self, context: &WorkspaceContext, count: usize) -> Result<bool> {
        let left = match self.names_left {
            Some(left) => left,
            None => budget_of(context)?.names().saturating_sub(context.store.tree.count_ignored()?),
        };
        self.names_left = Some(left.checked_sub(count).unwrap_or(left));
        Ok(count <= left)
    }

    /// Captures a file that is waiting, if it fits. If not it waits on, for the budget to be shared anew.
    pub fn admit(
        &mut self,
        context: &WorkspaceContext,
        path: &str,
        stat: &Stat,
        found: Inspection,
        known: Option<&Entry>,
    ) -> Result<Inspection> {
        if !found.entry.is_waiting() {
            return Ok(found);
        }
        let (disk, entry) = (&context.disk, found.entry);
        let charged = known.filter(|known| !known.state.is_uncaptured()).and_then(|known| known.charge);
        if !self.fits(context, stat.size, charged)? {
            let stays_out =
                known.is_some_and(|known| known.state == OVER_BUDGET && known.identity == entry.identity);
            let entry = if stays_out { Entry { state: OVER_BUDGET, ..entry } } else { entry };
            return Ok(Inspection { entry, bytes: None });
        }
        if stat.size <= MAX_WHOLE_BYTES {
            return read_whole(disk, path, stat, entry);
        }
        let mut reader = LargeReader::new(disk, path, stat);
        let entry = match reader.finish(
            disk,
            Some(&context.store.versions),
            known.and_then(|known| known.state.version()),
        )? {
            Ok(state) => Entry { stamp: reader.stamp, state, ..entry },
            Err(error) => unread(entry, error)?,
        };
        Ok(Inspection { entry, bytes: None })
    }

    fn fits(&mut self, context: &WorkspaceContext, size: f64, charged: Option<f64>) -> Result<bool> {
        // A log that grows is looked into once a MiB.
        if charged.is_some_and(|charged| (size / MIB).floor() <= (charged / MIB).floor()) {
            return Ok(true);
        }
        if self.left.is_none() {
            let (all, used) = (budget_of(context)?, context.store.tree.budget_used()?);
            self.left = Some(Budget { bytes: all.bytes - used.bytes, files: all.files - used.files });
        }
        Ok(self.left.as_mut().is_some_and(|left| {
            *left = charged
                .map_or(*left, |charged| Budget { bytes: left.bytes + charged, files: left.files + 1.0 });
            left.take(size)
        }))
    }
}
