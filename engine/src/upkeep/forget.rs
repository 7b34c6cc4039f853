//! Erasing the history of a file or folder, its present contents included, from the database's pages too.

use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::Erased;
use crate::store::tree::{Contents, Entry};
use crate::{Result, journal};
use turnback_core::history::{State, UncapturedReason};
use turnback_core::wire::{apply, wire};

#[apply(wire)]
pub struct Forgotten {
    pub edits: u32,
    pub versions: u32,
    /// Other paths whose history holds some of the same bytes, which therefore stay.
    pub shared_with: Vec<String>,
}

pub fn forget(context: &WorkspaceContext, path: &str) -> Result<Forgotten> {
    let WorkspaceContext { disk, store, .. } = context;
    let forgotten = store.transaction(|| {
        if let Some(unfinished) = journal::roll_back(context)? {
            return Err(unfinished.cause);
        }
        let Erased { edits, paths, versions } = store.erase_edits_within(path)?;
        for file in paths {
            let Some(known) = store.tree.get(&file)?.filter(|known| known.hash().is_some()) else { continue };
            // With its true stamp it is not read again until it changes, and that change shows as not captured.
            let contents = Contents::Known(State::Uncaptured { reason: UncapturedReason::NoSnapshot });
            match disk.stat(&file) {
                Some(stat) => store.tree.put(&file, &Entry { stamp: Stamp::of(&stat), contents, ..known })?,
                None => store.tree.remove(&file)?,
            }
        }
        store.remove_unnamed_versions()?;
        Ok(Forgotten {
            edits: edits as u32,
            versions: versions.len() as u32,
            shared_with: store.paths_holding(&versions)?,
        })
    })?;
    if forgotten.edits + forgotten.versions > 0 {
        store.compact()?;
    }
    Ok(forgotten)
}
