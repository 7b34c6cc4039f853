//! Keeps statuses true to the disk.

use super::{Review, TreeView};
use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::FOLLOWED;
use std::cell::LazyCell;
use std::collections::HashSet;
use turnback_core::history::{Doubt, Edit, Phase, Status};
use turnback_core::record::Cause;
use turnback_core::undo::{News, follow_disk};

/// Every read checks the stamps of the files of so many of the latest edits, and of the latest pending ones.
const WATCHED_EDITS: u32 = 300;

impl Review {
    /// Records what has become of the files that were changed lately, and brings statuses up to that.
    pub(super) fn follow_disk(&self) -> Result<()> {
        let WorkspaceContext { disk, store, .. } = &*self.context;
        let (mut restamped, mut may_be_more) = (Vec::new(), false);
        store.reading(|| {
            // What a call is writing is recorded when it ends.
            if store.live_calls(self.context.now())?.iter().any(|call| call.phase == Phase::Open) {
                return Ok(());
            }
            let paths = store.lately_edited_files(WATCHED_EDITS)?;
            for (path, stamp) in paths.iter().zip(disk.stamps(&paths)) {
                let known = store.tree.get(path)?.filter(|known| !known.is_absent());
                if known.as_ref().map(|known| known.stamp) != stamp
                    && !known.is_some_and(|it| it.state.is_uncaptured() || it.is_folder())
                {
                    // A file that is gone may have been renamed.
                    may_be_more |= stamp.is_none() || paths.len() >= WATCHED_EDITS as usize;
                    restamped.push(path.clone());
                }
            }
            Ok(())
        })?;
        if may_be_more {
            self.recorder.snapshot_everything()?;
        }
        if !restamped.is_empty() {
            self.recorder.snapshot_named(&restamped, false, &Cause::default())?;
        }
        follow_record(&self.context)
    }
}

/// Brings statuses up to the edits that have been recorded.
pub fn follow_record(context: &WorkspaceContext) -> Result<()> {
    let store = &context.store;
    if store.meta(&FOLLOWED)?.unwrap_or(0) == store.next_edit()? - 1 {
        return Ok(());
    }
    // A committed change that a checkout takes away must come back as kept. Git's faults are reported elsewhere.
    let _ = super::commits::keep_committed(context);
    store.transaction(|| {
        let latest = store.next_edit()? - 1;
        let since = store.meta(&FOLLOWED)?.unwrap_or(latest.saturating_sub(WATCHED_EDITS));
        // A file that a call is still writing may have been seen half written, so it waits for the call's end.
        let calls = store.live_calls(context.now())?;
        let mut unfinished: HashSet<String> = calls.iter().flat_map(|call| call.paths.clone()).collect();
        for call in &calls {
            for edit in store.edits_of_call(call.id)? {
                let is_open = edit.doubt == Some(Doubt::Unfinished)
                    && store.edits_after(&edit.path, edit.id)?.is_empty();
                unfinished.extend(is_open.then_some(edit.path));
            }
        }
        let is_being_written = |path: &String| unfinished.contains(path);
        let (waiting, paths): (Vec<_>, Vec<_>) =
            store.paths_edited_again(since)?.into_iter().partition(is_being_written);
        let stashed_at = LazyCell::new(|| context.git.stashed_at());
        let news = News { since, paths: &paths, waiting: &waiting, stashed_at: &|| *stashed_at };
        let changed = follow_disk(&news, &TreeView::new(context));
        let is_back = |edit: &&Edit| !edit.review.departure.is_found && !edit.review.has(Status::Undone);
        store.announce_return(&store.marks_of_edits(changed.iter().filter(is_back))?, context.now())?;
        store.save_edits(&changed)?;
        store.set_meta(&FOLLOWED, if waiting.is_empty() { &latest } else { &since })
    })
}
