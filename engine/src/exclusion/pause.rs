//! A pause holds for its path, and for its folder wherever that is moved.

use crate::Result;
use crate::disk::stamp::Stamp;
use crate::local::{self, Durability};
use crate::project::identity_of;
use crate::settings::{read_settings, write_settings};
use crate::world::System;

/// Beside the settings, since a paused project may have no store.
const FOLDERS_FILE: &str = "paused-folders.json";

#[derive(serde::Serialize, serde::Deserialize)]
struct Folder {
    /// Its entry in the `paused` setting. Nothing once another folder has taken that over.
    root: Option<String>,
    identity: Stamp,
}

fn identity_at(system: &dyn System, path: &str) -> Option<Stamp> {
    identity_of(local::stat(system, path))
}

fn read_folders(system: &dyn System, home: &str, paused: &[String]) -> Vec<Folder> {
    let text = local::text_or_empty(system, &format!("{home}/{FOLDERS_FILE}"));
    let mut folders: Vec<Folder> = serde_json::from_str(&text).unwrap_or_default();
    folders.retain(|folder| folder.root.as_ref().is_none_or(|root| paused.contains(root)));
    folders
}

pub(super) fn moved_folders(system: &dyn System, home: &str, paused: &[String]) -> Vec<Stamp> {
    let has_moved =
        |it: &Folder| it.root.as_ref().and_then(|root| identity_at(system, root)) != Some(it.identity);
    read_folders(system, home, paused).into_iter().filter(has_moved).map(|folder| folder.identity).collect()
}

pub(super) fn lies_in(system: &dyn System, path: &str, folders: &[Stamp]) -> bool {
    let upwards = std::iter::successors(Some(path.to_owned()), |path| system.platform().parent(path));
    !folders.is_empty() && upwards.filter_map(|it| identity_at(system, &it)).any(|it| folders.contains(&it))
}

/// Returns whether that changed anything.
pub fn set_paused(system: &dyn System, home: &str, root: &str, is_paused: bool) -> Result<bool> {
    let (mut paused, identity) = (read_settings(system, home)?.paused, identity_at(system, root));
    let (own, mut others): (Vec<_>, Vec<_>) =
        read_folders(system, home, &paused).into_iter().partition(|folder| Some(folder.identity) == identity);
    let was_paused = !own.is_empty() || paused.iter().any(|it| it == root);
    if !was_paused && !is_paused {
        return Ok(false);
    }
    paused.retain(|it| it != root && !own.iter().any(|folder| folder.root.as_ref() == Some(it)));
    for folder in &mut others {
        folder.root.take_if(|it| it == root);
    }
    if is_paused {
        paused.push(root.to_owned());
        others.extend(identity.map(|identity| Folder { root: Some(root.to_owned()), identity }));
    }
    write_settings(system, home, [("paused".to_owned(), paused.into())].into_iter().collect())?;
    let folders = serde_json::to_vec(&others).expect("plain data serialises");
    local::write_atomically(system, &format!("{home}/{FOLDERS_FILE}"), &folders, Durability::Synced)?;
    Ok(was_paused != is_paused)
}
