//! Polls the paths of a file tool that has been announced but has not ended, as when it waits for permission.
//! A save made meanwhile must be stored before the tool overwrites it.

use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use std::collections::BTreeMap;

const POLL_MS: f64 = 250.0;
const MAX_WAIT_MS: f64 = 30.0 * 60_000.0;

/// A session, and a subagent of it.
type Lane = (String, Option<String>);

struct PendingWrite {
    paths: Vec<String>,
    stamps: Vec<Option<Stamp>>,
    due_at: f64,
    until: f64,
}

#[derive(Default)]
pub(super) struct PendingWritePoller(BTreeMap<Lane, PendingWrite>);

impl PendingWritePoller {
    /// Ends the lane's earlier poll, and begins one on these paths, if any.
    pub fn follow(&mut self, context: &WorkspaceContext, lane: Lane, paths: Vec<String>) {
        self.0.remove(&lane);
        if !paths.is_empty() {
            let (stamps, now) = (context.disk.stamps(&paths), context.now());
            self.0.insert(
                lane,
                PendingWrite { paths, stamps, due_at: now + POLL_MS, until: now + MAX_WAIT_MS },
            );
        }
    }

    pub fn due_at(&self) -> Option<f64> {
        self.0.values().map(|write| write.due_at).reduce(f64::min)
    }

    /// The paths of those that are due and have changed.
    pub fn poll(&mut self, context: &WorkspaceContext) -> Vec<String> {
        let (now, mut changed) = (context.now(), Vec::new());
        self.0.retain(|_, write| now < write.until);
        for write in self.0.values_mut().filter(|write| write.due_at <= now) {
            let known = std::mem::replace(&mut write.stamps, context.disk.stamps(&write.paths));
            changed.extend(write.paths.iter().filter(|_| known != write.stamps).cloned());
            write.due_at = now + POLL_MS;
        }
        changed
    }
}
