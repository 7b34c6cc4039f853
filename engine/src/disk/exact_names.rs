//! Some file systems take `a` and `A` for one name. That is a property of each mount, or even folder, so it is
//! found out where each file lies.

use super::{Disk, Found};
use crate::Result;
use foldhash::{HashMap, HashSet};
use std::cell::RefCell;
use turnback_core::paths;

/// It remembers the folders that it has listed, so keep it only as long as those can be trusted.
#[derive(Default)]
pub struct ExactNames {
    /// Nothing for a folder that tells the cases apart.
    folders: RefCell<HashMap<String, Option<HashSet<String>>>>,
}

impl ExactNames {
    /// Like `Disk::find`, but nothing is there if the file goes by another spelling of the name.
    pub fn find(&self, disk: &Disk, path: &str) -> Result<Found> {
        let found = disk.find(path)?;
        let name = paths::name(path);
        let folder = &path[..path.len() - name.len()];
        if found.stat().is_none() || name.is_empty() {
            return Ok(found);
        }
        let mut folders = self.folders.borrow_mut();
        match folders.get(folder) {
            Some(Some(names)) if names.contains(name) => return Ok(found),
            Some(None) if name.is_ascii() => return Ok(found),
            // Other letters also have composed and decomposed spellings, so only a listing can tell.
            None if name.is_ascii() => match disk.folds_case_of(path) {
                None => return Ok(found),
                Some(false) => {
                    folders.insert(folder.to_owned(), None);
                    return Ok(found);
                }
                Some(true) => {}
            },
            _ => {}
        }
        let Some(names) = disk.names(folder)? else { return Ok(found) };
        let is_exact = names.iter().any(|own| own == name);
        folders.insert(folder.to_owned(), Some(names.into_iter().collect()));
        Ok(if is_exact { found } else { Found::Nothing })
    }
}

impl Disk {
    /// Whether a path that exists is also found with its name in the other case. Nothing if the name has none.
    pub fn folds_case_of(&self, path: &str) -> Option<bool> {
        let name = paths::name(path);
        let swapped =
            [name.to_ascii_uppercase(), name.to_ascii_lowercase()].into_iter().find(|other| other != name)?;
        Some(self.stat(&[&path[..path.len() - name.len()], &swapped].concat()).is_some())
    }
}
