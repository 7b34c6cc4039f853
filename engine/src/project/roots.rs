//! Finding the histories that bear on a folder.

use super::{find_moved, root_of};
use crate::location::{all_stores, has_store, is_work_tree, up_from};
use crate::world::System;
use crate::{Result, local};

/// The nearest root at or above the folder that has a history.
pub fn find_recorded_root(system: &dyn System, folder: &str, home: &str) -> Result<Option<String>> {
    let folders = up_from(system, folder)?;
    let work_tree = folders.iter().find(|folder| is_work_tree(system, folder));
    let roots: Vec<&String> = work_tree.into_iter().chain(&folders).collect();
    let recorded = roots.iter().copied().find(|root| has_store(system, home, root));
    // A renamed project may lie in a folder with a history of its own.
    let nearer = roots.iter().copied().take_while(|root| Some(*root) != recorded).collect::<Vec<_>>();
    let moved = (!nearer.is_empty()).then(|| find_moved(system, home, &nearer)).flatten();
    Ok(moved.map(|(root, _)| root).or(recorded).cloned())
}

/// A folder on the way up to `root` with a history of its own, from before a repository was made above it.
pub fn find_former_root(system: &dyn System, folder: &str, root: &str, home: &str) -> Result<Option<String>> {
    Ok(up_from(system, folder)?
        .into_iter()
        .find(|own| own.len() > root.len() && has_store(system, home, own)))
}

/// The roots with a history that bear on a folder: the one it belongs to, and all that lie inside it.
pub fn recorded_roots_around(system: &dyn System, folder: &str, home: &str) -> Result<Vec<String>> {
    let stores = all_stores(system, home);
    if stores.is_empty() {
        return Ok(Vec::new());
    }
    let mut roots: Vec<String> = find_recorded_root(system, folder, home)?.into_iter().collect();
    let real = system.files().real_path(folder)?;
    for root in stores.iter().filter_map(|store| root_of(system, store)) {
        if system.platform().is_within(&root, &real)
            && local::is_folder(system, &root)
            && !roots.contains(&root)
        {
            roots.push(root);
        }
    }
    Ok(roots)
}

/// The roots at, above or inside a folder that have a history and are gone themselves.
pub fn deleted_roots_around(system: &dyn System, folder: &str, home: &str) -> Vec<String> {
    let is_near = |root: &String| {
        system.platform().is_within(root, folder) || system.platform().is_within(folder, root)
    };
    let roots = all_stores(system, home).into_iter().filter_map(|store| root_of(system, &store));
    roots.filter(|root| is_near(root) && !local::is_folder(system, root)).collect()
}
