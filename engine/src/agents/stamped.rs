//! Outside paths that a command is not known to write. A stamp tells whether they changed.

use crate::Result;
use crate::context::WorkspaceContext;
use crate::disk::stamp::Stamp;
use crate::store::PartState;
use crate::world::System;
use turnback_core::history::{Call, StampedPath};
use turnback_core::sqlite;

/// How many files and folders are looked at for one command.
pub const MAX_ENTRIES: usize = 20_000;

/// Nothing if it holds more entries than there is `room` for.
pub fn stamp_of(system: &dyn System, path: &str, room: &mut usize) -> Option<f64> {
    let files = system.files();
    // A database may change in its log alone.
    let log = files.stat(&format!("{path}{}", sqlite::LOG)).ok().filter(|log| log.size > 0.0);
    let (mut pending, mut sum) = (vec![path.to_owned()], log.map_or(0, |log| log.size as i64));
    *room = room.checked_sub(1)?;
    while let Some(path) = pending.pop() {
        let Ok(stat) = files.stat(&path) else { continue };
        sum = (sum + Stamp::of_leaf(&stat).0) % (1 << 52);
        if stat.is_folder() && !["node_modules", ".git"].contains(&&*system.platform().file_name(&path)) {
            let entries = files.list(&path).unwrap_or_default();
            *room = room.checked_sub(entries.len())?;
            pending.extend(entries.iter().map(|entry| system.platform().resolve(&path, &entry.name)));
        }
    }
    Some(sum as f64)
}

/// Has the turn of each of these running commands name those that differ now.
pub fn name_changed(context: &WorkspaceContext, commands: &[&Call]) -> Result<()> {
    let system = &*context.world;
    for call in commands {
        for StampedPath { path, stamp } in call.mentions.iter().flat_map(|it| &it.stamped) {
            let mut room = MAX_ENTRIES;
            if stamp_of(system, path, &mut room) != Some(*stamp) {
                let is_there = system.files().stat(path).is_ok();
                let state = if is_there { PartState::ChangedUnstored } else { PartState::RemovedUnstored };
                context.store.save_part(call.turn, path, state)?;
            }
        }
    }
    Ok(())
}
