//! Moving paths into and out of view when the rules change. None of that is a change.

use super::inspect::inspect;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::store::Meta;
use crate::store::tree::Entry;
use turnback_core::paths;
use turnback_core::record::visibility::Visibility;

const EXCLUDES: Meta<String> = Meta::new("excludes");

/// After the ignore rules of a folder changed.
pub(super) fn apply_rules(context: &WorkspaceContext, folder: &str) -> Result<()> {
    let tree = &context.store.tree;
    let mut pending = if tree.is_listed(folder)? { tree.children(folder)? } else { Vec::new() };
    while let Some(path) = pending.pop() {
        let Some(known) = tree.get(&path)? else { continue };
        if !reclassify(context, &path, &known)? && tree.is_listed(&path)? {
            pending.extend(tree.children(&path)?);
        }
    }
    Ok(())
}

/// Returns whether the path's visibility differs from the stored one.
pub(super) fn reclassify(context: &WorkspaceContext, path: &str, known: &Entry) -> Result<bool> {
    let WorkspaceContext { disk, ignore, store, .. } = context;
    let stat = (known.is_hidden() || known.is_folder()).then(|| disk.stat(path)).flatten();
    let visibility = ignore.visibility(path, stat.map_or(known.is_folder(), |stat| stat.is_folder()));
    let ignored = visibility != Visibility::Visible;
    match stat {
        _ if ignored == known.ignored => return Ok(false),
        Some(stat) => {
            store.tree.remove_under(path)?;
            let found = inspect(disk, path, &stat, visibility, false)?;
            if let Some((hash, bytes)) = found.version() {
                store.versions.put(hash, bytes, None)?;
            }
            store.tree.put(path, &found.entry)?;
        }
        None => store.tree.put(path, &Entry { ignored, ..known.clone() })?,
    }
    Ok(true)
}

/// A file that is gone lives on in the history, so a new rule must make it private too. `unsaved` are the paths
/// of edits that are about to be stored.
pub(super) fn hide_ignored_history(context: &WorkspaceContext, unsaved: Vec<String>) -> Result<()> {
    let mut paths = [context.store.recorded_paths()?, unsaved].concat();
    paths.retain(|path| !paths::is_outside(path) && context.ignore.ignores_file(path));
    paths.iter().try_for_each(|path| context.store.make_private(path))
}

/// Applies a change to the exclude files, which no scan or watcher sees.
pub fn apply_excludes(context: &WorkspaceContext) -> Result<()> {
    let excludes = context.ignore.excludes();
    if excludes == context.store.meta(&EXCLUDES)?.unwrap_or_default() {
        return Ok(());
    }
    context.store.set_meta(&EXCLUDES, &excludes)?;
    apply_rules(context, "")?;
    hide_ignored_history(context, Vec::new())
}
