//! Git can bring back a change that was undone, from a stash or a commit. Then it is no longer undone.

use super::TreeView;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::Meta;
use turnback_core::undo::{Comebacks, StatusChange, comebacks};

const MAX_UNDOS: usize = 20;
/// Every command checks these, so a large change is followed by some of its files.
const MAX_PATHS: usize = 100;

#[derive(serde::Serialize, serde::Deserialize)]
struct Awaited {
    undo: u32,
    /// The latest edit at the time of the undo.
    edit: u32,
    paths: Vec<String>,
    #[serde(default, rename = "pathStamps")]
    stamps: Vec<Option<Stamp>>,
}

const AWAITED: Meta<Vec<Awaited>> = Meta::new("comebacks");

fn awaited(context: &WorkspaceContext) -> Result<Vec<Awaited>> {
    Ok(context.store.meta(&AWAITED)?.unwrap_or_default())
}

fn follow(context: &WorkspaceContext, undo: u32, edit: u32, mut paths: Vec<String>) -> Option<Awaited> {
    paths.truncate(MAX_PATHS);
    (!paths.is_empty()).then(|| Awaited { undo, edit, stamps: context.disk.stamps(&paths), paths })
}

pub(super) fn await_in(context: &WorkspaceContext, undo: u32, paths: Vec<String>) -> Result<()> {
    let Some(latest) = follow(context, undo, context.store.next_edit()? - 1, paths) else { return Ok(()) };
    let mut all = awaited(context)?;
    all.push(latest);
    context.store.set_meta(&AWAITED, &all.split_off(all.len().saturating_sub(MAX_UNDOS)))
}

pub(super) fn is_possible(context: &WorkspaceContext) -> Result<bool> {
    Ok(awaited(context)?.iter().any(|own| context.disk.stamps(&own.paths) != own.stamps))
}

/// The status changes stay, so that a redo still means the undo that the user made last.
pub(super) fn reopen(context: &WorkspaceContext) -> Result<()> {
    let (store, view, mut remaining) = (&context.store, TreeView::new(context), Vec::new());
    for Awaited { undo, edit, .. } in awaited(context)? {
        let stored = store.status_changes(&[undo])?;
        let changes: Vec<StatusChange> = stored.iter().map(|own| own.change.clone()).collect();
        let edits = store.edits_by_id(&changes.iter().map(|change| change.edit).collect::<Vec<_>>())?;
        let Comebacks { reopened, paths } =
            comebacks(&edits, &changes, &store.edits_of_undos(&[undo])?, edit, &view);
        store.save_edits(&reopened)?;
        let outdated = stored.iter().filter(|own| reopened.iter().any(|edit| edit.id == own.change.edit));
        store.silence_status_changes(&outdated.map(|own| own.id).collect::<Vec<_>>())?;
        remaining.extend(follow(context, undo, edit, paths));
    }
    store.set_meta(&AWAITED, &remaining)
}
