//! Giving paths their new kind when the rules change. None of that is a change.

use super::allowance::OVER_BUDGET;
use super::inspect::inspect;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::ignore::OuterRules;
use crate::settings::read_settings;
use crate::store::tree::Entry;
use turnback_core::paths;
use turnback_core::record::capture::MAX_WHOLE_BYTES;
use turnback_core::record::visibility::Kind;

/// The folder and all in it.
pub(super) fn apply_rules(context: &WorkspaceContext, folder: &str) -> Result<()> {
    let tree = &context.store.tree;
    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        if let Some(known) = tree.get(&path)?.filter(|known| !path.is_empty() && !known.is_absent()) {
            reclassify(context, &path, known)?;
        }
        if tree.is_listed(&path)? {
            pending.extend(tree.children(&path)?);
        }
    }
    Ok(())
}

fn reclassify(context: &WorkspaceContext, path: &str, known: Entry) -> Result<()> {
    let WorkspaceContext { disk, ignore, store, .. } = context;
    let is_plain = !known.state.is_uncaptured();
    let stat = (!is_plain).then(|| disk.stat(path)).flatten();
    let visibility = ignore.visibility(path, stat.map_or(known.is_folder(), |stat| stat.is_folder()));
    if visibility.is_private && !visibility.is_ignored() {
        store.make_private(path)?;
    }
    let ignored = visibility.is_ignored();
    let is_known_by_name = matches!(visibility.kind, Kind::Opaque(_) | Kind::Hidden);
    let is_uncharged =
        visibility.kind == Kind::InIgnoredFolder && !known.is_folder() && known.charge.is_none();
    if ignored == known.ignored
        && !is_known_by_name
        && !known.state.is_opaque()
        && (!is_uncharged || known.state == OVER_BUDGET)
    {
        return Ok(());
    }
    let Some(stat) = stat.or_else(|| disk.stat(path)) else { return Ok(()) };
    if is_plain && !is_known_by_name {
        let is_budgeted =
            !known.is_folder() && (visibility.kind == Kind::InIgnoredFolder || stat.size > MAX_WHOLE_BYTES);
        return store.tree.put(path, &Entry { ignored, charge: is_budgeted.then_some(stat.size), ..known });
    }
    let Some(found) = inspect(disk, path, &stat, visibility, false)? else {
        return store.tree.remove_under(path).and_then(|()| store.tree.remove(path));
    };
    if found.entry.state != known.state {
        store.tree.remove_under(path)?;
    }
    found.version().map(|(hash, bytes)| store.versions.put(hash, bytes, None)).transpose()?;
    store.tree.put(path, &found.entry)
}

/// A file that is gone lives on in the history, so a new rule must make it private too. `unsaved` are the paths
/// of edits that are about to be stored.
pub(super) fn hide_ignored_history(context: &WorkspaceContext, unsaved: Vec<String>) -> Result<()> {
    let mut paths = [context.store.recorded_paths()?, unsaved].concat();
    paths.retain(|path| !paths::is_outside(path) && context.ignore.ignores_file(path));
    paths.iter().try_for_each(|path| context.store.make_private(path))
}

/// Reads the rules from outside the tree again, and stores them. Returns whether they differ.
pub(super) fn refresh_outer_rules(
    context: &WorkspaceContext,
    rules_changed: bool,
    session_folder: Option<&str>,
) -> Result<bool> {
    let WorkspaceContext { world, home, disk, git, ignore, store, .. } = context;
    let known = OuterRules::stored(store)?;
    // A fault in the settings is reported at the turn's end, and must not stop the recording.
    let settings = read_settings(&**world, home).unwrap_or_default();
    let mut rules = known.read_again(home, disk, git, store, &settings, rules_changed)?;
    let is_ignored = |folder: &&str| ignore.visibility(folder, true).kind == Kind::InIgnoredFolder;
    rules.session_folders.extend(session_folder.filter(is_ignored).map(str::to_owned));
    if rules.budget != known.budget {
        store.tree.reconsider_budget()?;
    }
    if rules != known {
        rules.save(store)?;
        ignore.expire();
    }
    Ok(rules != known)
}

/// Call it when a turn begins, with the folder in which its session did if that is new.
pub fn apply_outer_rules(context: &WorkspaceContext, session_folder: Option<&str>) -> Result<()> {
    if refresh_outer_rules(context, false, session_folder)? {
        apply_rules(context, "")?;
        hide_ignored_history(context, Vec::new())?;
    }
    Ok(())
}
