//! The cap on all stores together.

use crate::store::DATABASE_FILE;
use crate::world::{IoFault, System};
use crate::{Result, local, location, project};
use turnback_core::retention::{StoreUsage, stores_to_remove};

fn usage_of(system: &dyn System, folder: String, own: &str) -> StoreUsage {
    // The log comes and goes as other processes open and close the store.
    let files = ["", "-wal"]
        .map(|ending| system.files().stat(&format!("{folder}/{DATABASE_FILE}{ending}")).unwrap_or_default());
    let used_at = if folder == own { system.now() } else { files[0].modified_at.max(files[1].modified_at) };
    StoreUsage { folder, bytes: files[0].size + files[1].size, used_at, vanished: false }
}

/// Brings all stores together under their cap, sparing `own`. Returns how many went.
pub(super) fn remove_surplus_stores(system: &dyn System, home: &str, own: &str, cap: f64) -> Result<u32> {
    let mut stores: Vec<_> =
        location::all_stores(system, home).into_iter().map(|folder| usage_of(system, folder, own)).collect();
    stores.retain(|store| store.bytes > 0.0);
    if stores.iter().map(|store| store.bytes).sum::<f64>() <= cap {
        return Ok(0);
    }
    for store in stores.iter_mut().filter(|store| store.folder != own) {
        store.vanished =
            project::root_of(system, &store.folder).is_some_and(|root| !local::is_folder(system, &root));
    }
    let mut removed = 0;
    for folder in stores_to_remove(stores, cap, system.now()) {
        match local::remove_all(system, &format!("{folder}/{DATABASE_FILE}")) {
            // Windows does not remove a store that some process has open.
            Err(error) if error.fault == IoFault::Denied => continue,
            result => result.and_then(|()| local::remove_all(system, &folder))?,
        }
        removed += 1;
    }
    Ok(removed)
}
