//! A change that has been committed counts as kept.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::Meta;
use std::collections::HashMap;
use turnback_core::history::Edit;
use turnback_core::record::reflog::commits;
use turnback_core::review::kept_by_commit;

/// How far HEAD's reflog has been taken in. It moves on only once all commits before there were read.
const REFLOG_OFFSET: Meta<f64> = Meta::new("reflogOffset");
const BLOBS_AT_ONCE: usize = 256;

/// Marks as kept the pending changes that have been committed since this was last called. Git is read before the
/// store is locked.
pub(super) fn keep_committed(context: &WorkspaceContext) -> Result<()> {
    let WorkspaceContext { git, store, .. } = context;
    let (offset, known) = (git.reflog_offset(), store.meta(&REFLOG_OFFSET)?.unwrap_or(0.0));
    if offset == known {
        return Ok(());
    }
    let since = store.pending_since()?.unwrap_or(f64::INFINITY);
    let mut commits = commits(&git.reflog_since(if offset > known { known } else { 0.0 })?);
    commits.retain_mut(|commit| {
        commit.at = git.latest_time_of(commit);
        commit.at >= since
    });
    let ids: Vec<&str> = commits.iter().map(|commit| &*commit.id).collect();
    let changed = if ids.is_empty() { Some(HashMap::new()) } else { git.changed_in(&ids)? };
    let Some(changed) = changed else { return Ok(()) };

    let (mut pending, mut files) = (HashMap::<&str, Vec<Edit>>::new(), Vec::new());
    for commit in &commits {
        for file in changed.get(&commit.id).into_iter().flatten() {
            if !pending.contains_key(&*file.path) {
                pending.insert(&file.path, store.pending_edits_of(&file.path)?);
            }
            files.extend((!pending[&*file.path].is_empty()).then_some((commit.at, &*file.path, &file.blobs)));
        }
    }
    let mut kept: Vec<Edit> = Vec::new();
    for files in files.chunks(BLOBS_AT_ONCE) {
        let blobs = git.read_blobs(
            &files.iter().flat_map(|(.., ids)| ids.iter().map(String::as_str)).collect::<Vec<_>>(),
        )?;
        for (at, path, ids) in files {
            let sides = ids.each_ref().map(|id| blobs.get(id).map(Vec::as_slice));
            let edits = pending.entry(path).or_default();
            // A change is dated by its file or folder, which its turn may have touched again after committing.
            let turn_of = |edit: &Edit| store.defer(store.turn(edit.turn?))?;
            let may_be_older =
                |edit: &Edit| edit.at <= *at || turn_of(edit).is_some_and(|turn| turn.started_at <= *at);
            let own = store.reading(|| Ok(kept_by_commit(edits, sides, &may_be_older, &store.versions)))?;
            edits.retain(|edit| own.iter().all(|kept| kept.id != edit.id));
            kept.extend(own);
        }
    }
    store.transaction(|| {
        // Another process may have decided on some of them meanwhile.
        let mut current = store.edits_by_id(&kept.iter().map(|edit| edit.id).collect::<Vec<_>>())?;
        current.retain_mut(Edit::keep_if_pending);
        store.save_edits(&current)?;
        store.set_meta(&REFLOG_OFFSET, &offset)
    })
}
