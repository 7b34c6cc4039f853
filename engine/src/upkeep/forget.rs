//! Erasing the history of a file or folder, its present contents included, from the database's pages too.

use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::tree::Entry;
use crate::store::{Erased, Meta, SET_ASIDE_PREFIX, Store};
use crate::{Result, journal, local};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use turnback_core::history::{Edit, State, UncapturedReason};
use turnback_core::paths;
use turnback_core::review::net_change::fold;
use turnback_core::secrets::filter_prompt_beside;
use turnback_core::wire::{apply, wire};

/// Rows were erased, and their bytes may still be in free pages or in the log.
const MUST_COMPACT: Meta<bool> = Meta::new("mustCompact");

#[apply(wire)]
pub struct Forgotten {
    pub edits: u32,
    pub versions: u32,
    /// The names that it had before, whose history went too.
    pub earlier_names: Vec<String>,
    /// Other paths whose history stays, though it holds some of the same bytes or carries on under them.
    pub shared_with: Vec<String>,
}

pub fn forget(context: &WorkspaceContext, path: &str) -> Result<Forgotten> {
    let store = &context.store;
    let forgotten = store.transaction(|| {
        if let Some(unfinished) = journal::roll_back(context)? {
            return Err(unfinished.cause);
        }
        let own = store.edits_within(path)?;
        let Lineage { earlier, later_names } = lineage(store, path, &own)?;
        scrub_prompts(store, own.iter().chain(&earlier))?;
        let Erased { edits, paths, versions } = store.erase_edits_within(path, &earlier)?;
        for file in paths.iter().chain(earlier.iter().map(|edit| &edit.path)) {
            store.forget_private_file(file, context.disk.stat(file).is_some())?;
        }
        paths.iter().try_for_each(|file| forget_present_contents(context, file))?;
        store.remove_unnamed_versions()?;
        if edits + versions.len() > 0 {
            store.set_meta(&MUST_COMPACT, &true)?;
        }
        Ok(Forgotten {
            edits: edits as u32,
            versions: versions.len() as u32,
            earlier_names: Vec::from_iter(earlier.into_iter().map(|edit| edit.path).collect::<BTreeSet<_>>()),
            shared_with: Vec::from_iter(&later_names | &BTreeSet::from_iter(store.paths_holding(&versions)?)),
        })
    })?;
    finish_forgetting(context).map(|()| forgotten)
}

/// Also for a `forget` that was killed, or that another process held up.
pub(super) fn finish_forgetting(WorkspaceContext { store, world, .. }: &WorkspaceContext) -> Result<()> {
    if store.meta(&MUST_COMPACT)?.is_none() {
        return Ok(());
    }
    for entry in
        world.files().list(&store.folder)?.iter().filter(|entry| entry.name.starts_with(SET_ASIDE_PREFIX))
    {
        local::remove_all(&**world, &format!("{}/{}", store.folder, entry.name))?;
    }
    store.compact()?;
    store.transaction(|| store.clear_meta(&MUST_COMPACT))
}

/// With its true stamp the file is not read again until it changes, and that change shows as not captured.
fn forget_present_contents(
    WorkspaceContext { disk, store, .. }: &WorkspaceContext,
    file: &str,
) -> Result<()> {
    let Some(known) = store.tree.get(file)?.filter(|known| known.state.version().is_some()) else {
        return Ok(());
    };
    let state = State::Uncaptured { reason: UncapturedReason::NoSnapshot };
    match disk.stat(file) {
        Some(stat) => store.tree.put(file, &Entry { stamp: Stamp::of(&stat), state, ..known }),
        None => store.tree.remove(file),
    }
}

#[derive(Default)]
struct Lineage {
    /// Under each earlier name, up to its rename.
    earlier: Vec<Edit>,
    later_names: BTreeSet<String>,
}

/// The moves among these edits, each as the edit that emptied one path and the path that got its file.
fn moves_among(edits: &[Edit], store: &Store) -> Vec<(Edit, String)> {
    let mut moves = Vec::new();
    // The two ends of a move may have come to different statuses.
    let undecided: Vec<Edit> =
        edits.iter().map(|edit| Edit { review: Default::default(), ..edit.clone() }).collect();
    for net in fold(&undecided, &store.versions) {
        moves.extend(
            net.edits
                .iter()
                .rfind(|edit| Some(&*edit.path) == net.from)
                .map(|&edit| (edit.clone(), net.path.to_owned())),
        );
    }
    // A move over an existing file is no rename.
    let arrivals: BTreeMap<&str, &Edit> = edits
        .iter()
        .filter(|it| it.before.is_listed())
        .filter_map(|it| Some((it.after.hash()?, it)))
        .collect();
    let arrival_of = |left: &Edit| {
        arrivals.get(left.before.hash()?).filter(|it| !left.after.is_listed() && it.path != left.path)
    };
    moves.extend(edits.iter().filter_map(|left| Some((left.clone(), arrival_of(left)?.path.clone()))));
    moves
}

fn lineage(store: &Store, path: &str, own: &[Edit]) -> Result<Lineage> {
    let mut lineage = Lineage::default();
    let (mut unvisited, mut visited) = (own.to_vec(), BTreeSet::from_iter(own.iter().map(|edit| edit.id)));
    // By each edit that they were found among.
    let mut moves_near: BTreeMap<u32, Rc<[(Edit, String)]>> = BTreeMap::new();
    while let Some(edit) = unvisited.pop() {
        if !moves_near.contains_key(&edit.id) {
            let together = edit
                .turn
                .map_or_else(|| store.edits_found_with(edit.id), |turn| store.edits_of_turn(turn))?;
            let moves = Rc::from(moves_among(&together, store));
            moves_near.extend(together.iter().map(|other| (other.id, Rc::clone(&moves))));
        }
        for (left, to) in moves_near.get(&edit.id).into_iter().flat_map(|moves| moves.iter()) {
            if left.id == edit.id && paths::is_within(&edit.path, path) && !paths::is_within(to, path) {
                lineage.later_names.insert(to.clone());
            }
            if *to == edit.path && !visited.contains(&left.id) {
                let mut former = store.edits_within(&left.path)?;
                former.retain(|it| it.path == left.path && it.id <= left.id && visited.insert(it.id));
                unvisited.extend(former.iter().cloned());
                lineage.earlier.extend(former);
            }
        }
    }
    Ok(lineage)
}

/// A prompt, or the command line that stands in for one, may spell out what its turn wrote.
fn scrub_prompts<'a>(store: &Store, edits: impl Iterator<Item = &'a Edit>) -> Result<()> {
    for edit in edits {
        let Some(mut turn) = edit.turn.map(|turn| store.turn(turn)).transpose()?.flatten() else { continue };
        let Some(bytes) = edit.after.hash().map(|hash| store.versions.try_read(hash)).transpose()?.flatten()
        else {
            continue;
        };
        let filtered = filter_prompt_beside(&turn.prompt, &[&bytes]).text.into_owned();
        if filtered != turn.prompt {
            turn.prompt = filtered;
            store.save_turn(&turn)?;
        }
    }
    Ok(())
}
