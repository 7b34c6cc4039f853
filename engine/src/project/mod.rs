//! Which project a history belongs to. It follows its folder through a rename, and is not applied to another
//! project that takes the path. A store is found by its root's path, so that is done by renaming stores.

mod likeness;
mod roots;

pub use roots::{deleted_roots_around, find_former_root, find_recorded_root, recorded_roots_around};

use crate::disk::Disk;
use crate::disk::stamp::Stamp;
use crate::local::{self, Durability};
use crate::store::{DATABASE_FILE, Store, root_of_store};
use crate::world::{Stat, System};
use crate::{Result, location};
use likeness::Likeness;

const NOTE_FILE: &str = "project.json";

/// Beside the database, so that all stores can be searched without opening one.
#[derive(serde::Serialize, serde::Deserialize)]
struct Note {
    root: String,
    identity: Option<Stamp>,
}

/// Without a birth time it would be the inode alone, which a new folder is often given again.
pub fn identity_of(folder: Option<Stat>) -> Option<Stamp> {
    folder.filter(|stat| stat.is_folder() && stat.born_at > 0.0).map(|stat| Stamp::identity(&stat))
}

fn read_note(system: &dyn System, store: &str) -> Option<Note> {
    serde_json::from_str(&local::text_or_empty(system, &format!("{store}/{NOTE_FILE}"))).ok()
}

/// The root whose history is in this folder. Nothing if that cannot be read.
pub fn root_of(system: &dyn System, store: &str) -> Option<String> {
    read_note(system, store).map(|note| note.root).or_else(|| root_of_store(system, store))
}

/// Of a root that is gone: whether its folder lies beside it under another name.
pub fn was_renamed(system: &dyn System, home: &str, root: &str) -> bool {
    let known = read_note(system, &location::store_folder(system, home, root)).and_then(|note| note.identity);
    known.is_some_and(|known| likeness::is_beside(system, root, known))
}

/// The first of these folders that has a history under an earlier path, with that history's folder.
fn find_moved<'a>(system: &dyn System, home: &str, roots: &[&'a String]) -> Option<(&'a String, String)> {
    let identities: Vec<_> = roots.iter().map(|root| identity_of(local::stat(system, root))).collect();
    let found = location::all_stores(system, home).into_iter().filter_map(|store| {
        let note = read_note(system, &store)?;
        let place = identities.iter().position(|own| own.is_some() && *own == note.identity)?;
        // A folder that is mounted twice has a history under each path.
        let is_still_there =
            note.root != *roots[place] && identity_of(local::stat(system, &note.root)) == note.identity;
        (!is_still_there).then_some((place, store))
    });
    found.min().map(|(place, store)| (roots[place], store))
}

/// Makes the store at `folder` this root's. Returns whether that is settled: an empty root, which may have been
/// made only to get a deleted project back, is taken for a new project once something `is_recorded` in it.
pub fn claim_store(disk: &Disk, home: &str, folder: &str, is_recorded: bool) -> Result<bool> {
    let (system, identity) = (&*disk.world, identity_of(disk.stat("")));
    let (files, note) = (system.files(), read_note(system, folder));
    let has_store = || files.stat(&format!("{folder}/{DATABASE_FILE}")).is_ok();
    if identity.is_none()
        || note.as_ref().is_some_and(|note| note.identity == identity && note.root == disk.root)
    {
        return Ok(true);
    }
    // Format 1 kept no note. A root that is older than its store is the one that the store was made for.
    let is_older = || {
        disk.stat("").zip(files.stat(folder).ok()).is_some_and(|(root, store)| root.born_at <= store.born_at)
    };
    if has_store() && !(note.is_none() && is_older()) {
        let known = note.and_then(|note| note.identity);
        match Store::open(&disk.world, folder, &disk.root)
            .and_then(|store| likeness::judge(disk, &store, known))
        {
            Ok(Likeness::Empty) if !is_recorded => return Ok(false),
            Ok(Likeness::Other | Likeness::Empty) => {
                files.rename(folder, &format!("{folder}.{:08x}", system.random()))?
            }
            // Opening it for good will say what is wrong with it.
            Ok(Likeness::Same) | Err(_) => {}
        }
    }
    if let Some((_, moved)) = (!has_store()).then(|| find_moved(system, home, &[&disk.root])).flatten() {
        local::remove_all(system, folder)?;
        files.rename(&moved, folder)?;
    }
    let note =
        serde_json::to_vec(&Note { root: disk.root.clone(), identity }).expect("plain data serialises");
    // A history must open on a full disk too, and this is tried again.
    let _ = local::make_folders(system, folder, 0o700).and_then(|()| {
        local::write_atomically(system, &format!("{folder}/{NOTE_FILE}"), &note, Durability::Cached)
    });
    Ok(true)
}
