//! What a long-lived process does while no one waits. Its host calls `tick` when `next_tick` says to, and each
//! tick is short.

use super::Recorder;
use crate::Result;
use crate::snapshot::{Captured, Need, Scan};
use std::collections::BTreeSet;
use turnback_core::record::Cause;

/// A call passes through its host's event loop dozens of times, and each time waits out a tick.
const PATHS_PER_TICK: usize = 64;
/// For this long after a call's start or end, the host is busy with it.
const BUSY_MS: f64 = 25.0;

/// The first capture, and then the scan for what the watcher missed.
enum Check {
    Capturing {
        scans: bool,
        has_captured: bool,
    },
    Scanning(Scan),
    /// With the scan's suspects.
    Finishing(BTreeSet<String>),
}

#[derive(Default)]
pub(super) struct Background {
    check: Option<Check>,
    /// Another check, and whether it scans. One that has not begun yet stands for any asked later.
    queued: Option<bool>,
    resume_at: f64,
    wants_catch_up: bool,
}

impl Recorder {
    /// With `scans`, the watcher was trusted, so what it may have missed is looked for too.
    pub(super) fn check_in_background(&self, scans: bool) {
        *self.background.borrow_mut().queued.get_or_insert(false) |= scans;
    }

    /// Scans slow to a trickle for a moment, since the agent is waiting for something else.
    pub(super) fn give_way(&self) {
        if !self.coverage.is_capturing() {
            self.background.borrow_mut().resume_at = self.context.now() + BUSY_MS;
        }
    }

    pub fn catch_up_in_background(&self) {
        self.background.borrow_mut().wants_catch_up = true;
    }

    /// Whether work that was begun in the background is not yet in the store.
    pub fn is_busy(&self) -> bool {
        let background = self.background.borrow();
        background.check.is_some() || background.queued.is_some() || background.wants_catch_up
    }

    /// In how many milliseconds to call `tick`. Ask again after every request.
    pub fn next_tick(&self) -> Option<f64> {
        let own = self.is_busy().then(|| self.background.borrow().resume_at);
        let times = [own, self.pending_writes.borrow().due_at(), self.following.borrow().due_at()];
        times.into_iter().flatten().reduce(f64::min).map(|at| (at - self.context.now()).max(0.0))
    }

    /// What must be read before the next tick.
    pub fn need_to_tick(&self) -> Option<Need> {
        let background = self.background.borrow();
        let takes_snapshot =
            background.wants_catch_up || matches!(background.check, Some(Check::Finishing(_)));
        self.need_to_follow().or(takes_snapshot.then_some(Need::SUSPECTS))
    }

    /// Whatever fails here fails again at the next event, which can report it.
    pub fn tick(&self) {
        if !self.context.is_recorded() {
            self.background.take();
            self.pending_writes.take();
            self.following.take();
            return;
        }
        let saved = self.pending_writes.borrow_mut().poll(&self.context);
        if !saved.is_empty() {
            self.discard_prepared();
            let _ = self.snapshot_named(&saved, true, &Cause { waiting: true, ..Cause::default() });
        }
        let wants_catch_up = self.background.borrow().wants_catch_up;
        let _ = match () {
            _ if self.need_to_follow().is_some() => self.follow(),
            _ if wants_catch_up => {
                self.background.borrow_mut().wants_catch_up = false;
                self.catch_up()
            }
            _ => self.advance_check(),
        };
    }

    fn advance_check(&self) -> Result<()> {
        let check = {
            let mut background = self.background.borrow_mut();
            let begun = background.check.take();
            begun.or_else(|| Some(Check::Capturing { scans: background.queued.take()?, has_captured: false }))
        };
        let Some(check) = check else { return Ok(()) };
        let next = self.next_stage(check)?;
        self.background.borrow_mut().check = next;
        Ok(())
    }

    fn next_stage(&self, check: Check) -> Result<Option<Check>> {
        let context = &*self.context;
        Ok(match check {
            Check::Capturing { scans, has_captured } => match self.coverage.advance(context, false)? {
                Captured::Partly => Some(Check::Capturing { scans, has_captured: true }),
                Captured::AwaitingCompression => {
                    self.background.borrow_mut().resume_at = context.now() + 1.0;
                    Some(Check::Capturing { scans, has_captured: true })
                }
                Captured::Wholly if !context.watcher.borrow().is_active() => None,
                // The snapshot's own scan puts a watch on every folder.
                Captured::Wholly if has_captured => Some(Check::Finishing(BTreeSet::new())),
                Captured::Wholly => scans.then(|| Scan::whole(context)).transpose()?.map(Check::Scanning),
            },
            Check::Scanning(mut scan) => {
                scan.advance(context, PATHS_PER_TICK)?;
                Some(if scan.is_done() { Check::Finishing(scan.suspects) } else { Check::Scanning(scan) })
            }
            Check::Finishing(scanned) => {
                let mut surveyed = self.survey(Need::SUSPECTS)?;
                surveyed.suspects.get_or_insert_default().extend(scanned);
                self.snapshot(&Cause { waiting: true, ..Cause::default() }, &surveyed, context.now())?;
                None
            }
        })
    }
}
